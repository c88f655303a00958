package daemon

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"snek/server/endpoint"
	"snek/server/internal/config"
	"snek/server/internal/editor"
	"snek/server/internal/index"
	"snek/server/internal/lsp"
	"snek/server/internal/model"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/predict/learnt"
	"snek/server/internal/privacy"
	"snek/server/internal/session"
	"snek/server/internal/stats"
	"snek/server/internal/terminal"
	"snek/server/internal/watch"
)

// scavengeDelay is how long typing must rest before free memory goes back to the system.
// The runtime would keep about as much again as is in use, for allocations that do not come.
const scavengeDelay = 30 * time.Second

// A workspace wires together what the daemon's editors share.
type workspace struct {
	ctx        context.Context
	root       string
	log        zerolog.Logger
	gate       *privacy.Gate
	index      *index.Index
	background *ghost.Background
	learnt     *learnt.Store
	pool       *model.Pool
	sessions   *session.Store
	stats      *stats.Store
	terminals  *terminal.Registry
	watcher    *watch.Watcher
	// stale and failed ask for the editors to be told, from where an editor's lock may be held.
	stale, failed signal
	// edited is the path of the workspace's file that was last changed in an editor, or nil.
	edited atomic.Pointer[string]
	// scavenge fires once after the last edit.
	scavenge *time.Timer
	// firstEdit starts providing, which ends when the default session is written or given up.
	firstEdit sync.Once
	providing sync.WaitGroup
	// restoreSocket is called when the daemon's socket may have gone, and returns its path.
	restoreSocket func() string
	// filters holds every editor's exclusions.
	filters atomic.Pointer[[]privacy.Filter]
	idle    atomic.Int64

	// mu guards the fields below. It is never held while an editor is refreshed.
	mu     sync.Mutex
	rules  rules
	socket string
	// started is set by the first editor. Nothing is read before, as its exclusions must be known.
	started bool
}

// A signal wakes one goroutine. Those raised while it is busy count as one.
type signal chan struct{}

func (s signal) raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// newWorkspace keeps the connections in step with the settings, the exclusions and the terminals.
func newWorkspace(
	ctx context.Context, at endpoint.Endpoint, log zerolog.Logger, connected func() []*lsp.Connection, restoreSocket func() string,
) *workspace {
	root := at.Root
	folder := session.Open(root)
	settings, _ := folder.Settings()
	debounce := milliseconds(settings.LSP.DebounceMS)
	w := &workspace{
		ctx: ctx, root: root, log: log, gate: privacy.NewGate(root), pool: model.NewPool(),
		stats: stats.New(endpoint.StateDir(), log), learnt: learnt.Open(endpoint.StateDir(), log), watcher: watch.New(debounce),
		stale: make(signal, 1), failed: make(signal, 1), socket: at.Socket, restoreSocket: restoreSocket,
		scavenge: time.AfterFunc(scavengeDelay, debug.FreeOSMemory),
	}
	w.sessions = session.NewStore(w.gate)
	w.rules = rules{gate: w.gate, sessions: w.sessions, folder: folder}
	w.idle.Store(int64(settings.Daemon.IdleTimeoutMS))
	w.filters.Store(&[]privacy.Filter{{}})
	w.terminals = terminal.NewRegistry(ctx, terminal.Options{
		Root: root, Changed: w.failed.raise,
		Excluded: func(ctx context.Context, files []string) []bool {
			return terminal.Excluded(ctx, w.gate, *w.filters.Load(), files)
		},
	})
	excludes := func(file string) bool {
		return w.anyFilter(func(f privacy.Filter) bool { return w.gate.Excludes(file, f) })
	}
	maxBytes := settings.Daemon.IndexMiB << 20
	w.index = index.New(index.Options{Root: root, MaxBytes: maxBytes, Debounce: debounce, Log: log, Excludes: excludes, Changed: w.indexChanged})
	w.background = ghost.NewBackground(ctx, ghost.BackgroundOptions{Root: root, MaxBytes: maxBytes, Excludes: excludes})
	w.watchFiles()
	go w.follow(connected)
	return w
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

func (w *workspace) anyFilter(excludes func(privacy.Filter) bool) bool {
	return slices.ContainsFunc(*w.filters.Load(), excludes)
}

func (w *workspace) served(version string, methods map[string]lsp.Method) *lsp.Workspace {
	return &lsp.Workspace{
		Root: w.root, Version: version, Log: w.log, Configuration: w.configuration, Edited: w.takeEdit, Methods: methods,
		Shared: editor.Shared{
			Root: w.root, Gate: w.gate, Index: w.index, Pool: w.pool, Log: w.log,
			Terminals: w.terminals, Stats: w.stats, Background: w.background, Learnt: w.learnt,
		},
	}
}

// configuration merges an editor's settings, and takes from them those that concern the whole daemon.
// It reads the disk first, so that a command that connects right after a write sees it.
func (w *workspace) configuration(env map[string]string, options json.RawMessage) (editor.Configuration, []config.Problem) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.rules.admit(env, options)
	w.reload(false)
	settings, problems := w.rules.files.Load(w.rules.folder, env, options)
	w.idle.Store(int64(settings.Daemon.IdleTimeoutMS))
	w.background.SetLibraries(settings.Daemon.Libraries)
	w.watcher.SetDebounce(milliseconds(settings.LSP.DebounceMS))
	if !w.started && !session.IsCatchAll(w.root) {
		go w.index.Run(w.ctx)
	}
	w.started = true
	return editor.Configuration{Settings: settings, Session: *w.sessions.Snapshot(), Rules: w.gate.Rules(settings.Privacy)}, append(problems, w.rules.sessionProblems()...)
}

