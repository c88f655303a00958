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
	sources   []rankedSource

	// mu guards the fields below.
	mu sync.Mutex
	// anchor is the current Anchor, and used is the one that the latest request had.
	anchor, used *Anchor
	// usedJobs are the jobs of the latest request.
	usedJobs []*job
	queues   []sourceQueue
	plan     *plan
}

// A sourceQueue holds a source's latest job, and counts its unfinished ones.
type sourceQueue struct {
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

func newGatherer(ctx context.Context, w *Workspace, sources []rankedSource) *Gatherer {
	return &Gatherer{ctx: ctx, workspace: w, sources: sources, queues: make([]sourceQueue, len(sources))}
}

// Prepare starts the sources that a request at this place would need. It does not wait.
func (g *Gatherer) Prepare(q Query) {
	defer g.recoverPanic()
	g.start(&q, maxPrepared)
}

// Gather returns the context for a request, without the sources that miss the deadline.
// After a panic the context is empty.
func (g *Gatherer) Gather(ctx context.Context, q Query) predict.Context {
	defer g.recoverPanic()
	return g.contextOf(g.gather(ctx, &q, deadline))
}

func (g *Gatherer) contextOf(p *plan) predict.Context {
	fitted := p.context
	fitted.MaxTokens = g.workspace.Session.MaxTokens
	return fitted
}

func (g *Gatherer) gather(ctx context.Context, q *Query, timeout time.Duration) *plan {
	found := make([]sourceResult, len(g.sources))
	jobs := g.start(q, maxQueued)
	for i, job := range jobs {
		if job != nil && await(ctx, job, timeout) {
			found[i].items = job.items
		} else {
			found[i].late = job != nil
		}
	}
	limits := limits{room: prompt.ContextRoom(q.Tokens, q.Doc), language: q.Language}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.used, g.usedJobs = q.Anchor, jobs
	if g.plan == nil || g.plan.limits != limits || !slices.EqualFunc(g.plan.found, found, sourceResult.equal) {
		g.plan = newPlan(g.sources, found, limits)
	}
	return g.plan
}

func await(ctx context.Context, j *job, timeout time.Duration) (done bool) {
	if !j.isDone() {
		timer := time.NewTimer(time.Until(j.began.Add(timeout)))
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
func (g *Gatherer) start(q *Query, maxJobs int) []*job {
	g.mu.Lock()
	defer g.mu.Unlock()
	if now := newAnchor(q); !g.anchor.isValidAt(now, g.used == g.anchor) {
		g.anchor = new(now)
	}
	q.Anchor = g.anchor
	jobs := make([]*job, len(g.sources))
	for i, source := range g.sources {
		queue := &g.queues[i]
		if q.Steady && source.rank > maxUrgentRank && g.used == g.anchor {
			jobs[i] = g.usedJobs[i]
			continue
		}
		switch key := source.Key(q); {
		case key == nil:
		case queue.latest != nil && queue.latest.key == key:
			jobs[i] = queue.latest
		case queue.queued >= maxJobs:
			jobs[i] = &job{} // Never done, so the source counts as late.
		default:
			jobs[i] = &job{key: key, began: time.Now(), done: make(chan struct{})}
			if queue.queued > 0 {
				// Jobs behind a stuck one share its deadline, so that only one key waits for it.
				jobs[i].began = queue.latest.began
			}
			go g.run(source, queue, queue.latest, jobs[i], q)
			queue.latest, queue.queued = jobs[i], queue.queued+1
		}
	}
	return jobs
}

func (g *Gatherer) run(source rankedSource, queue *sourceQueue, previous, current *job, q *Query) {
	defer func() {
		g.mu.Lock()
		defer g.mu.Unlock()
		queue.queued--
		close(current.done)
	}()
	defer g.recoverPanic()
	if previous != nil {
		<-previous.done
	}
	current.items = source.Collect(g.ctx, q)
}

// recoverPanic must be deferred directly. It logs the stack but not the panic's value, which might quote the user's text.
func (g *Gatherer) recoverPanic() {
	if recover() != nil {
		g.workspace.Log.Error().Bytes("stack", debug.Stack()).Msg("panic")
	}
}
