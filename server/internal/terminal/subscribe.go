package terminal

import "context"

// maxUnread is how many commands a subscriber may fall behind before it misses the oldest.
const maxUnread = 256

type subscriber struct {
	request Request
	unread  chan ended
	cancel  context.CancelFunc
}

// An ended is a terminal's nth command.
type ended struct {
	terminal *terminal
	number   int
}

// Subscribe pushes a snapshot to a peer whenever a command ends, for a checked request. It replaces the peer's earlier subscription.
func (r *Registry) Subscribe(peer Peer, request Request) {
	ctx, cancel := context.WithCancel(peer.Context())
	s := &subscriber{request: request, unread: make(chan ended, maxUnread), cancel: cancel}
	r.mu.Lock()
	defer r.mu.Unlock()
	if earlier, ok := r.subscribers[peer]; ok {
		earlier.cancel()
	}
	r.subscribers[peer] = s
	go r.push(ctx, peer, s)
}

// offer is called with the registry's lock held, so it is the only sender.
func (s *subscriber) offer(t *terminal, number int) {
	if !t.matches(s.request.Terminal) {
		return
	}
	if len(s.unread) == maxUnread {
		select {
		case <-s.unread:
		default:
		}
	}
	s.unread <- ended{t, number}
}

func (r *Registry) push(ctx context.Context, peer Peer, s *subscriber) {
	for {
		select {
		case command := <-s.unread:
			query := s.request.Query
			query.Through = command.number
			if state, err := r.read(ctx, command.terminal, query); err == nil {
				peer.Notify(UpdateMethod, Update{command.terminal.Terminal, state.Snapshot})
			}
		case <-ctx.Done():
			r.mu.Lock()
			defer r.mu.Unlock()
			if r.subscribers[peer] == s {
				delete(r.subscribers, peer)
			}
			return
		}
	}
}
