package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const (
	ms      = time.Millisecond
	builtin = engine.Builtin
	model   = engine.Model
)

var (
	noModel     = engine.Policy{}
	localModel  = engine.Policy{engine.GhostText: {Present: true, Local: true, Debounce: -1}}
	remoteModel = engine.Policy{engine.GhostText: {Present: true, Debounce: -1}}
	editModel   = engine.Policy{engine.NextEdit: {Present: true, Local: true, Debounce: -1}}
)

// A world is an editor, a clock and two providers around Step. It checks the machine's contract at every event.
type world struct {
	t     *testing.T
	state engine.State
	now   time.Time
	view  engine.View
	// unseen is set for an editor that does not acknowledge what it is sent.
	unseen bool

	// jobs holds each source's running Job, and asked counts them all.
	jobs  map[engine.Source]engine.Job
	asked [2]int
	// preparing is the ID of a job that runs on after its Final answer.
	preparing int
	// screen is the suggestion last shown.
	screen engine.Suggestion
	// pulls counts the pulled requests, and replies holds their answers.
	pulls   int
	replies []engine.Suggestion
	reports []engine.Report
	// outcomes holds the latest outcome of each suggestion.
	outcomes map[int]predict.Outcome
}

func file(name, content string) text.File {
	return text.File{URI: name, Path: name, Version: 1, Doc: text.New(content)}
}

// typing starts in insert mode with automatic ghost text. A ‸ in content is the cursor.
func typing(t *testing.T, policy engine.Policy, content string) *world {
	return start(t, policy, content, engine.View{Typing: true, AutoGhost: true})
}

// editing starts in normal mode with automatic next edits.
func editing(t *testing.T, policy engine.Policy, content string) *world {
	return start(t, policy, content, engine.View{AutoEdit: true})
}

func start(t *testing.T, policy engine.Policy, content string, view engine.View) *world {
	before, after, _ := strings.Cut(content, "‸")
	view.File, view.Cursor = file("a", before+after), len(before)
	w := &world{t: t, now: time.Unix(1e9, 0), view: view, jobs: map[engine.Source]engine.Job{}, outcomes: map[int]predict.Outcome{}}
	w.send(engine.Event{Kind: engine.Configured, Policy: policy})
	w.send(engine.Event{Kind: engine.Moved, View: engine.View{File: view.File, Cursor: view.Cursor}})
	return w
}

func (w *world) send(event engine.Event) {
	w.t.Helper()
	event.At = w.now
	var effects []engine.Effect
	w.state, effects = engine.Step(w.state, event)
	for _, effect := range effects {
		w.run(effect)
	}
	switch waiting := w.pulls - len(w.replies); {
	case waiting < 0 || waiting > 1 || waiting == 1 && len(w.jobs) == 0:
		w.t.Fatalf("%d pulls, %d replies, %d jobs running", w.pulls, len(w.replies), len(w.jobs))
	case w.state.Phase() == engine.Pending && len(w.jobs) == 0:
		w.t.Fatal("pending with nothing asked")
	case w.screen.ID != 0 && w.state.Phase() < engine.HasCompletion:
		w.t.Fatal("a suggestion was left on the screen")
	}
	if !w.unseen && w.state.Phase() == engine.HasCompletion && event.Kind != engine.Shown {
		w.send(engine.Event{Kind: engine.Shown, ID: w.screen.ID})
	}
}

func (w *world) run(effect engine.Effect) {
	w.t.Helper()
	switch effect := effect.(type) {
	case engine.Job:
		if running, busy := w.jobs[effect.Source]; busy {
			w.t.Fatalf("job %d leaked", running.ID)
		}
		w.jobs[effect.Source] = effect
		w.asked[effect.Source]++
	case engine.Cancel:
		if effect.ID == w.preparing {
			w.preparing = 0
			return
		}
		source := slices.Index([]int{w.jobs[builtin].ID, w.jobs[model].ID}, effect.ID)
		if source < 0 {
			w.t.Fatalf("job %d is not running", effect.ID)
		}
		delete(w.jobs, engine.Source(source))
	case engine.Show:
		w.checkSuggestion(effect.Suggestion)
		w.screen = effect.Suggestion
	case engine.Clear:
		w.screen = engine.Suggestion{}
	case engine.Reply:
		if w.replies = append(w.replies, effect.Suggestion); effect.Suggestion.ID != 0 {
			w.checkSuggestion(effect.Suggestion)
			w.screen = effect.Suggestion
		}
	case engine.Report:
		last, seen := w.outcomes[effect.Suggestion.ID]
		if seen == (effect.Outcome == predict.Shown) || seen && last != predict.Shown && !effect.Again {
			w.t.Fatalf("suggestion %d: outcome %d after %d", effect.Suggestion.ID, effect.Outcome, last)
		}
		w.outcomes[effect.Suggestion.ID], w.reports = effect.Outcome, append(w.reports, effect)
	}
}

func (w *world) checkSuggestion(suggestion engine.Suggestion) {
	w.t.Helper()
	if len(suggestion.Step) == 0 || suggestion.File.URI == w.view.File.URI && suggestion.File != w.view.File {
		w.t.Fatalf("the suggestion is empty or not for the current text: %+v", suggestion)
	}
	end := 0
	for _, edit := range sortedEdits(suggestion) {
		if edit.IsEmpty() || edit.Start < end || edit.End < edit.Start || edit.End > suggestion.File.Doc.Len() {
			w.t.Fatalf("bad stages %+v in %q", suggestion.Stages, suggestion.File.Doc)
		}
		end = edit.End
	}
	if ghost := suggestion.Ghost(); ghost != "" && (!w.view.Typing || !slices.Equal(suggestion.Step, []text.Edit{text.Insert(w.view.Cursor, ghost)})) {
		w.t.Fatalf("ghost text %+v is not at the typist's cursor, %d", suggestion.Step, w.view.Cursor)
	}
}

