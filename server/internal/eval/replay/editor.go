// Package replay scores providers by playing recorded work to them, through the real engine.
package replay

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/config"
	"snek/server/internal/editor"
	"snek/server/internal/engine"
	"snek/server/internal/index"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/predict/ghost"
	"snek/server/internal/privacy"
	"snek/server/internal/session"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// loadingPatience is how long a model of snek's own may take to load.
const loadingPatience = 2 * time.Minute

// A Setup says what an Editor's providers have to work with.
type Setup struct {
	Settings config.Settings
	// ModelOnly keeps the built-in predictors silent.
	ModelOnly bool
	// Project is the absolute path of a folder to index, or empty for none. Files named
	// Hidden are left out of it, so that no provider can look the answers up.
	Project, Hidden string
}

// An Editor holds one file at a time.
type Editor struct {
	root   string
	host   *host
	engine *engine.Engine
	view   engine.View
	waits  []time.Duration
	close  func()
	// libraries is set when background may read them, which only ghost text needs.
	background *ghost.Background
	libraries  bool
}

// A host notes the model's failures, which the engine passes over.
type host struct {
	*editor.Editor
	modelOnly bool
	failure   atomic.Pointer[error]
}

func (h *host) Predict(ctx context.Context, job engine.Job, early func(predict.Prediction)) (predict.Prediction, error) {
	if h.modelOnly && job.Source == engine.Builtin {
		return predict.Prediction{}, nil
	}
	prediction, err := h.Editor.Predict(ctx, job, early)
	if err != nil && ctx.Err() == nil {
		h.failure.Store(&err)
	}
	return prediction, err
}

// NewEditor returns an editor that lives until Close.
func NewEditor(ctx context.Context, setup Setup) (*Editor, error) {
	empty, err := os.MkdirTemp("", "snek-replay")
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	root, settings := cmp.Or(setup.Project, empty), setup.Settings
	shared := editor.Shared{Root: root, Gate: privacy.NewGate(root), Pool: model.NewPool(), Log: zerolog.Nop()}
	readProject(ctx, &shared, setup)
	events := editor.Events{StatusChanged: func(editor.Status, string) {}, VerdictsChanged: func() {}}
	e := &Editor{root: root, background: shared.Background, libraries: settings.Daemon.Libraries, host: &host{Editor: editor.New(ctx, shared, events), modelOnly: setup.ModelOnly}}
	e.engine = engine.New(ctx, e.host, func(engine.Suggestion) {})
	e.close = func() {
		cancel()
		shared.Pool.Close()
		_ = os.RemoveAll(empty)
	}
	settings.Privacy.Feedback = false // nobody saw these suggestions
	policy, err := e.host.Configure(editor.Configuration{
		Settings: settings, Session: session.Snapshot{MaxTokens: session.DefaultMaxTokens}, Rules: shared.Gate.Rules(settings.Privacy),
	})
	if err != nil {
		e.close()
		return nil, err
	}
	e.engine.Handle(engine.Event{Kind: engine.Configured, Policy: policy})
	return e, nil
}

// readProject gives shared the project's index as it is now, and a background that reads no library yet.
func readProject(ctx context.Context, shared *editor.Shared, setup Setup) {
	filter, maxBytes := privacy.NewFilter(setup.Settings.Privacy.Exclude, setup.Settings.Privacy.Allow), setup.Settings.Daemon.IndexMiB<<20
	excludes := func(file string) bool {
		return filepath.Base(file) == setup.Hidden || shared.Gate.Excludes(file, filter)
	}
	shared.Index = index.New(index.Options{Root: shared.Root, MaxBytes: maxBytes, Excludes: excludes})
	shared.Index.Build(ctx)
	shared.Background = ghost.NewBackground(ctx, ghost.BackgroundOptions{Root: shared.Root, MaxBytes: maxBytes, Excludes: excludes})
	shared.Background.SetLibraries(false)
}

// Close ends the editor's requests.
func (e *Editor) Close() { e.close() }

// Open replaces the open file. Its path is slash-separated.
func (e *Editor) Open(path, content string) {
	if e.view.File.URI != "" {
		e.host.Close(e.view.File.URI)
	}
	uri := url.URL{Scheme: "file", Path: filepath.Join(e.root, path)}
	e.view = engine.View{File: text.File{URI: uri.String(), Path: path, Language: syntax.ByPath(path).ID, Version: 1, Doc: text.New(content)}}
	e.host.Open(e.view.File)
}

// Apply makes an edit and leaves the cursor after it.
func (e *Editor) Apply(edit text.Edit, accepted bool) {
	before := e.view.File
	e.view.Cursor = edit.Start + len(edit.Text)
	if edit = edit.Minimal(before.Doc); edit.IsEmpty() {
		return
	}
	e.view.File.Doc = before.Doc.Apply(edit)
	e.view.File.Version++
	e.host.Change(text.Change{Before: before, After: e.view.File, Edit: edit, At: time.Now(), Accepted: accepted})
	e.engine.Handle(engine.Event{Kind: engine.Edited, View: e.view})
}

// Suggest returns the whole suggestion at the cursor, or the model's failure. It waits for a model that is loading.
func (e *Editor) Suggest(ctx context.Context, request engine.Request) (engine.Suggestion, error) {
	for deadline := time.Now().Add(loadingPatience); ; time.Sleep(100 * time.Millisecond) {
		began := time.Now()
		suggestion, err := e.pull(ctx, request)
		if err == nil {
			e.waits = append(e.waits, time.Since(began))
		}
		if !errors.Is(err, model.ErrLoading) || time.Now().After(deadline) {
			return suggestion, err
		}
		e.engine.Handle(engine.Event{Kind: engine.Abandoned})
	}
}

func (e *Editor) pull(ctx context.Context, request engine.Request) (engine.Suggestion, error) {
	e.view.Typing = request.Kind == engine.GhostText
	reply, stop := e.engine.Pull(e.view, request)
	defer stop()
	select {
	case suggestion := <-reply:
		if failure := e.host.failure.Swap(nil); failure != nil {
			return suggestion, *failure
		}
		return suggestion, nil
	case <-ctx.Done():
		return engine.Suggestion{}, ctx.Err()
	}
}

// Latency holds how long answers took, in milliseconds.
type Latency struct {
	Median float64 `json:"median_ms"`
	P95    float64 `json:"p95_ms"`
}

// Latency covers the answers so far.
func (e *Editor) Latency() Latency {
	if len(e.waits) == 0 {
		return Latency{}
	}
	sorted := slices.Sorted(slices.Values(e.waits))
	at := func(percent int) float64 { return float64(sorted[len(sorted)*percent/100].Microseconds()) / 1000 }
	return Latency{Median: at(50), P95: at(95)}
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
