package advisor

import (
	"strings"
	"testing"

	"snek/server/internal/config"
	"snek/server/internal/provider/catalog"
)

func TestLocalOnlyDropsAProviderOffThisMachine(t *testing.T) {
	for _, local := range []bool{true, false} {
		for _, localOnly := range []bool{true, false} {
			entry := catalog.Entry{Name: "chat", Provider: &reader{}, Local: local, Endpoint: "the server"}
			kept, err := confine(entry, nil, config.Privacy{LocalOnly: localOnly})
			refused := kept.Provider == nil && err != nil && strings.Contains(err.Error(), "privacy.local_only is set, so chat is not used")
			if refused != (localOnly && !local) {
				t.Errorf("local %v, local_only %v: got %+v, %v", local, localOnly, kept, err)
			}
		}
	}
}
