package editor

import (
	"strings"
	"testing"
)

func TestLocalOnlyDropsAProviderOffThisMachine(t *testing.T) {
	e := newEditor(t, Shared{}, nil)
	for _, endpoint := range []string{onThisMachine, elsewhere} {
		for _, localOnly := range []bool{true, false} {
			settings := withModel(endpoint)
			settings.Privacy.LocalOnly = localOnly
			err, status := configure(e, settings), e.Status()
			refused := status.Provider == builtinName && status.EditProvider == builtinName &&
				err != nil && strings.Contains(err.Error(), "privacy.local_only is set, so chat is not used")
			if refused != (localOnly && endpoint == elsewhere) {
				t.Errorf("%s, local_only %v: got %+v, %v", endpoint, localOnly, status, err)
			}
		}
	}
}
