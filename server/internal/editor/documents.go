package editor

import (
	"slices"
	"time"

	"snek/server/internal/gather"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

// Open adds a document, in place of any with its URI. The gate judges it in the background; its Path is set here.
func (e *Editor) Open(file text.File) {
	e.Close(file.URI)
	e.update(func(s *Snapshot) {
		doc := &Document{Pending: true}
		doc.File, doc.Verdict = file, s.rules.Screen(file.URI)
		if doc.Path = doc.Verdict.Path; !doc.Usable() {
			doc.Pending, s.history = false, s.history.Forget(file.URI)
		}
		s.documents = slices.Insert(slices.DeleteFunc(s.documents, func(d *Document) bool { return d.URI == file.URI }), 0, doc)
		e.forgetFormerNames(s)
	})
	e.requestVerdicts()
}

// Close removes a document. A workspace file's edits stay in the history.
func (e *Editor) Close(uri string) {
	if e.Snapshot().Document(uri) == nil {
		return
	}
	e.update(func(s *Snapshot) {
		at := s.find(uri)
		if at < 0 {
			return
		}
		if s.documents[at].Private() {
			s.history = s.history.Forget(uri)
		}
		s.change(at, func(doc *Document) { doc.Closed, doc.Pending, doc.Diagnostics, doc.Scope = true, false, nil, nil })
		e.forgetFormerNames(s)
		e.resetGatherers(s)
		s.rejudged = make(chan struct{})
	})
}

// Forget drops a file's edits from the history, and all that was gathered for prompts.
func (e *Editor) Forget(uri string) {
	e.update(func(s *Snapshot) {
		s.history = s.history.Forget(uri)
		s.dropUnmentioned()
		e.resetGatherers(s)
	})
}

// forgetFormerNames drops the edits of a closed document whose text is that of an open one. That
// is how a rename or a save-as looks where the editor does not report it, and under its new name the text may be excluded.
func (e *Editor) forgetFormerNames(s *Snapshot) {
	for _, closed := range s.documents {
		if closed.Closed && slices.ContainsFunc(s.documents, func(doc *Document) bool {
			return !doc.Closed && doc.Doc.Len() == closed.Doc.Len() && doc.Doc.String() == closed.Doc.String()
		}) {
			s.history = s.history.Forget(closed.URI)
			e.resetGatherers(s)
		}
	}
	s.dropUnmentioned()
}

// Change records an edit to an open document. An excluded one's goes no further than its text.
func (e *Editor) Change(change text.Change) {
	e.updateDocument(change.After.URI, func(s *Snapshot, at int) {
		s.change(at, func(doc *Document) {
			change.Before.Path, change.After.Path = doc.Path, doc.Path
			doc.File, doc.Cursor = change.After, change.Edit.Start+len(change.Edit.Text)
		})
		if s.documents[at].Usable() {
			s.history = s.history.Record(change)
		}
		if s.documents[at].observed() {
			s.providers.observe(func(o predict.Observer) { o.Changed(change) })
		}
		s.touch(at)
	})
}

// SetVersion takes the editor's number for a document's text.
func (e *Editor) SetVersion(uri string, version int) {
	e.updateDocument(uri, func(s *Snapshot, at int) { s.change(at, func(doc *Document) { doc.Version = version }) })
}

// SetIndent takes the editor's indentation setting for an open document.
func (e *Editor) SetIndent(uri string, setting text.IndentSetting) {
	if doc := e.Snapshot().Document(uri); doc != nil && doc.Indent != setting {
		e.updateDocument(uri, func(s *Snapshot, at int) { s.change(at, func(doc *Document) { doc.Indent = setting }) })
	}
}

// Move records where the cursor is.
func (e *Editor) Move(uri string, cursor int) {
	e.prepareContext(e.updateDocument(uri, func(s *Snapshot, at int) {
		if s.documents[at].Usable() {
			s.change(at, func(doc *Document) { doc.Cursor = cursor })
			s.history = s.history.Move(s.documents[at].File, cursor, time.Now())
			s.touch(at)
		}
	}))
}

// SetDiagnostics takes what the editor's other servers say about an open document.
func (e *Editor) SetDiagnostics(uri string, diagnostics *gather.Diagnostics) {
	e.annotate(uri, func(doc *Document) { doc.Diagnostics = diagnostics })
}

// SetScope takes the syntax around the cursor in an open document.
func (e *Editor) SetScope(uri string, scope *gather.Scope) {
	e.annotate(uri, func(doc *Document) { doc.Scope = scope })
}

// annotate passes over a commit message, whose notes may quote the diff under it.
func (e *Editor) annotate(uri string, set func(*Document)) {
	e.prepareContext(e.updateDocument(uri, func(s *Snapshot, at int) {
		if !gather.IsCommitMessage(s.documents[at].File) {
			s.change(at, set)
		}
	}))
}

// updateDocument is update for an open document. It changes nothing if there is none.
func (e *Editor) updateDocument(uri string, change func(s *Snapshot, at int)) *Snapshot {
	return e.update(func(s *Snapshot) {
		if at := s.find(uri); at >= 0 && !s.documents[at].Closed {
			change(s, at)
		}
	})
}
