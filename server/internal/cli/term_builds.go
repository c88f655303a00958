package cli

import (
	"context"
	"time"

	"snek/server/endpoint"
	"snek/server/internal/daemon"
	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
)

// otherBuildPatience bounds the wait for another build's daemon, which may be suspended.
const otherBuildPatience = 2 * time.Second

// tellOtherBuilds gives ended commands to the workspace's other daemons. An editor that was started
// before an upgrade stays with the old build's, and would otherwise hear of no failure.
func (f *feed) tellOtherBuilds(ctx context.Context, own endpoint.Endpoint, commands []record.Ended) {
	running, _ := endpoint.Running(own.Root)
	for _, at := range running {
		if at.Socket != own.Socket {
			f.tellEditorsOf(ctx, at, commands)
		}
	}
}

// tellEditorsOf only asks a daemon with no editor for its status, which lets it leave when it is idle.
func (f *feed) tellEditorsOf(ctx context.Context, at endpoint.Endpoint, commands []record.Ended) {
	ctx, cancel := context.WithTimeout(ctx, otherBuildPatience)
	defer cancel()
	c, err := dial(ctx, at)
	if err != nil {
		return
	}
	defer c.close()
	defer context.AfterFunc(ctx, c.close)()
	var status daemon.Status
	if err := c.call(ctx, daemon.StatusMethod, nil, &status); err != nil || len(status.Editors) == 0 {
		return
	}
	_ = c.Notify(ctx, terminal.OpenMethod, f.opening)
	for _, ended := range commands {
		_ = c.Notify(ctx, terminal.CommandMethod, terminal.Ending{Terminal: f.opening.Terminal, Ended: ended})
	}
}
