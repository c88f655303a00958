package main

import (
	"encoding/json"
	"fmt"
	"slices"
)

// A document's changes are folded into its text once they take this many bytes.
const checkpointBytes = 256 << 10

// A journal holds the messages that bring a new daemon to where the last one was.
type journal struct {
	initialize               message
	initialized, configuring []byte
	documents                map[string]*transcript
	// own holds the shim's unanswered requests by id, with the document whose text each asks for.
	own    map[string]*transcript
	serial int
}

// A transcript is a document's didOpen and the changes since.
type transcript struct {
	opening, changes []byte
	// asked is how much of changes the awaited text will include, or 0 when none is awaited.
	asked int
}

func newJournal() journal {
	return journal{documents: map[string]*transcript{}, own: map[string]*transcript{}}
}

// record notes a message from the editor, and may return a request to send after it.
func (j *journal) record(m message) []byte {
	uri := m.Params.TextDocument.URI
	switch m.Method {
	case "initialize":
		if j.initialize.raw == nil && m.isRequest() {
			j.initialize = m
		}
	case "initialized":
		j.initialized = m.raw
	case "workspace/didChangeConfiguration":
		j.configuring = m.raw
	case "textDocument/didOpen":
		j.documents[uri] = &transcript{opening: m.raw}
	case "textDocument/didClose":
		delete(j.documents, uri)
	case "textDocument/didChange":
		if doc := j.documents[uri]; doc != nil {
			doc.changes = append(doc.changes, m.raw...)
			return j.askIfLong(uri, doc)
		}
	}
	return nil
}

func (j *journal) askIfLong(uri string, doc *transcript) []byte {
	if doc.asked > 0 || len(doc.changes) < max(checkpointBytes, len(doc.opening)) {
		return nil
	}
	j.serial++
	id := fmt.Sprintf(`"snek-shim:%d"`, j.serial)
	doc.asked = len(doc.changes)
	j.own[id] = doc
	quoted, _ := json.Marshal(uri)
	return encode(`"id":%s,"method":"snek/document","params":{"uri":%s}`, id, quoted)
}

// absorb takes the answer to a request of the journal's own, and reports whether m was one.
func (j *journal) absorb(m message) bool {
	doc, ours := j.own[string(m.ID)]
	if !ours || m.Method != "" {
		return false
	}
	delete(j.own, string(m.ID))
	if doc != nil {
		doc.opening, doc.changes, doc.asked = nil, slices.Clone(doc.changes[doc.asked:]), 0
		if m.Result != nil {
			doc.opening = encode(`"method":"textDocument/didOpen","params":{"textDocument":%s}`, m.Result)
		}
	}
	return true
}

// replay returns what a new daemon must read first. Its answer to initialize will be absorbed.
func (j *journal) replay() []byte {
	j.own = map[string]*transcript{string(j.initialize.ID): nil}
	all := slices.Concat(j.initialize.raw, j.initialized, j.configuring)
	for _, doc := range j.documents {
		all, doc.asked = append(append(all, doc.opening...), doc.changes...), 0
	}
	return all
}
