package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"snek/server/frame"
)

// retryGap is the least time between two attempts to start a daemon.
const retryGap = time.Second

// A link joins an editor to one daemon after another.
type link struct {
	connect func() (socket, error)
	// done is closed when nothing more will reach the editor.
	done chan struct{}
	// output keeps each message to the editor whole.
	output sync.Mutex

	// mu guards the fields below. It is not held while reading or writing a stream.
	mu      sync.Mutex
	journal journal
	// daemon is nil while there is none.
	daemon *socket
	// awaited holds the ids of the editor's unanswered requests.
	awaited map[string]bool
	// leaving is set once the editor wants no further daemon.
	leaving bool
	retryAt time.Time
}

// resume relays messages, and outlives the daemon: the editor's next message
// starts another, which is told all that the last one knew.
func resume(first socket, connect func() (socket, error)) {
	l := &link{connect: connect, done: make(chan struct{}), journal: newJournal(), daemon: &first, awaited: map[string]bool{}}
	go l.receive(first)
	go l.send()
	<-l.done
}

// send passes the editor's messages on until its input ends.
func (l *link) send() {
	in := bufio.NewReader(os.Stdin)
	for {
		m, err := readMessage(in)
		if err != nil || m.Method == "exit" {
			l.leave(m.raw, in, errors.Is(err, frame.ErrHeader))
			return
		}
		l.reconnect()
		l.mu.Lock()
		daemon, followUp := l.daemon, l.journal.record(m)
		if daemon != nil && m.isRequest() {
			l.awaited[string(m.ID)] = true
		}
		l.mu.Unlock()
		if daemon == nil {
			_, _ = io.CopyN(io.Discard, in, m.unread)
			if m.isRequest() {
				l.refuse(string(m.ID))
			}
			continue
		}
		// A failed write needs no handling: receive sees the connection end.
		_, _ = daemon.Write(m.raw)
		_, _ = io.CopyN(sink{daemon}, in, m.unread)
		if followUp != nil {
			_, _ = daemon.Write(followUp)
		}
	}
}

// A sink takes every byte even when its writer fails, so that the input stays in step.
type sink struct{ io.Writer }

func (s sink) Write(p []byte) (int, error) {
	_, _ = s.Writer.Write(p)
	return len(p), nil
}

// leave sends the editor's last bytes, and if they are not a frame, all that follows for the daemon to refuse.
func (l *link) leave(last []byte, in io.Reader, unframed bool) {
	l.mu.Lock()
	daemon, ended := l.daemon, l.leaving
	l.leaving = true
	l.mu.Unlock()
	switch {
	case daemon != nil:
		_, _ = daemon.Write(last)
		if unframed {
			pump(daemon, in)
		}
		daemon.finish()
	case !ended:
		close(l.done)
	}
}

// reconnect replaces a lost daemon. Only send calls it.
func (l *link) reconnect() {
	l.mu.Lock()
	needed := l.daemon == nil && !l.leaving && time.Now().After(l.retryAt)
	l.mu.Unlock()
	if !needed {
		return
	}
	daemon, err := l.connect()
	l.mu.Lock()
	if err != nil {
		l.retryAt = time.Now().Add(retryGap)
		l.mu.Unlock()
		fmt.Fprintln(os.Stderr, "snek-shim:", err)
		return
	}
	l.daemon = &daemon
	replay := l.journal.replay()
	l.mu.Unlock()
	go l.receive(daemon)
	_, _ = daemon.Write(replay)
}

// receive passes one daemon's messages on until it closes the connection.
func (l *link) receive(daemon socket) {
	in := bufio.NewReader(daemon)
	for {
		m, err := readMessage(in)
		if errors.Is(err, frame.ErrHeader) {
			l.write(m.raw)
			pump(os.Stdout, in)
		}
		if err != nil {
			break
		}
		rest, _ := io.ReadAll(io.LimitReader(in, m.unread))
		l.mu.Lock()
		private := l.journal.absorb(m)
		if m.Method == "" && !private {
			delete(l.awaited, string(m.ID))
		}
		l.mu.Unlock()
		if !private {
			l.write(append(m.raw, rest...))
		}
	}
	l.lose(daemon)
}

// lose fails the requests that a daemon left unanswered, and ends a link that cannot be resumed.
func (l *link) lose(daemon socket) {
	l.mu.Lock()
	unanswered := l.awaited
	l.daemon, l.awaited = nil, map[string]bool{}
	l.leaving = l.leaving || l.journal.initialize.raw == nil
	leaving := l.leaving
	l.mu.Unlock()
	for id := range unanswered {
		l.refuse(id)
	}
	if leaving {
		close(l.done)
		return
	}
	_ = daemon.Close()
}

// refuse answers a request as cancelled, which editors take without a message to the user.
func (l *link) refuse(id string) {
	l.write(encode(`"id":%s,"error":{"code":-32800,"message":"snek's daemon stopped; it restarts by itself"}`, id))
}

func (l *link) write(raw []byte) {
	l.output.Lock()
	defer l.output.Unlock()
	_, _ = os.Stdout.Write(raw) // An editor that has gone ends the shim with SIGPIPE.
}