func sortedEdits(suggestion engine.Suggestion) []text.Edit {
	return slices.SortedStableFunc(slices.Values(slices.Concat(suggestion.Stages...)), func(a, b text.Edit) int { return a.Start - b.Start })
}

func (w *world) wait(d time.Duration) { w.now = w.now.Add(d) }

// edit changes the text, and leaves the cursor behind the change.
func (w *world) edit(edit text.Edit) {
	w.t.Helper()
	w.view.File.Doc, w.view.Cursor = w.view.File.Doc.Apply(edit), edit.Start+len(strings.TrimSuffix(edit.Text, "\n"))
	if w.view.Typing && edit.Start == edit.End {
		w.view.Cursor = edit.Start + len(edit.Text)
	}
	w.view.File.Version++
	w.send(engine.Event{Kind: engine.Edited, View: w.view})
}

// keys types one character every 100 ms. A \b erases one.
func (w *world) keys(keys string) {
	w.t.Helper()
	for _, key := range keys {
		if w.wait(100 * ms); key == '\b' {
			w.edit(text.Edit{Start: w.view.Cursor - 1, End: w.view.Cursor})
		} else {
			w.edit(text.Insert(w.view.Cursor, string(key)))
		}
	}
}

// change replaces the first old in the text.
func (w *world) change(old, updated string) {
	w.t.Helper()
	at := strings.Index(w.view.File.Doc.String(), old)
	w.edit(text.Edit{Start: at, End: at + len(old), Text: updated})
}

func (w *world) move(alter func(*engine.View)) {
	w.t.Helper()
	alter(&w.view)
	w.send(engine.Event{Kind: engine.Moved, View: w.view})
}

func leaveInsert(v *engine.View) { v.Typing, v.AutoGhost = false, false }

func (w *world) trigger(request engine.Request) {
	w.t.Helper()
	if request.Pulled {
		w.pulls++
	}
	w.send(engine.Event{Kind: engine.Triggered, View: w.view, Request: request})
}

func (w *world) accept(edits ...text.Edit) {
	w.t.Helper()
	if edits == nil {
		edits = w.screen.Step
	}
	whole := text.Combine(w.view.File.Doc, edits)
	w.send(engine.Event{Kind: engine.Accepted, ID: w.screen.ID, Characters: text.NonBlankCount(whole.Text)})
	w.edit(whole)
}

func (w *world) dismiss() { w.send(engine.Event{Kind: engine.Dismissed, ID: w.screen.ID}) }

func (w *world) job(source engine.Source) engine.Job {
	w.t.Helper()
	job, running := w.jobs[source]
	if !running {
		w.t.Fatalf("source %d was not asked", source)
	}
	return job
}

func (w *world) answer(source engine.Source, event engine.Event) {
	w.t.Helper()
	event.Kind, event.ID = engine.Answered, w.job(source).ID
	if event.Final || event.Prediction.Final {
		delete(w.jobs, source)
	}
	if !event.Final && event.Prediction.Final {
		expect(w.t, "the job that was still preparing", w.preparing, 0)
		w.preparing = event.ID
	}
	w.send(event)
}

// ghost is the prediction that inserts s where a source was asked.
func (w *world) ghost(source engine.Source, s string) predict.Prediction {
	w.t.Helper()
	view := w.job(source).View
	return predict.Ghost(predict.Request{File: view.File, Cursor: view.Cursor}, s)
}

// rewrite is the prediction that replaces every old in a file.
func rewrite(file text.File, oldAndNew ...string) predict.Prediction {
	updated := strings.NewReplacer(oldAndNew...).Replace(file.Doc.String())
	return predict.Prediction{File: file, Edits: []text.Edit{{End: file.Doc.Len(), Text: updated}}}
}

// says gives a source's whole answer as ghost text, and "" for none.
func (w *world) says(source engine.Source, s string) {
	w.t.Helper()
	w.answer(source, engine.Event{Prediction: w.ghost(source, s), Final: true})
}

// rewrites gives a source's whole answer as a next edit.
func (w *world) rewrites(source engine.Source, oldAndNew ...string) {
	w.t.Helper()
	w.answer(source, engine.Event{Prediction: rewrite(w.job(source).View.File, oldAndNew...), Final: true})
}

// shows checks the step on screen, written as ghost text, or as "line:old>new" for each edit.
func (w *world) shows(want string) {
	w.t.Helper()
	got := w.screen.Ghost()
	if doc := w.screen.File.Doc; got == "" {
		for _, edit := range w.screen.Step {
			got += fmt.Sprintf(" %d:%s>%s", doc.LineAt(edit.Start), doc.Slice(edit.Start, edit.End), edit.Text)
		}
		got = strings.TrimPrefix(got, " ")
	}
	expect(w.t, "screen", got, want)
}

// reported checks all outcomes so far.
func (w *world) reported(want string) {
	w.t.Helper()
	var got []string
	for _, report := range w.reports {
		got = append(got, []string{"shown", "accepted", "rejected", "ignored"}[report.Outcome])
	}
	expect(w.t, "reports", strings.Join(got, " "), want)
}

func (w *world) isIn(phase engine.Phase) {
	w.t.Helper()
	expect(w.t, "phase", w.state.Phase(), phase)
}

func expect[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}
