package advisor

import (
	"errors"
	"slices"
	"testing"

	"snek/server/internal/model"
)

func TestLoadingShowsInTheStatusAndOnlyAFaultGivesANotice(t *testing.T) {
	var errs, notices []string
	a := New(t.Context(), Shared{}, func(status Status, notice string) {
		errs, notices = append(errs, status.Error), append(notices, notice)
	})
	for _, err := range []error{model.ErrLoading, model.ErrLoading, errors.New("crashed"), errors.New("gone"), nil} {
		a.noteResult("local", err)
	}
	if want := []string{model.ErrLoading.Error(), "crashed", "gone", ""}; !slices.Equal(errs, want) {
		t.Errorf("statuses: got %q, want %q", errs, want)
	}
	if want := []string{"", "crashed", "", ""}; !slices.Equal(notices, want) {
		t.Errorf("notices: got %q, want %q", notices, want)
	}
}
