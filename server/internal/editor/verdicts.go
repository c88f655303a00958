package editor

import (
	"context"
	"slices"
	"time"

	"snek/server/internal/engine"
	"snek/server/internal/privacy"
)

// gitPatience is how long the built-in predictors wait for git's word on a new document. Models wait until it comes.
const gitPatience = time.Second

func (e *Editor) requestVerdicts() {
	select {
	case e.unjudged <- struct{}{}:
	default:
	}
}

// judgeInBackground keeps git out of the connection's message loop.
func (e *Editor) judgeInBackground() {
	for {
		select {
		case <-e.ctx.Done():
			return
		case <-e.unjudged:
			_ = e.judge() // A panic is logged, and leaves the documents uncleared.
		}
	}
}

// judge gets a verdict for each document that has none under the current rules.
func (e *Editor) judge() (err error) {
	defer e.recoverPanic(&err)
	asked := e.Snapshot()
	var uris []string
	for _, doc := range asked.documents {
		if !asked.rules.Judged(doc.URI, doc.Verdict) {
			uris = append(uris, doc.URI)
		}
	}
	if len(uris) == 0 {
		return nil
	}
	answered := make(chan struct{})
	go e.limitWaiting(answered)
	verdicts := func() []privacy.Verdict {
		defer close(answered)
		return asked.rules.Judge(e.ctx, uris)
	}()
	s := e.update(func(s *Snapshot) {
		for i, uri := range uris {
			if at := s.find(uri); at >= 0 && s.rules == asked.rules {
				e.setVerdict(s, at, verdicts[i])
			}
		}
		s.dropUnmentioned()
	})
	e.events.VerdictsChanged()
	if slices.ContainsFunc(verdicts, func(v privacy.Verdict) bool { return v.Excluded == "" }) {
		for _, entry := range s.providers.models {
			entry.Preload()
		}
	}
	e.prepareContext(s)
	return nil
}

// limitWaiting lets the built-in predictors have the pending documents while git does not answer.
func (e *Editor) limitWaiting(answered <-chan struct{}) {
	defer e.recoverPanic(new(error))
	for {
		select {
		case <-answered:
			return
		case <-time.After(gitPatience):
		}
		e.update(func(s *Snapshot) {
			for at := range s.documents {
				s.change(at, func(doc *Document) { doc.Pending = false })
			}
			s.rejudged = make(chan struct{})
		})
	}
}

// setVerdict forgets the edits of a document that turns out to be excluded.
func (e *Editor) setVerdict(s *Snapshot, at int, verdict privacy.Verdict) {
	old := s.documents[at]
	s.change(at, func(doc *Document) { doc.Verdict, doc.Path, doc.Pending = verdict, verdict.Path, false })
	if !verdict.Usable() || old.Closed && verdict.Excluded != "" {
		s.history = s.history.Forget(old.URI)
	}
	if !old.Pending {
		e.resetGatherers(s)
	}
	s.rejudged = make(chan struct{})
}

// screen applies new rules to the documents at once, as far as that needs no git.
func (e *Editor) screen(s *Snapshot) {
	for at, doc := range s.documents {
		if verdict := s.rules.Screen(doc.URI); !verdict.Usable() {
			e.setVerdict(s, at, verdict)
		}
	}
	s.dropUnmentioned()
	s.rejudged = make(chan struct{})
}

// await returns the first snapshot in which a source may be asked about a document, or may be told that it is excluded.
func (e *Editor) await(ctx context.Context, uri string, source engine.Source) (*Snapshot, error) {
	for {
		s := e.Snapshot()
		if s.settled(uri, source) {
			return s, ctx.Err()
		}
		select {
		case <-s.rejudged:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

// settled waits for every pending document, so that a file opened just before a request is part of it.
func (s *Snapshot) settled(uri string, source engine.Source) bool {
	doc := s.Document(uri)
	switch {
	case doc == nil:
		return true
	case slices.ContainsFunc(s.documents, func(doc *Document) bool { return doc.Pending }):
		return false
	}
	return source == engine.Builtin && doc.Usable() || s.rules.Current() && s.rules.Judged(uri, doc.Verdict)
}

// Judging reports whether an open document still waits for its verdict under the current rules.
func (s *Snapshot) Judging(doc *Document) bool {
	return doc.Usable() && !s.rules.Judged(doc.URI, doc.Verdict)
}
