package daemon

import (
	"context"
	"encoding/json"
	"path"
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
	"snek/server/internal/session"
	"snek/server/internal/stats"
	"snek/server/internal/terminal"
	"snek/server/internal/watch"
)

// A workspace wires together what the daemon's editors share.
type workspace struct {
	ctx       context.Context
	root      string
	log       zerolog.Logger
	gate      *privacy.Gate
	index     *index.Index
	pool      *model.Pool
	sessions  *session.Store
	stats     *stats.Store
	terminals *terminal.Registry
	watcher   *watch.Watcher
	// stale asks for a refresh from where an editor's lock may be held.
	stale chan struct{}
	// providing ends when the default session is written or given up.
	providing sync.WaitGroup
	// filters holds every editor's exclusions.
	filters atomic.Pointer[[]privacy.Filter]
	idle    atomic.Int64

	// mu guards the fields below. It is never held while an editor is refreshed.
	mu    sync.Mutex
	rules rules
	// started is set by the first editor. Nothing is read before, as its exclusions must be known.
	started bool
}

// newWorkspace calls refresh when the editors' settings, exclusions or context may have changed.
func newWorkspace(ctx context.Context, root string, log zerolog.Logger, refresh func()) *workspace {
	folder := session.Open(root)
	settings, _ := folder.Settings()
	debounce := milliseconds(settings.LSP.DebounceMS)
	w := &workspace{
		ctx: ctx, root: root, log: log, gate: privacy.NewGate(root), pool: model.NewPool(),
		stats: stats.New(endpoint.StateDir(), log), watcher: watch.New(debounce), stale: make(chan struct{}, 1),
	}
	w.sessions = session.NewStore(w.gate)
	w.rules = rules{gate: w.gate, sessions: w.sessions, folder: folder}
	w.idle.Store(int64(settings.Daemon.IdleTimeoutMS))
	w.filters.Store(&[]privacy.Filter{{}})
	w.terminals = terminal.NewRegistry(ctx, terminal.Options{
		Root: root, Changed: w.askRefresh,
		Excluded: func(ctx context.Context, file string) bool {
			return w.anyFilter(func(f privacy.Filter) bool { return w.gate.Check(ctx, file, f).Excluded != "" })
		},
	})
	w.index = index.New(index.Options{
		Root: root, MaxBytes: settings.Daemon.IndexMiB << 20, Debounce: debounce, Log: log,
		Excludes: func(file string) bool {
			return w.anyFilter(func(f privacy.Filter) bool { return w.gate.Excludes(file, f) })
		},
		Changed: w.indexChanged,
	})
	w.providing.Go(func() {
		if err := folder.Provide(ctx); err != nil {
			log.Info().Err(err).Msg("running without a .snek folder")
		}
	})
	go w.follow(refresh)
	return w
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

func (w *workspace) anyFilter(excludes func(privacy.Filter) bool) bool {
	return slices.ContainsFunc(*w.filters.Load(), excludes)
}

func (w *workspace) served(version string, methods map[string]lsp.Method) *lsp.Workspace {
	return &lsp.Workspace{
		Root: w.root, Version: version, Log: w.log, Gate: w.gate, Settings: w.settings, Methods: methods,
		Shared: advisor.Shared{
			Root: w.root, Gate: w.gate, Index: w.index, Pool: w.pool, Log: w.log,
			Terminals: w.terminals, Stats: w.stats,
		},
	}
}

// settings merges an editor's settings, and takes from them those that concern the whole daemon.
// It reads the disk first, so that a command that connects right after a write sees it.
func (w *workspace) settings(env map[string]string, options json.RawMessage) (config.Settings, session.Snapshot, []config.Problem) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rules.admit(env, options)
	if changed := w.reload(); changed && w.started {
		w.askRefresh()
	}
	settings, problems := w.rules.files.Load(w.rules.folder, env, options)
	w.idle.Store(int64(settings.Daemon.IdleTimeoutMS))
	w.watcher.SetDebounce(milliseconds(settings.LSP.DebounceMS))
	if !w.started && !session.IsCatchAll(w.root) {
		go w.index.Run(w.ctx)
	}
	w.started = true
	return settings, *w.sessions.Snapshot(), append(problems, w.rules.sessionProblems()...)
}

// reload reads the rules again, and reports whether the editors must hear of it. The caller holds the lock.
func (w *workspace) reload() bool {
	found := w.rules.read(w.ctx)
	if found.exclusions {
		filters := w.rules.strictFilters()
		w.filters.Store(&filters)
		w.terminals.Recheck()
	}
	if found.exclusions && w.started {
		w.index.Rescan()
	}
	w.watcher.SetFiles(w.rules.watched())
	return found.any
}

// indexChanged follows the ignore files below the workspace's top folder.
func (w *workspace) indexChanged(files []string) {
	if slices.ContainsFunc(files, func(file string) bool { return path.Base(file) == ".gitignore" }) {
		w.gate.Reload()
		w.index.Rescan()
		w.terminals.Recheck()
		w.mu.Lock()
		defer w.mu.Unlock()
		w.reload()
		w.askRefresh()
	}
}

func (w *workspace) askRefresh() {
	select {
	case w.stale <- struct{}{}:
	default:
	}
}

// follow keeps the rules and the editors in step with the disk, until the daemon stops.
func (w *workspace) follow(refresh func()) {
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-w.stale:
			refresh()
		case batch := <-w.watcher.Batches():
			w.mu.Lock()
			if w.sessions.Touched(batch.Paths); batch.Rescan {
				w.sessions.Touched(w.sessions.Files())
			}
			if w.reload() {
				w.askRefresh()
			}
			w.mu.Unlock()
		}
	}
}

func (w *workspace) idleTimeout() time.Duration { return milliseconds(int(w.idle.Load())) }

func (w *workspace) close() {
	w.providing.Wait()
	w.watcher.Close()
	w.pool.Close()
	_ = w.stats.Save() // Save logs its error.
}