// reload reads the rules again, and has the editors refreshed if they changed. The caller holds the lock.
func (w *workspace) reload(ruleFileChanged bool) {
	found := w.rules.read(w.ctx, ruleFileChanged)
	if found.exclusions {
		filters := w.rules.strictFilters()
		w.filters.Store(&filters)
		w.terminals.Recheck()
	}
	if found.exclusions && w.started {
		w.index.Rescan()
		w.background.ExclusionsChanged()
	}
	if found.any && w.started {
		w.stale.raise()
	}
	w.watchFiles()
}

// watchFiles follows the socket, and the rules once they have been read. The caller holds the lock.
func (w *workspace) watchFiles() {
	files := []string{w.socket}
	if len(w.rules.origins) > 0 {
		files = append(files, w.rules.watched()...)
	}
	w.watcher.SetUrgent(w.socket)
	w.watcher.SetFiles(files)
}

// takeEdit runs at each key. A workspace gets its .snek folder only once one of its own files is edited.
func (w *workspace) takeEdit(file privacy.Verdict) {
	w.index.Typed()
	w.scavenge.Reset(scavengeDelay)
	if last := w.edited.Load(); file.Outside || last != nil && *last == file.Path {
		return
	}
	w.edited.Store(&file.Path)
	w.index.Follow(file.Path)
	w.firstEdit.Do(func() {
		w.providing.Go(func() {
			if err := session.Open(w.root).Provide(w.ctx); err != nil {
				w.log.Info().Err(err).Msg("running without a .snek folder")
			}
		})
	})
}

// indexChanged follows the rule files in folders where no document is open.
func (w *workspace) indexChanged(files []string) {
	if slices.ContainsFunc(files, privacy.IsRuleFile) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.reload(true)
	}
}

// follow keeps the rules and the editors in step with the disk, until the daemon stops.
func (w *workspace) follow(connected func() []*lsp.Connection) {
	for {
		select {
		case <-w.ctx.Done():
			return
		case <-w.stale:
			for _, connection := range connected() {
				connection.Refresh()
			}
		case <-w.failed:
			for _, connection := range connected() {
				connection.AnnounceFailure()
			}
		case <-w.gate.SourcesGrown():
			w.watchNewSources()
		case batch := <-w.watcher.Batches():
			w.takeBatch(batch)
		}
	}
}

// watchNewSources looks at the files again once they are watched, so that no change falls between.
func (w *workspace) watchNewSources() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watchFiles(); w.started && w.gate.Outdated() {
		w.reload(true)
	}
}

func (w *workspace) takeBatch(batch watch.Batch) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if batch.Rescan || slices.Contains(batch.Paths, w.socket) {
		w.socket = w.restoreSocket()
	}
	if !w.started {
		w.watchFiles()
		return
	}
	if w.sessions.Touched(batch.Paths); batch.Rescan {
		w.sessions.Touched(w.sessions.Files())
	}
	w.reload(false)
}

func (w *workspace) idleTimeout() time.Duration { return milliseconds(int(w.idle.Load())) }

func (w *workspace) close() {
	w.providing.Wait()
	w.watcher.Close()
	w.pool.Close()
	w.save()
}

func (w *workspace) save() {
	w.learnt.Save()
	_ = w.stats.Save() // Save logs its error.
}
