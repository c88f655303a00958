package serve

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/coder/websocket"
)

const (
	maxFrameBytes = 16 << 10
	// A client is dropped when this much waits to be pushed to it, or when one frame takes writeTimeout.
	maxQueuedFrames = 256
	maxQueuedBytes  = 16 << 20
	writeTimeout    = 10 * time.Second
)

type frame struct {
	kind    websocket.MessageType
	payload []byte
}

// A client is one WebSocket connection.
type client struct {
	conn *websocket.Conn
	drop context.CancelFunc
	// pushes never blocks its sender, so that one client cannot hold up another.
	pushes      chan frame
	queuedBytes atomic.Int64
}

// serveClient answers a connection's frames in their order, each in its own kind, until the connection or ctx ends.
func serveClient(ctx context.Context, conn *websocket.Conn, h *hub) {
	ctx, drop := context.WithCancel(ctx)
	c := &client{conn: conn, drop: drop, pushes: make(chan frame, maxQueuedFrames)}
	defer func() {
		drop()
		_ = conn.CloseNow()
		h.leave(c)
	}()
	conn.SetReadLimit(maxFrameBytes)
	go c.writePushes(ctx)
	for {
		kind, payload, err := conn.Read(ctx)
		if err != nil {
			return
		}
		reply, err := c.answer(ctx, h, kind, payload)
		if err != nil {
			reply = encodeError(kind, err)
		}
		if reply != nil {
			c.write(ctx, frame{kind, reply})
		}
	}
}

func (c *client) answer(ctx context.Context, h *hub, kind websocket.MessageType, payload []byte) (reply []byte, err error) {
	switch asked, err := decode(kind, payload); {
	case err != nil:
		return nil, err
	case asked.action == subscribe:
		return nil, h.join(c, kind, asked.request)
	case asked.action == unsubscribe:
		h.leave(c)
		return nil, nil
	default:
		snapshot, err := h.terminals.Snapshot(ctx, asked.request)
		return encodeSnapshot(kind, "", snapshot), err
	}
}

func (c *client) push(f frame) {
	if c.queuedBytes.Add(int64(len(f.payload))) <= maxQueuedBytes {
		select {
		case c.pushes <- f:
			return
		default:
		}
	}
	c.drop()
}

func (c *client) writePushes(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case f := <-c.pushes:
			c.queuedBytes.Add(-int64(len(f.payload)))
			c.write(ctx, f)
		}
	}
}

func (c *client) write(ctx context.Context, f frame) {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	if c.conn.Write(ctx, f.kind, f.payload) != nil {
		c.drop()
	}
}
