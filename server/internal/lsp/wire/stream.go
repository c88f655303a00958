package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"net"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/frame"
)

const (
	// A peer that leaves this many bytes unread is dropped, so that it costs others nothing.
	maxBacklog = 64 << 20
	// flushTimeout bounds the wait for a peer to read what is left when the stream closes.
	flushTimeout = time.Second
)

var errBacklog = errors.New("the peer has stopped reading")

// A Stream is a jsonrpc2.ObjectStream that answers bad messages with errors
// and goes on, and whose writes never block.
type Stream struct {
	// AtEOF, if set, runs when the peer has sent its last message but may still read.
	AtEOF func()

	conn net.Conn
	in   *bufio.Reader
	// flushed is closed when the writer has stopped.
	flushed chan struct{}

	// mu guards backlog and closed, and ready signals a change in them.
	mu      sync.Mutex
	ready   sync.Cond
	backlog []byte
	closed  bool
}

var _ jsonrpc2.ObjectStream = (*Stream)(nil)

// NewStream starts a stream that owns conn.
func NewStream(conn net.Conn) *Stream {
	s := &Stream{conn: conn, in: bufio.NewReader(conn), flushed: make(chan struct{})}
	s.ready.L = &s.mu
	go s.write()
	return s
}

// ReadObject decodes the next well-formed message into v.
func (s *Stream) ReadObject(v any) error {
	for {
		err := readMessage(s.in, v)
		var refused *refusal
		if !errors.As(err, &refused) {
			if errors.Is(err, io.EOF) && s.AtEOF != nil {
				s.AtEOF()
			}
			return err
		}
		reply := map[string]any{
			"jsonrpc": "2.0", "id": refused.id,
			"error": jsonrpc2.Error{Code: refused.code, Message: refused.message},
		}
		if err := s.WriteObject(reply); err != nil || refused.fatal {
			return refused
		}
		if _, err := io.CopyN(io.Discard, s.in, refused.unread); err != nil {
			return err
		}
	}
}

// WriteObject queues a message.
func (s *Stream) WriteObject(v any) error {
	body, err := json.Marshal(v)
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	switch {
	case s.closed:
		return net.ErrClosed
	case len(s.backlog) > maxBacklog:
		return errors.Join(errBacklog, s.conn.Close())
	}
	s.backlog = append(s.backlog, frame.Encode(body)...)
	s.ready.Signal()
	return nil
}

func (s *Stream) write() {
	defer close(s.flushed)
	for {
		s.mu.Lock()
		for len(s.backlog) == 0 && !s.closed {
			s.ready.Wait()
		}
		batch := s.backlog
		s.backlog = nil
		s.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		if _, err := s.conn.Write(batch); err != nil {
			return
		}
	}
}

// Close sends what is queued, then closes the connection.
func (s *Stream) Close() error {
	s.mu.Lock()
	s.closed = true
	s.ready.Signal()
	s.mu.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(flushTimeout))
	<-s.flushed
	return s.conn.Close()
}
