package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/endpoint"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
	"snek/server/internal/terminal/runner"
)

const (
	// maxUnsent is how many ended commands wait for a daemon before the oldest is dropped.
	maxUnsent = 256
	// redialPause is how often a terminal with no daemon looks for one.
	redialPause = 250 * time.Millisecond
	// At its exit a terminal waits this long for the daemon to take its last state, and longer for one that it is starting.
	closePatience = time.Second
	startPatience = 5 * time.Second
)

// A feed records a terminal and serves it to the daemon. The terminal's side never waits for the socket.
type feed struct {
	opening terminal.Opening
	// locate is asked anew each time, since a rebuilt snek has another socket.
	locate func() (endpoint.Endpoint, error)
	// wake tells of an ended command, and exited is closed once the last has ended.
	wake, exited chan struct{}
	done         chan error
	starting     atomic.Bool

	// mu guards the fields below.
	mu       sync.Mutex
	options  record.Options
	recorder *record.Recorder
	unsent   []record.Ended
}

func startFeed(opening terminal.Opening, options record.Options, locate func() (endpoint.Endpoint, error)) *feed {
	f := &feed{opening: opening, locate: locate, wake: make(chan struct{}, 1), exited: make(chan struct{}), done: make(chan error, 1)}
	options.Ended = func(ended record.Ended) {
		f.unsent = append(f.unsent[max(len(f.unsent)+1-maxUnsent, 0):], ended)
		select {
		case f.wake <- struct{}{}:
		default:
		}
	}
	f.options, f.recorder = options, record.New(options)
	go func() { f.done <- f.run(f.connect) }()
	return f
}

// use lends the recorder. A panic costs the recording so far, never the user's shell.
func (f *feed) use(work func(*record.Recorder)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer func() {
		if recover() != nil {
			f.options.Cols, f.options.Rows = runner.Size()
			f.recorder = record.New(f.options)
		}
	}()
	work(f.recorder)
}

func (f *feed) Write(output []byte) (int, error) {
	f.use(func(r *record.Recorder) { _, _ = r.Write(output) })
	return len(output), nil
}

func (f *feed) Resize(cols, rows int) { f.use(func(r *record.Recorder) { r.Resize(cols, rows) }) }

func (f *feed) state(query record.Query) (state record.State) {
	f.use(func(r *record.Recorder) { state = r.State().Narrow(query).Packed() })
	return state
}

// finish hands the last state over. A daemon that is only slow still finds it in the socket, if it fits there.
func (f *feed) finish(exitCode int) error {
	f.use(func(r *record.Recorder) { r.Finish(exitCode) })
	close(f.exited)
	for began := time.Now(); ; {
		wasStarting := f.starting.Load()
		select {
		case err := <-f.done:
			if err != nil {
				return fmt.Errorf("this terminal was not kept: %w", err)
			}
			return nil
		case <-time.After(closePatience):
			if !wasStarting && !f.starting.Load() || time.Since(began) > startPatience {
				return nil
			}
		}
	}
}

// run keeps the terminal connected until it has exited. After a daemon has gone, only
// a later command starts another, so that `snek stop` holds while the terminal rests.
func (f *feed) run(connect func(mayStart bool) (served bool, err error)) error {
	var lost time.Time
	for mayStart, isLast := true, false; ; {
		served, err := connect(mayStart)
		if err == nil || isLast {
			return err
		}
		if served || mayStart {
			lost = time.Now()
		}
		if mayStart = errors.Is(err, errRebuilt); mayStart {
			continue
		}
		select {
		case <-f.exited:
			isLast = true
		case <-f.wake:
		case <-time.After(redialPause):
		}
		f.mu.Lock()
		mayStart = isLast || slices.ContainsFunc(f.unsent, func(e record.Ended) bool { return e.Command.StartTime > lost.UnixMilli() })
		f.mu.Unlock()
	}
}

var errRebuilt = errors.New("snek has been rebuilt")

// connect serves one daemon. Its error is nil once that has the last state.
func (f *feed) connect(mayStart bool) (served bool, err error) {
	ctx := context.Background()
	at, err := f.locate()
	if err != nil {
		return false, err
	}
	conn, err := at.Dial()
	if errors.Is(err, endpoint.ErrNotRunning) && mayStart {
		f.starting.Store(true)
		conn, err = at.Connect(ctx)
		f.starting.Store(false)
	}
	if err != nil {
		return false, err
	}
	var c client
	ready := make(chan struct{})
	c = newClient(ctx, conn, func(req *jsonrpc2.Request) {
		var reading terminal.Reading
		if <-ready; req.Method == terminal.ReadMethod && json.Unmarshal(*req.Params, &reading) == nil {
			_ = c.Notify(ctx, terminal.StateMethod, terminal.Answer{Ticket: reading.Ticket, State: f.state(reading.Query)})
		}
	})
	close(ready)
	defer c.close()
	for err = c.Notify(ctx, terminal.OpenMethod, f.opening); err == nil; {
		if err = f.sendUnsent(ctx, at, c); err != nil {
			break
		}
		select {
		case <-f.wake:
			if now, err := f.locate(); err == nil && now.Socket != at.Socket {
				return true, errRebuilt
			}
		case <-c.DisconnectNotify():
			err = jsonrpc2.ErrClosed
		case <-f.exited:
			closing := terminal.Closing{Terminal: f.opening.Terminal, State: f.state(record.Query{Scope: record.Full})}
			return true, errors.Join(f.sendUnsent(ctx, at, c), c.call(ctx, terminal.CloseMethod, closing, nil))
		}
	}
	return true, err
}

func (f *feed) sendUnsent(ctx context.Context, at endpoint.Endpoint, c client) error {
	f.mu.Lock()
	batch := slices.Clone(f.unsent)
	f.mu.Unlock()
	for _, ended := range batch {
		if err := c.Notify(ctx, terminal.CommandMethod, terminal.Ending{Terminal: f.opening.Terminal, Ended: ended}); err != nil {
			return err
		}
		f.mu.Lock()
		f.unsent = slices.DeleteFunc(f.unsent, func(e record.Ended) bool { return e.Number == ended.Number })
		f.mu.Unlock()
	}
	if len(batch) > 0 {
		f.tellOtherBuilds(ctx, at, batch)
	}
	return nil
}
