package selection_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"snek/server/internal/model/modelstore"
	"snek/server/internal/model/selection"
)

// A machine runs mock models, whose time for a token is a fixed cost and one for each 100 MiB.
type machine struct {
	selection.Runtime
	fixedMS, sizeMS float64
	timed           []string
}

func (*machine) Name() string                                    { return "mock" }
func (*machine) Install(context.Context, modelstore.Model) error { return nil }
func (*machine) Release(context.Context, modelstore.Model)       {}

func (m *machine) Time(_ context.Context, installed modelstore.Model) (selection.Speed, error) {
	m.timed = append(m.timed, installed.Name)
	at := slices.IndexFunc(modelstore.Presets, func(p modelstore.Preset) bool { return p.Name == installed.Name })
	return selection.Speed{TokenMS: m.fixedMS + m.sizeMS*float64(modelstore.Presets[at].MiB)/100}, nil
}

func TestTheLargestPresetThatKeepsUpIsPickedAndTheOthersAreRemoved(t *testing.T) {
	for name, c := range map[string]struct {
		fixedMS, sizeMS               float64
		installed, unserved           string
		wantTimed, wantKept, wantSaid string
	}{
		"too slow":  {sizeMS: 60, wantTimed: "smollm2-135m", wantKept: "smollm2-135m", wantSaid: "even the smallest"},
		"two cores": {sizeMS: 14, wantTimed: "smollm2-135m", wantKept: "smollm2-135m", wantSaid: "smollm2-360m would take about 52 ms"},
		"a GPU's fixed cost": {
			fixedMS: 6, sizeMS: 1.5, wantTimed: "smollm2-135m qwen2.5-coder-0.5b qwen2.5-coder-1.5b", wantKept: "qwen2.5-coder-1.5b", wantSaid: "qwen2.5-coder-3b would take",
		},
		"an installed one is too slow": {
			sizeMS: 10, installed: "qwen2.5-coder-0.5b", wantTimed: "qwen2.5-coder-0.5b smollm2-360m", wantKept: "qwen2.5-coder-0.5b smollm2-360m", wantSaid: "0.5b takes 51 ms",
		},
		"a download fails": {
			sizeMS: 8, unserved: "qwen2.5-coder-0.5b", wantTimed: "smollm2-135m smollm2-360m", wantKept: "smollm2-360m", wantSaid: "could not be tried (no hub)",
		},
	} {
		t.Run(name, func(t *testing.T) {
			store, runtime := modelstore.Store{Dir: t.TempDir()}, &machine{fixedMS: c.fixedMS, sizeMS: c.sizeMS}
			pull := func(_ context.Context, name string) (modelstore.Model, error) {
				if name == c.unserved {
					return modelstore.Model{}, errors.New("no hub")
				}
				if err := os.WriteFile(filepath.Join(store.Dir, name+".gguf"), nil, 0o600); err != nil {
					t.Fatal(err)
				}
				return store.Find(name)
			}
			if c.installed != "" {
				_, _ = pull(t.Context(), c.installed)
			}
			choice, err := selection.Selector{Runtime: runtime, Store: store, Pull: pull, Say: func(string) {}}.Select(t.Context())
			var kept []string
			left, _ := store.List()
			for _, m := range left {
				kept = append(kept, m.Name)
			}
			if err != nil || strings.Join(runtime.timed, " ") != c.wantTimed || strings.Join(kept, " ") != c.wantKept ||
				choice.Model.Name != runtime.timed[len(runtime.timed)-1] || !strings.Contains(choice.Reason, c.wantSaid) {
				t.Errorf("timed %v, kept %v, and chose %+v, %v", runtime.timed, kept, choice, err)
			}
		})
	}
}
