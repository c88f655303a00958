package session

import "sync/atomic"

// A Store holds the snapshot of a workspace's active session. It is safe for concurrent use.
type Store struct {
	snapshot atomic.Pointer[Snapshot]
}

var noSession = &Snapshot{MaxTokens: DefaultMaxTokens}

// Snapshot returns the latest snapshot, from memory. It is never nil, even for a nil
// Store, and stays the same pointer until something in it changes.
func (s *Store) Snapshot() *Snapshot {
	if s != nil {
		if snapshot := s.snapshot.Load(); snapshot != nil {
			return snapshot
		}
	}
	return noSession
}
