package lsp

import (
	"net/url"
	"path"
	"strings"

	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

// A document is the daemon's copy of an editor's buffer, with LF line ends.
type document struct {
	text.File
	crlf bool
	// verdict says whether the text may go any further than this copy.
	verdict privacy.Verdict
}

func (d *document) usable() bool { return d != nil && d.verdict.Excluded == "" }

// outgoing gives text the document's own line ends.
func (d *document) outgoing(s string) string {
	if d.crlf {
		return strings.ReplaceAll(s, "\n", "\r\n")
	}
	return s
}

// incoming turns LSP's three line ends into LF, and notes which the document uses.
func (d *document) incoming(s string, whole bool) string {
	if first := strings.IndexByte(s, '\n'); first >= 0 && (whole || d.Doc.Lines() == 1) {
		d.crlf = first > 0 && s[first-1] == '\r'
	}
	return strings.ReplaceAll(strings.ReplaceAll(s, "\r\n", "\n"), "\r", "\n")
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

func (e *editor) didOpen(params didOpenParams) (any, error) {
	opened := params.TextDocument
	if opened.URI == "" {
		return nil, InvalidParams("params.textDocument.uri is missing")
	}
	e.drop(opened.URI)
	doc := &document{File: text.File{URI: opened.URI, Language: opened.Language, Version: opened.Version}}
	doc.Doc = text.New(doc.incoming(opened.Text, true))
	doc.verdict.Excluded = "not yet checked"
	e.documents[doc.URI] = doc
	e.review(doc)
	e.enterHinted(doc)
	return nil, nil
}

// review asks the privacy gate about a document, and tells the providers what follows.
func (e *editor) review(doc *document) {
	verdict := privacy.Verdict{Path: "untitled", Outside: true}
	switch uri, err := url.Parse(doc.URI); {
	case err != nil:
		verdict.Excluded = "its URI is malformed"
	case uri.Scheme == "file" && uri.Path != "":
		verdict = e.conn.workspace.Gate.Check(e.conn.ctx, uri.Path, e.filter)
	case uri.Path != "":
		// A remote or virtual file may still be a secret one.
		if verdict.Path = path.Base(uri.Path); e.filter.Excludes(strings.TrimLeft(uri.Path, "/")) {
			verdict.Excluded = "excluded by name"
		}
	}
	if verdict == doc.verdict {
		return
	}
	if doc.usable() {
		e.advisor.Withhold(doc.URI)
	}
	doc.verdict, doc.Path = verdict, verdict.Path
	if doc.usable() {
		e.advisor.Opened(doc.File, verdict.Outside)
	}
	if e.capabilities.Experimental.Push {
		e.conn.Notify("snek/fileStatus", map[string]string{"uri": doc.URI, "excluded": verdict.Excluded})
	}
}

func (e *editor) didClose(params struct {
	TextDocument documentID `json:"textDocument"`
},
) {
	e.drop(params.TextDocument.URI)
}

func (e *editor) drop(uri string) {
	if e.documents[uri].usable() {
		e.advisor.Closed(uri)
	}
	delete(e.documents, uri)
}

// snapshot gives a document as didOpen would, for the shim to open in another daemon.
func (e *editor) snapshot(params documentID) (any, error) {
	doc := e.documents[params.URI]
	if doc == nil {
		return nil, InvalidParams("the document is not open")
	}
	return documentItem{URI: doc.URI, Language: doc.Language, Version: doc.Version, Text: doc.outgoing(doc.Doc.String())}, nil
}
