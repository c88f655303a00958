// Package outgoing makes the one kind of request that a model provider accepts. It
// is built only from documents that the privacy gate has cleared under the current rules.
package outgoing

import (
	"context"
	"errors"
	"iter"
	"slices"

	"snek/server/internal/gather"
	"snek/server/internal/history"
	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

// The reasons why no request is made.
var (
	ErrExcluded     = errors.New("nothing is sent for this file")
	ErrCommitDiff   = errors.New("nothing is sent from the diff under a commit message")
	ErrRulesChanged = errors.New("the exclusions changed while the request was being built")
)

// A Document is an editor's buffer, with the gate's verdict on it.
type Document struct {
	gather.Buffer
	Verdict privacy.Verdict
	// Closed is set on one that is kept only because its edits are in the history.
	Closed bool
}

// Private reports whether the document stays out of other files' prompts, even when it is cleared.
func (d *Document) Private() bool { return d.Verdict.Outside || gather.IsCommitMessage(d.File) }

// A Budget says how much a model's prompt may hold. Its fields are those of gather.Query.
type Budget struct {
	Tokens                int
	ShareTerminal, Steady bool
}

// A Request holds only text that a model may get. The zero Request holds none, and cannot be sent.
type Request struct {
	rules   *privacy.Rules
	content predict.Request
	query   gather.Query
}

// NewRequest passes a request through the gate. Its file must be one of documents, which come
// with the most recently used first. Open files and edits that the rules have not cleared are left out.
func NewRequest(rules *privacy.Rules, documents iter.Seq[*Document], req predict.Request, budget Budget) (Request, error) {
	req.Open, req.Context = nil, predict.Context{}
	query := gather.Query{Tokens: budget.Tokens, ShareTerminal: budget.ShareTerminal, Steady: budget.Steady}
	cleared := map[string]bool{}
	for doc := range documents {
		own := doc.URI == req.File.URI
		if !rules.Clears(doc.URI, doc.Verdict) || !own && doc.Private() || own && doc.Closed {
			continue
		}
		if cleared[doc.URI] = true; own {
			query.Buffer, req.File.Path = doc.Buffer, doc.Path
		} else if !doc.Closed {
			req.Open, query.Others = append(req.Open, doc.File), append(query.Others, doc.Buffer)
		}
	}
	if !cleared[req.File.URI] {
		return Request{}, ErrExcluded
	}
	if doc := req.File.Doc; gather.IsCommitMessage(req.File) && gather.MessageEnd(doc) < doc.Len() {
		req.File.Doc, cleared[req.File.URI] = text.New(doc.Slice(0, gather.MessageEnd(doc))), false
	}
	if req.Cursor > req.File.Doc.Len() {
		return Request{}, ErrCommitDiff
	}
	for _, uri := range URIs(req.History) {
		if !cleared[uri] {
			req.History = req.History.Forget(uri)
		}
	}
	query.File, query.Cursor, query.History = req.File, req.Cursor, req.History
	return Request{rules: rules, content: req, query: query}, nil
}

// URIs lists the files that a history mentions.
func URIs(log history.Log) (uris []string) {
	for _, change := range log.Entries() {
		uris = append(uris, change.After.URI)
	}
	for _, action := range log.Actions() {
		uris = append(uris, action.URI)
	}
	slices.Sort(uris)
	return slices.Compact(uris)
}

// Prepare starts gathering the request's context, and does not wait.
func (r Request) Prepare(g *gather.Gatherer) { g.Prepare(r.query) }

// WithContext returns the request with the context that g gathers for it.
func (r Request) WithContext(ctx context.Context, g *gather.Gatherer) Request {
	r.content.Context = g.Gather(ctx, r.query)
	return r
}

// Explained is WithContext, with an account of each source.
func (r Request) Explained(ctx context.Context, g *gather.Gatherer) (_ Request, parts []gather.Part) {
	r.content.Context, parts = g.Explain(ctx, r.query)
	return r, parts
}

// Content returns the request for a provider, unless the rules that cleared it have been replaced.
func (r Request) Content() (predict.Request, error) {
	if r.rules == nil || !r.rules.Current() {
		return predict.Request{}, ErrRulesChanged
	}
	return r.content, nil
}
