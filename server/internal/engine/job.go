package engine

import (
	"strings"
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const (
	// A model that has sent no text for maxSilence is given up once the user types.
	maxSilence = 1500 * time.Millisecond
	// paintTime keeps a built-in prefetch off the processor while the editor paints.
	paintTime = 5 * time.Millisecond
	// A server's cache is warmed once the cursor has rested for warmPause, more than warmDistance bytes from the last prompt.
	warmPause    = 500 * time.Millisecond
	warmDistance = 1024
)

// A pendingJob is a Job that has not finished. The zero pendingJob is none.
type pendingJob struct {
	Job
	// starts is when the Job's Delay ends.
	starts time.Time
	// outdated is set when the settings or context changed after the Job began.
	outdated bool
	// mixed is set when the answer will be Mixed, so that a new job would lose none of this one's work.
	mixed bool
	// partial is the streamed part that may be shown, and draft is all ghost text streamed so far.
	partial predict.Prediction
	draft   string
}

// isAwaited reports whether the current search waits for the job's answer.
func (j pendingJob) isAwaited() bool { return j.ID != 0 && j.Purpose == Suggest }

// canServe reports whether the job's answer can still be of use in view.
func (j pendingJob) canServe(view View, kind Kind, now time.Time) bool {
	if j.ID == 0 || j.outdated || j.Request.Kind != kind || j.Request.Alternative > 0 {
		return false
	}
	if kind == NextEdit {
		return view.sameText(j.View) && view.line() == j.View.line()
	}
	typed, ok := view.typedSince(j.View)
	if !ok || typed == "" || j.mixed {
		return ok && typed == ""
	}
	if strings.HasPrefix(j.draft, typed) {
		return true
	}
	// A key during the job's delay restarts the job, which is how debouncing works.
	return !now.Before(j.starts) && now.Sub(j.starts) < maxSilence && strings.HasPrefix(typed, j.draft)
}

// start gives a job its ID and starts it, in place of any other job of its source.
func (t *transition) start(job Job) {
	t.cancel(job.Source)
	modelGhost := job.Source == Model && job.Request.Kind == GhostText
	if modelGhost {
		t.stopPreparing()
	}
	job.ID = t.nextID()
	t.jobs[job.Source] = pendingJob{Job: job, starts: t.now.Add(job.Delay), mixed: modelGhost && t.mixed && !job.Request.Manual}
	t.emit(job)
}

// ask starts a job for the current search.
func (t *transition) ask(source Source, delay time.Duration) {
	t.start(Job{Source: source, Purpose: Suggest, View: t.view, Request: t.search.Request, Delay: delay})
}

func (t *transition) cancel(source Source) {
	if id := t.jobs[source].ID; id != 0 {
		t.jobs[source] = pendingJob{}
		t.emit(Cancel{ID: id})
	}
}

func (t *transition) stopPreparing() {
	if t.preparing != 0 {
		t.emit(Cancel{ID: t.preparing})
		t.preparing = 0
	}
}

// prefetch asks for what follows the suggestion's last stage, while the user reads it.
// Built-in ghost text is quick enough without.
func (t *transition) prefetch() {
	current := t.suggestion
	kind := current.Kind
	automatic := t.view.AutoGhost && kind == GhostText || t.view.AutoEdit && kind == NextEdit
	askModel := t.policy[kind].Present && t.jobs[Model].ID == 0 && (kind == NextEdit || !t.mixed)
	askBuiltin := kind == NextEdit && t.jobs[Builtin].ID == 0
	if !automatic || !askModel && !askBuiltin || !current.shown || len(current.Stages) > 1 || current.File.URI != t.view.File.URI {
		return
	}
	job := Job{Purpose: Prefetch, View: current.viewAfter(current.Stages[0]), Request: Request{Kind: kind}}
	job.Assumed = &text.Change{
		Before: t.view.File, After: job.View.File, At: t.now, Accepted: true,
		Edit: text.Combine(current.File.Doc, current.Stages[0]),
	}
	if _, cached := t.cache.find(job.View, kind); askModel && !cached {
		job.Source, job.Delay = Model, t.timing.debounce(kind, t.policy[kind])
		t.start(job)
	}
	if askBuiltin {
		job.Source, job.Delay = Builtin, paintTime
		t.start(job)
	}
}

// warm has a server read the code at a new place before the user starts to type there.
func (t *transition) warm() {
	if !t.policy[GhostText].Warms || t.mixed || t.view.Typing || !t.view.AutoEdit || t.Phase() != Idle || t.cache.lastAskedNear(t.view) {
		return
	}
	t.start(Job{Source: Model, Purpose: Warm, View: t.view, Request: Request{Kind: GhostText}, Delay: warmPause})
}
