// Package daemon runs the one process that serves a workspace's editors.
package daemon

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"snek/server/endpoint"
	"snek/server/internal/logfile"
	"snek/server/internal/lsp"
)

// acceptRetry is the pause after a failed accept, as when descriptors have run out.
const acceptRetry = 100 * time.Millisecond

var (
	errIdle    = errors.New("idle")
	errStopped = errors.New("asked to stop")
)

type daemon struct {
	listener *endpoint.Listener
	version  string
	started  time.Time
	log      zerolog.Logger
	stop     context.CancelCauseFunc
	shared   *workspace

	// mu guards the fields below.
	mu          sync.Mutex
	connections map[*lsp.Connection]visit
	idle        idleTimer
}

// Run serves the endpoint until ctx ends, a client asks it to stop, or it has had no
// connection for its idle time. It returns endpoint.ErrTaken if another daemon was elected.
func Run(ctx context.Context, at endpoint.Endpoint, version string) error {
	listener, err := at.Listen()
	if err != nil {
		return err
	}
	log := zerolog.Nop() // A read-only disk costs the log, not the service.
	if file, err := logfile.Open(at.Log); err == nil {
		defer func() { _ = file.Close() }()
		log = zerolog.New(file).Level(zerolog.InfoLevel).With().Timestamp().Logger()
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	d := &daemon{
		listener: listener, version: version, started: time.Now(), log: log, stop: stop,
		connections: map[*lsp.Connection]visit{},
	}
	d.shared = newWorkspace(ctx, at, log, d.connected, d.restoreSocket)
	d.idle = newIdleTimer(d.shared.idleTimeout(), func() { stop(errIdle) })
	log.Info().Int("pid", os.Getpid()).Str("version", version).Str("workspace", at.Root).Msg("daemon started")

	context.AfterFunc(ctx, func() { _ = listener.Close() })
	d.accept(ctx)
	d.shared.close() // Whoever reads the next line may take the daemon's files to be complete.
	log.Info().Str("reason", context.Cause(ctx).Error()).Msg("daemon stopped")
	return nil
}

// restoreSocket keeps the daemon within reach after its folder was wiped, and returns the socket's path.
// A daemon that cannot be reached stops, so that its editors move to one that can.
func (d *daemon) restoreSocket() string {
	if err := d.listener.Restore(); err != nil {
		d.stop(fmt.Errorf("its socket was removed: %w", err))
	}
	return d.listener.Endpoint().Socket
}

func (d *daemon) accept(ctx context.Context) {
	served := d.shared.served(d.version, d.methods())
	serving, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	var open sync.WaitGroup
	defer func() {
		// An editor that is not told takes the end for a crash, and starts another daemon.
		for _, connection := range d.connected() {
			connection.Notify("snek/stopping", struct{}{})
		}
		d.shared.save() // `snek stop` returns at the hang-up.
		hangUp()
		open.Wait()
	}()
	for ctx.Err() == nil {
		conn, err := d.listener.Accept()
		if err != nil {
			select {
			case <-ctx.Done():
			case <-time.After(acceptRetry):
			}
			continue
		}
		d.mu.Lock()
		connection := lsp.Serve(serving, conn, served)
		d.connections[connection] = glance
		d.idle.timer.Stop()
		d.mu.Unlock()
		open.Go(func() {
			connection.Wait()
			d.remove(connection)
		})
	}
}

func (d *daemon) connected() []*lsp.Connection {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.Collect(maps.Keys(d.connections))
}
