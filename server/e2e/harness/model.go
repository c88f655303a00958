package harness

import (
	"strings"
	"sync"
	"testing"

	"snek/server/e2e/mockmodel"
)

// Cursor marks the cursor in a test's text.
const Cursor = "‸"

// Model is a mock model server.
type Model struct {
	*mockmodel.Server
	t testing.TB
}

// Model starts a mock, and configures it for the editors and commands that are started from now on.
func (b *Box) Model(handler mockmodel.Handler) *Model {
	model := &Model{mockmodel.Start(handler), b.t}
	b.t.Cleanup(model.Close)
	b.UseModel(model.Server)
	return model
}

// Knows scripts a model with texts such as "total = ‸a + b". Once the part before the mark is
// typed, it answers with what remains of the part after it. Otherwise it answers nothing.
func Knows(texts ...string) mockmodel.Handler {
	return func(request mockmodel.Request) mockmodel.Reply {
		before := request.BeforeCursor()
		for _, text := range texts {
			cue, answer, _ := strings.Cut(text, Cursor)
			for typed := range len(answer) {
				if strings.HasSuffix(before, cue+answer[:typed]) {
					return mockmodel.Reply{Text: answer[typed:]}
				}
			}
		}
		return mockmodel.Reply{}
	}
}

// Held makes a handler keep its non-empty answers back until release is called.
func Held(t testing.TB, handler mockmodel.Handler) (held mockmodel.Handler, release func()) {
	released := make(chan struct{})
	return func(request mockmodel.Request) mockmodel.Reply {
		reply := handler(request)
		if reply.Text != "" {
			select {
			case <-released:
			case <-t.Context().Done():
			}
		}
		return reply
	}, sync.OnceFunc(func() { close(released) })
}

// Count returns the number of requests so far.
func (m *Model) Count() int {
	return m.Counts().Requests
}

// Asked waits for a request whose text before the cursor ends with typed, and returns the first.
func (m *Model) Asked(typed string) (found mockmodel.Request) {
	m.t.Helper()
	Eventually(m.t, "a model request that ends with "+typed, func() bool {
		for _, found = range m.Requests() {
			if strings.HasSuffix(found.BeforeCursor(), typed) {
				return true
			}
		}
		return false
	})
	return found
}

// Saw reports whether any request held text, in its body or headers.
func (m *Model) Saw(text string) bool {
	for _, request := range m.Requests() {
		var all strings.Builder
		_ = request.Header.Write(&all) // A Builder cannot fail.
		if strings.Contains(all.String()+request.Raw+request.Prompt(), text) {
			return true
		}
	}
	return false
}
