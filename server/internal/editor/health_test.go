package editor

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"snek/server/internal/model"
)

func TestLoadingShowsInTheStatusAndOnlyAFaultGivesANotice(t *testing.T) {
	var errs, notices []string
	e := newEditor(t, Shared{}, func(status Status, notice string) {
		errs, notices = append(errs, status.Error), append(notices, notice)
	})
	for _, err := range []error{model.ErrLoading, model.ErrLoading, errors.New("crashed"), errors.New("gone"), nil} {
		e.noteResult("local", err)
	}
	if want := []string{model.ErrLoading.Error(), "crashed", "gone", ""}; !slices.Equal(errs, want) {
		t.Errorf("statuses: got %q, want %q", errs, want)
	}
	if want := []string{"", "crashed", "", ""}; !slices.Equal(notices, want) {
		t.Errorf("notices: got %q, want %q", notices, want)
	}
}

func TestAServerCountsAsSlowForAWhileAfterASlowFirstOutput(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var h health
		for _, c := range []struct {
			takes, then time.Duration
			want        bool
		}{{slowReading / 2, time.Minute, false}, {2 * slowReading, time.Minute, true}, {0, slowMemory, false}} {
			heard := h.timeReading()
			time.Sleep(c.takes)
			heard()
			if time.Sleep(c.then); h.readsSlowly() != c.want {
				t.Errorf("%+v: got %v", c, !c.want)
			}
		}
	})
}
