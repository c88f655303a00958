package langserver

import (
	"context"
	"runtime/debug"
	"sync/atomic"
	"time"

	"github.com/rs/zerolog"
)

// Patience is the longest that a suggestion which nobody asked for is held back for an answer. A server that takes longer is slow.
const Patience = 400 * time.Millisecond

// Background runs an editor's questions off the path of its keys.
type Background struct {
	ctx     context.Context
	news    func()
	running atomic.Int32
	// slow is set from a task that outlasted Patience until one that did not.
	slow atomic.Bool
}

// NewBackground returns a Background whose work ends with ctx, which also holds the log.
// It calls news, on another goroutine, after each task.
func NewBackground(ctx context.Context, news func()) *Background {
	return &Background{ctx: ctx, news: news}
}

// A Task is work that has been started.
type Task struct {
	background *Background
	began      time.Time
	done       chan struct{}
	cancel     context.CancelFunc
}

// Go starts a task.
func (b *Background) Go(work func(context.Context)) *Task {
	ctx, cancel := context.WithCancel(b.ctx)
	task := &Task{b, time.Now(), make(chan struct{}), cancel}
	b.running.Add(1)
	go func() {
		defer b.running.Add(-1)
		defer b.news()
		defer close(task.done)
		defer b.recoverPanic()
		defer cancel()
		work(ctx)
	}()
	return task
}

// Announce reports news that took no question.
func (b *Background) Announce() { b.Go(func(context.Context) {}) }

// recoverPanic logs the stack but not the panic's value, which might quote the user's text.
func (b *Background) recoverPanic() {
	if recover() != nil {
		zerolog.Ctx(b.ctx).Error().Bytes("stack", debug.Stack()).Msg("panic")
	}
}

// Pending counts the tasks that are running or have yet to report their news.
func (b *Background) Pending() int { return int(b.running.Load()) }

// Wait reports whether the task ended before ctx did.
func (t *Task) Wait(ctx context.Context) bool {
	select {
	case <-t.done:
		return true
	case <-ctx.Done():
		return false
	}
}

// WaitBriefly is Wait until a task is as old as limit. While the servers are slow, it does not wait at all.
func (t *Task) WaitBriefly(ctx context.Context, limit time.Duration) bool {
	if t.background.slow.Load() {
		return false
	}
	ctx, cancel := context.WithDeadline(ctx, t.began.Add(limit))
	defer cancel()
	return t.Wait(ctx)
}

// A Future is a value that a task is fetching from the servers.
type Future[T any] struct {
	task  *Task
	value T
}

// Fetch starts fetching a value.
func Fetch[T any](b *Background, fetch func(context.Context) T) *Future[T] {
	future := &Future[T]{}
	future.task = b.Go(func(ctx context.Context) {
		late := time.AfterFunc(Patience, func() { b.slow.Store(true) })
		future.value = fetch(ctx)
		if late.Stop() {
			b.slow.Store(false)
		}
	})
	return future
}

// Cancel keeps the task from asking anything more. It does nothing to a nil Future.
func (f *Future[T]) Cancel() {
	if f != nil {
		f.task.cancel()
	}
}

// Get returns the value, or else the task that is still fetching it. It never waits.
func (f *Future[T]) Get() (value T, pending *Task) {
	select {
	case <-f.task.done:
		return f.value, nil
	default:
		return value, f.task
	}
}
