package lsp

import (
	"net/url"
	"path"
	"strings"

	"snek/server/internal/engine"
	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

const (
	// maxDocument is the largest text that gets suggestions.
	maxDocument = 16 << 20
	// A change to at most maxSplitBytes is recorded hunk by hunk, if it has at most maxSplitHunks.
	maxSplitBytes = 256 << 10
	maxSplitHunks = 16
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

type didOpenParams struct {
	TextDocument struct {
		URI      string `json:"uri"`
		Language string `json:"languageId"`
		Version  int    `json:"version"`
		Text     string `json:"text"`
	} `json:"textDocument"`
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

type didChangeParams struct {
	TextDocument documentID `json:"textDocument"`
	Changes      []struct {
		// Range is nil when Text is the whole document.
		Range *Range `json:"range"`
		Text  string `json:"text"`
	} `json:"contentChanges"`
	// View is where the changes left the user, from an editor that says so.
	View *viewParams `json:"view"`
}

func (e *editor) didChange(params didChangeParams) (any, error) {
	doc := e.documents[params.TextDocument.URI]
	if doc == nil {
		return nil, InvalidParams("the document is not open")
	}
	if params.TextDocument.Version != nil {
		doc.Version = *params.TextDocument.Version
	}
	before := doc.Doc
	for _, change := range params.Changes {
		edit := text.Edit{End: doc.Doc.Len(), Text: doc.incoming(change.Text, change.Range == nil)}
		if change.Range != nil {
			start, end := e.encoding.offset(doc.Doc, change.Range.Start), e.encoding.offset(doc.Doc, change.Range.End)
			edit.Start, edit.End = min(start, end), max(start, end)
		}
		if doc.Doc.Len()+edit.Growth() > maxDocument {
			e.drop(doc.URI)
			e.warn("no suggestions in " + doc.Path + ": it is over the size limit of 16 MiB")
			return nil, nil
		}
		for _, part := range split(doc.Doc, edit.Minimal(doc.Doc)) {
			e.apply(doc, part)
		}
	}
	e.accepting = false
	if params.View != nil && doc.Doc != before {
		e.push.Handle(engine.Event{Kind: engine.Edited, View: e.view(*params.View)})
	} else if params.View != nil {
		e.didMove(*params.View)
	}
	return nil, nil
}

// split cuts an edit into its separate places, each to be applied after the one before.
func split(doc text.Doc, edit text.Edit) []text.Edit {
	if edit.IsEmpty() {
		return nil
	}
	if doc.LineAt(edit.End)-doc.LineAt(edit.Start) < 2 || edit.End-edit.Start+len(edit.Text) > maxSplitBytes {
		return []text.Edit{edit}
	}
	hunks := edit.Hunks(doc)
	if len(hunks) < 2 || len(hunks) > maxSplitHunks {
		return []text.Edit{edit}
	}
	growth := 0
	for i, hunk := range hunks {
		hunks[i] = hunk.Minimal(doc).Moved(growth)
		growth += hunk.Growth()
	}
	return hunks
}
