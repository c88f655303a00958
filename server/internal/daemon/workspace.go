package daemon

import (
	"context"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"snek/server/endpoint"
	"snek/server/internal/advisor"
	"snek/server/internal/config"
	"snek/server/internal/index"
	"snek/server/internal/lsp"
	"snek/server/internal/model"
	"snek/server/internal/privacy"
)

// A workspace wires together what the daemon's editors share.
type workspace struct {
	ctx   context.Context
	root  string
	log   zerolog.Logger
	gate  *privacy.Gate
	index *index.Index
	pool  *model.Pool
	// indexing starts with the first editor, whose exclusions it must know.
	indexing sync.Once
	// indexFilter holds every editor's exclusions, since all of them read the index.
	indexFilter atomic.Pointer[privacy.Filter]

	// mu guards the fields below.
	mu       sync.Mutex
	excluded []string
	idle     time.Duration
}

// newWorkspace calls refresh when the editors' settings or exclusions may have changed.
func newWorkspace(ctx context.Context, root string, log zerolog.Logger, refresh func()) *workspace {
	settings, _ := config.Load(config.Sources{Env: endpoint.NewHello().Env, Workspace: root})
	w := &workspace{ctx: ctx, root: root, log: log, gate: privacy.NewGate(root), pool: model.NewPool()}
	w.idle = milliseconds(settings.Daemon.IdleTimeoutMS)
	w.indexFilter.Store(&privacy.Filter{})
	w.index = index.New(index.Options{
		Root: root, MaxBytes: settings.Daemon.IndexMiB << 20, Debounce: milliseconds(settings.LSP.DebounceMS), Log: log,
		Excludes: func(file string) bool { return w.gate.Excludes(file, *w.indexFilter.Load()) },
		Changed: func(files []string) {
			if slices.ContainsFunc(files, isIgnoreFile) {
				w.gate.Reload()
				w.index.Rescan()
				refresh()
			}
		},
	})
	return w
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

func isIgnoreFile(file string) bool {
	return path.Base(file) == ".gitignore" || file == ".snekignore"
}

func (w *workspace) served(version string, methods map[string]lsp.Method) *lsp.Workspace {
	return &lsp.Workspace{
		Root: w.root, Version: version, Log: w.log, Gate: w.gate, Settings: w.settings, Methods: methods,
		Shared: advisor.Shared{Index: w.index, Pool: w.pool, Log: w.log},
	}
}

// settings merges an editor's settings, and takes from them those that concern the whole daemon.
func (w *workspace) settings(env map[string]string, options json.RawMessage) (config.Settings, []config.Problem) {
	settings, problems := config.Load(config.Sources{Env: env, Workspace: w.root, Editor: options})
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = milliseconds(settings.Daemon.IdleTimeoutMS)
	known := len(w.excluded)
	for _, pattern := range settings.Privacy.Exclude {
		if !slices.Contains(w.excluded, pattern) {
			w.excluded = append(w.excluded, pattern)
		}
	}
	if len(w.excluded) > known {
		filter := privacy.NewFilter(w.excluded, nil)
		w.indexFilter.Store(&filter)
		w.index.Rescan()
	}
	w.indexing.Do(func() {
		if worthIndexing(w.root) {
			go w.index.Run(w.ctx)
		}
	})
	return settings, problems
}

// worthIndexing is false for folders that hold everything and are no project: the home folder, those above it, and the temporary one.
func worthIndexing(root string) bool {
	home, _ := os.UserHomeDir()
	for _, catchAll := range []string{home, os.TempDir()} {
		if resolved, err := filepath.EvalSymlinks(catchAll); err == nil {
			if below, err := filepath.Rel(root, resolved); err == nil && filepath.IsLocal(below) {
				return false
			}
		}
	}
	return true
}

func (w *workspace) idleTimeout() time.Duration {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.idle
}

func (w *workspace) close() { w.pool.Close() }
