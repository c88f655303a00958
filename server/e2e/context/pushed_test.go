package context_test

import (
	"encoding/json"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
)

type object = lspclient.Object

// A pushed client speaks the protocol as snek's own plugins do.
type pushed struct {
	*harness.Client
	t *testing.T
}

func connectPushed(t *testing.T, box *harness.Box) pushed {
	p := pushed{box.Dial(), t}
	harness.Check(t, p.Call("initialize", object{
		"rootUri": lspclient.FileURI(box.Workspace), "capabilities": object{"experimental": object{"snekPush": true}},
		"initializationOptions": object{"completion": object{"debounce_ms": 0}},
	}, new(object)))
	p.tell("initialized", object{})
	return p
}

func (p pushed) tell(method string, params any) {
	p.t.Helper()
	harness.Check(p.t, p.Notify(method, params))
}

// settle returns once the daemon has finished all that it was told before.
func (p pushed) settle() {
	p.t.Helper()
	harness.Becomes(p.t, "pending work", 0, func() int {
		var status struct{ Pending int }
		harness.Check(p.t, p.Call("snek/status", object{}, &status))
		return status.Pending
	})
}

func (p pushed) trigger(doc *harness.Document) {
	p.tell("snek/trigger", object{"kind": "ghost", "view": object{"uri": doc.URI, "position": doc.Cursor, "typing": true, "ghost": true, "edits": true}})
}

type notice struct {
	ID                      int
	URI, Excluded, Withheld string
	Edits                   []struct{ Text string }
}

// last returns the latest notification of a method, and for a file if uri is not empty.
func (p pushed) last(method, uri string) (found notice, ok bool) {
	for _, message := range p.Received() {
		var n notice
		if message.Method == method && json.Unmarshal(message.Params, &n) == nil && (uri == "" || n.URI == uri) {
			found, ok = n, true
		}
	}
	return found, ok
}

func (p pushed) suggestion() notice {
	found, _ := p.last("snek/suggestion", "")
	return found
}

// awaitCleared waits until the daemon says that models may have a document, or that they may not.
func (p pushed) awaitCleared(doc *harness.Document, want bool) {
	p.t.Helper()
	harness.Eventually(p.t, "the verdict on "+doc.URI, func() bool {
		status, ok := p.last("snek/fileStatus", doc.URI)
		return ok && (status.Excluded+status.Withheld == "") == want
	})
}

func (p pushed) count(method string) (n int) {
	for _, message := range p.Received() {
		if message.Method == method {
			n++
		}
	}
	return n
}
