package gather

import (
	"context"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

const (
	// deadline is how long after a source begins a request will still wait for it.
	deadline = 200 * time.Millisecond
	// maxQueued bounds a source's unfinished jobs. Prepare stops at maxPrepared, to leave room for requests.
	maxQueued   = 16
	maxPrepared = 2
)

// A Gatherer serves one model of one editor. It is safe for concurrent use.
type Gatherer struct {
	ctx       context.Context
	workspace *Workspace
	rows      []row

	// mu guards the fields below.
	mu sync.Mutex
	// step is the current one, and used the last that a request had.
	step, used *Step
	// usedJobs are that request's.
	usedJobs []*job
	slots    []slot
	plan     *plan
}

// A slot holds a source's latest job.
type slot struct {
	latest *job
	queued int
}

// A job is one call of Collect.
type job struct {
	key   any
	began time.Time
	done  chan struct{}
	items []Item
}

func (j *job) isDone() bool {
	select {
	case <-j.done:
		return true
	default:
		return false
	}
}

func newGatherer(ctx context.Context, w *Workspace, rows []row) *Gatherer {
	return &Gatherer{ctx: ctx, workspace: w, rows: rows, slots: make([]slot, len(rows))}
}

// Prepare starts the sources that a request at this place would need. It does not wait.
func (g *Gatherer) Prepare(q Query) { g.start(&q, maxPrepared) }

// Gather returns the context for a request, without the sources that miss the deadline.
func (g *Gatherer) Gather(ctx context.Context, q Query) predict.Context {
	return g.contextOf(g.gather(ctx, &q, deadline))
}

func (g *Gatherer) contextOf(p *plan) predict.Context {
	fitted := p.context
	fitted.MaxTokens = g.workspace.Session.MaxTokens
	return fitted
}

func (g *Gatherer) gather(ctx context.Context, q *Query, patience time.Duration) *plan {
	found := make([]finding, len(g.rows))
	jobs := g.start(q, maxQueued)
	for i, job := range jobs {
		if job != nil && await(ctx, job, patience) {
			found[i].items = job.items
		} else {
			found[i].late = job != nil
		}
	}
	limits := limits{room: prompt.ContextRoom(q.Tokens, q.Doc), language: q.Language}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.used, g.usedJobs = q.Step, jobs
	if g.plan == nil || g.plan.limits != limits || !slices.EqualFunc(g.plan.found, found, finding.equal) {
		g.plan = newPlan(g.rows, found, limits)
	}
	return g.plan
}

func await(ctx context.Context, j *job, patience time.Duration) (done bool) {
	if !j.isDone() {
		timer := time.NewTimer(time.Until(j.began.Add(patience)))
		defer timer.Stop()
		select {
		case <-j.done:
		case <-timer.C:
		case <-ctx.Done():
		}
	}
	return j.isDone()
}

// start returns each source's job for a query, or nil where it has none.
func (g *Gatherer) start(q *Query, queue int) []*job {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now := newStep(q); !g.step.holds(now, g.used == g.step) {
		g.step = new(now)
	}
	q.Step = g.step
	jobs := make([]*job, len(g.rows))
	for i, row := range g.rows {
		slot := &g.slots[i]
		if q.Steady && row.rank > lastUrgent && g.used == g.step {
			jobs[i] = g.usedJobs[i]
			continue
		}
		switch key := row.source.Key(q); {
		case key == nil:
		case slot.latest != nil && slot.latest.key == key:
			jobs[i] = slot.latest
		case slot.queued >= queue:
			jobs[i] = &job{} // It is late already.
		default:
			jobs[i] = &job{key: key, began: time.Now(), done: make(chan struct{})}
			if slot.queued > 0 {
				// A source that is stuck costs one wait, and not one for each key.
				jobs[i].began = slot.latest.began
			}
			go g.run(row, slot, slot.latest, jobs[i], q)
			slot.latest, slot.queued = jobs[i], slot.queued+1
		}
	}
	return jobs
}

func (g *Gatherer) run(row row, slot *slot, previous, current *job, q *Query) {
	defer func() {
		if recover() != nil {
			g.workspace.Log.Error().Str("source", row.name).Bytes("stack", debug.Stack()).Msg("panic")
		}
		g.mu.Lock()
		defer g.mu.Unlock()
		slot.queued--
		close(current.done)
	}()
	if previous != nil {
		<-previous.done
	}
	current.items = row.source.Collect(g.ctx, q)
}
