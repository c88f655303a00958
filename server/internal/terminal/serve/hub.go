package serve

import (
	"context"
	"encoding/json"
	"maps"
	"sync"

	"github.com/coder/websocket"

	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
)

// A hub holds one subscription for all the clients that ask for the same, so that a snapshot is read and encoded once.
type hub struct {
	terminals Terminals

	// mu guards the fields below. A push does not take it.
	mu       sync.Mutex
	topics   map[topicKey]*topic
	byClient map[*client]*topic
}

type topicKey struct {
	terminal, scope string
	maxCommands     int
}

type topic struct {
	key    topicKey
	cancel context.CancelFunc

	// mu guards members, which holds the kind of frame that each subscribed with.
	mu      sync.Mutex
	members map[*client]websocket.MessageType
}

func newHub(terminals Terminals) *hub {
	return &hub{terminals: terminals, topics: map[topicKey]*topic{}, byClient: map[*client]*topic{}}
}

// join replaces a client's subscription.
func (h *hub) join(c *client, kind websocket.MessageType, request terminal.Request) error {
	key := topicKey{request.Terminal, request.Scope, record.DefaultMaxCommands}
	if request.MaxCommands != nil {
		key.maxCommands = *request.MaxCommands
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	t := h.topics[key]
	if t == nil {
		ctx, cancel := context.WithCancel(context.Background())
		t = &topic{key: key, cancel: cancel, members: map[*client]websocket.MessageType{}}
		if err := h.terminals.Subscribe(ctx, request, t.push); err != nil {
			cancel()
			return err
		}
		h.topics[key] = t
	}
	if h.byClient[c] != t {
		h.remove(c)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.members[c], h.byClient[c] = kind, t
	return nil
}

func (h *hub) leave(c *client) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.remove(c)
}

func (h *hub) remove(c *client) {
	t := h.byClient[c]
	if t == nil {
		return
	}
	delete(h.byClient, c)
	t.mu.Lock()
	defer t.mu.Unlock()
	if delete(t.members, c); len(t.members) == 0 {
		t.cancel()
		delete(h.topics, t.key)
	}
}

func (t *topic) push(terminalID string, snapshot json.RawMessage) {
	t.mu.Lock()
	members := maps.Clone(t.members)
	t.mu.Unlock()
	payloads := map[websocket.MessageType][]byte{}
	for c, kind := range members {
		if payloads[kind] == nil {
			payloads[kind] = encodeSnapshot(kind, terminalID, snapshot)
		}
		c.push(frame{kind, payloads[kind]})
	}
}
