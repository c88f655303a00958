package lsp

import (
	"strings"

	"snek/server/internal/editor"
	"snek/server/internal/text"
)

// A fileState is what the protocol alone needs to know of an open document. Its text is in the editor's snapshot.
type fileState struct {
	crlf bool
	// status is what the editor was last told, or nil.
	status *fileStatus
}

// incoming turns LSP's three line ends into LF. It notes which the document
// uses if s is the document's first text with a line end.
func (f *fileState) incoming(s string, first bool) string {
	if at := strings.IndexByte(s, '\n'); at >= 0 && first {
		f.crlf = at > 0 && s[at-1] == '\r'
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
}

// A document is an open document at one moment, with the editor's line ends. It is the zero one if none is open.
type document struct {
	text.File
	crlf   bool
	isOpen bool
	// usable is set when it may get suggestions.
	usable bool
}

func (c *client) document(uri string) document {
	doc := c.editor.Snapshot().Document(uri)
	if doc == nil {
		return document{}
	}
	return document{File: doc.File, crlf: c.files[uri].crlf, isOpen: true, usable: doc.Usable()}
}

// outgoing gives text the document's own line ends.
func (d document) outgoing(s string) string {
	if d.crlf {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

type documentID struct {
	URI string `json:"uri"`
	// Version is nil when the editor did not give one.
	Version *int `json:"version,omitempty"`
}

type documentItem struct {
	URI      string `json:"uri"`
	Language string `json:"languageId"`
	Version  int    `json:"version"`
	Text     string `json:"text"`
}

type didOpenParams struct {
	TextDocument documentItem `json:"textDocument"`
}

func (c *client) didOpen(params didOpenParams) (any, error) {
	opened := params.TextDocument
	if opened.URI == "" {
		return nil, InvalidParams("params.textDocument.uri is missing")
	}
	state := new(fileState)
	c.files[opened.URI] = state
	c.editor.Open(text.File{URI: opened.URI, Language: opened.Language, Version: opened.Version, Doc: text.New(state.incoming(opened.Text, true))})
	c.followVerdicts()
	c.enterHinted(c.document(opened.URI))
	return nil, nil
}

func (c *client) didClose(params struct {
	TextDocument documentID `json:"textDocument"`
},
) {
	c.close(params.TextDocument.URI)
}

func (c *client) close(uri string) {
	c.editor.Close(uri)
	delete(c.files, uri)
}

// didRenameFiles forgets the edits made under the old names, since the new ones may be excluded.
func (c *client) didRenameFiles(params struct {
	Files []struct {
		OldURI string `json:"oldUri"`
	} `json:"files"`
},
) {
	for _, file := range params.Files {
		c.editor.Forget(file.OldURI)
	}
}

// documentText gives a document as didOpen would, for the shim to open in another daemon.
func (c *client) documentText(params documentID) (any, error) {
	doc := c.document(params.URI)
	if !doc.isOpen {
		return nil, InvalidParams("the document is not open")
	}
	return documentItem{URI: doc.URI, Language: doc.Language, Version: doc.Version, Text: doc.outgoing(doc.Doc.String())}, nil
}

// A fileStatus is the gate's verdict, as snek/fileStatus gives it. At most one reason is set.
type fileStatus struct {
	URI string `json:"uri"`
	// Excluded says why the file gets no suggestions, and Withheld why it gets only the built-in ones.
	Excluded string `json:"excluded"`
	Withheld string `json:"withheld,omitempty"`
}

func statusOf(doc *editor.Document) fileStatus {
	if doc.Usable() {
		return fileStatus{URI: doc.URI, Withheld: doc.Verdict.Excluded}
	}
	return fileStatus{URI: doc.URI, Excluded: doc.Verdict.Excluded}
}

func (c *client) verdictsChanged() {
	c.conn.mu.Lock()
	defer c.conn.mu.Unlock()
	c.followVerdicts()
}

// followVerdicts tells the editor each verdict that has changed, and withdraws what was suggested in a file that is now excluded.
func (c *client) followVerdicts() {
	snapshot := c.editor.Snapshot()
	for doc := range snapshot.Documents() {
		state, status := c.files[doc.URI], statusOf(doc)
		if snapshot.Judging(doc) || state.status != nil && *state.status == status {
			continue
		}
		if state.status != nil && doc.Verdict.Excluded != "" {
			c.delivery.abandon() // A request under way may hold the file's text.
		}
		if state.status = &status; !doc.Usable() {
			c.delivery.exclude(doc.URI)
		}
		if c.capabilities.Experimental.Push {
			c.conn.Notify("snek/fileStatus", status)
		}
	}
}
