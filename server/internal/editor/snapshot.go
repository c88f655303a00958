package editor

import (
	"iter"
	"slices"

	"snek/server/internal/config"
	"snek/server/internal/gather"
	"snek/server/internal/history"
	"snek/server/internal/outgoing"
	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/session"
)

// A Snapshot is one editor at one moment. It is immutable. A request takes all that it uses
// from one snapshot, so text meant for one endpoint cannot reach another after a change of settings.
type Snapshot struct {
	// documents come with the most recently used first.
	documents []*Document
	history   history.Log
	settings  config.Settings
	session   session.Snapshot
	rules     *privacy.Rules
	providers providerSet
	// gatherers holds one for each kind of suggestion. They cache text, so they are replaced whenever some may have become excluded.
	gatherers [2]*gather.Gatherer
	// rejudged is closed once a later snapshot has other rules or verdicts.
	rejudged chan struct{}
}

// A Document is the daemon's copy of a buffer, with LF line ends. It is immutable.
type Document struct {
	outgoing.Document
	// Pending is set from opening until git has answered, or has taken too long. No predictor knows of the document meanwhile.
	Pending bool
}

// Usable reports whether the document is open and may get suggestions. A nil one may not.
func (d *Document) Usable() bool { return d != nil && !d.Closed && d.Verdict.Usable() }

// observed reports whether the built-in predictors follow the document.
func (d *Document) observed() bool { return d.Usable() && !d.Pending }

// Document returns an open document, excluded or not, or nil.
func (s *Snapshot) Document(uri string) *Document {
	if at := s.find(uri); at >= 0 && !s.documents[at].Closed {
		return s.documents[at]
	}
	return nil
}

// Documents yields the open documents, excluded or not, the most recently used first.
func (s *Snapshot) Documents() iter.Seq[*Document] {
	return func(yield func(*Document) bool) {
		for _, doc := range s.documents {
			if !doc.Closed && !yield(doc) {
				return
			}
		}
	}
}

// History returns the recent edits, also to files that only the built-in predictors may use.
func (s *Snapshot) History() history.Log { return s.history }

// Rules returns the editor's exclusions.
func (s *Snapshot) Rules() *privacy.Rules { return s.rules }

func (s *Snapshot) find(uri string) int {
	return slices.IndexFunc(s.documents, func(doc *Document) bool { return doc.URI == uri })
}

// The methods below are for a snapshot that is not yet published.

func (s *Snapshot) clone() *Snapshot {
	next := *s
	next.documents = slices.Clone(s.documents)
	return &next
}

// change replaces a document by an altered copy, and tells the built-in predictors if it comes into or goes out of use.
func (s *Snapshot) change(at int, alter func(*Document)) {
	old, next := s.documents[at], *s.documents[at]
	alter(&next)
	s.documents[at] = &next
	switch {
	case next.observed() && !old.observed():
		s.providers.observe(func(o predict.Observer) { o.Opened(next.File) })
	case old.observed() && !next.observed():
		s.providers.observe(func(o predict.Observer) { o.Closed(next.URI) })
	}
}

// touch makes a document the most recently used.
func (s *Snapshot) touch(at int) {
	touched := s.documents[at]
	copy(s.documents[1:], s.documents[:at])
	s.documents[0] = touched
}

// dropUnmentioned lets go of the closed documents that the history no longer mentions.
func (s *Snapshot) dropUnmentioned() {
	mentioned := outgoing.URIs(s.history)
	s.documents = slices.DeleteFunc(s.documents, func(doc *Document) bool { return doc.Closed && !slices.Contains(mentioned, doc.URI) })
}
