package catalog_test

import (
	"strings"
	"testing"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/provider/catalog"
)

func TestEveryFormatCompletes(t *testing.T) {
	everyFormat(t, config.Model{}, mockmodel.Always("a, b)"), func(t *testing.T, r rig) {
		if got := r.complete(at("x := max(‸)\n")); got != "a, b" {
			t.Errorf("got %q", got)
		}
		if got := r.mock.Requests()[0].BeforeCursor(); got != "x := max(" {
			t.Errorf("before the cursor: %q", got)
		}
	})
}

// No request is made here: New does no I/O.
func TestEntryDescribesItsEndpoint(t *testing.T) {
	pool := model.NewPool()
	defer pool.Close()
	for _, c := range []struct {
		name, url, endpoint string
		local               bool
	}{
		{"fim", "", "http://127.0.0.1:8012/v1", true},
		{"chat", "", "https://api.openai.com/v1", false},
		{"Codestral", "", "https://api.mistral.ai/v1", false},
		{"chat", "http://LocalHost:1/v1/", "http://localhost:1/v1", true},
		{"inline", "http://[::1]:1/v1", "http://[::1]:1/v1", true},
		{"fim", "https://me:hunter2@localhost.invalid/v1?key=hunter2", "https://localhost.invalid/v1", false},
	} {
		entry, err := catalog.New(c.name, config.Model{BaseURL: c.url}, config.Completion{}, pool)
		if err != nil || entry.Name != strings.ToLower(c.name) || entry.Endpoint != c.endpoint || entry.Local != c.local {
			t.Errorf("%s at %q: got %+v, %v", c.name, c.url, entry, err)
		}
	}
}

func TestBadSettingsNameTheFix(t *testing.T) {
	pool := model.NewPool()
	defer pool.Close()
	for _, c := range []struct {
		name  string
		model config.Model
		want  string
	}{
		{"fmi", config.Model{}, "inline, fim, chat, codestral"},
		{"fim", config.Model{Format: "quen"}, "suffix, qwen"},
		{"fim", config.Model{BaseURL: "localhost:1/v1"}, "SNEK_API_BASE_URL"},
		{"fim", config.Model{BaseURL: "http://me:hunter2@/%zz"}, "SNEK_API_BASE_URL"},
		{"chat", config.Model{APIKey: "hunter2\nx"}, "SNEK_API_KEY"},
	} {
		_, err := catalog.New(c.name, c.model, config.Completion{}, pool)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%s with %+v: got %v", c.name, c.model, err)
		}
	}
}
