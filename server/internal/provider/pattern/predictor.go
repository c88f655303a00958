// Package pattern predicts the next edit with no model, by repeating the user's last ones.
package pattern

import (
	"context"
	"net/url"
	"path/filepath"
	"slices"

	"snek/server/internal/index"
	"snek/server/internal/provider"
	"snek/server/internal/text"
)

// A Predictor serves one editor.
type Predictor struct {
	index *index.Index
	root  string
}

// New returns a predictor for the workspace at root, an absolute path.
func New(ix *index.Index, root string) *Predictor { return &Predictor{index: ix, root: root} }

// Feedback implements provider.Listener.
func (p *Predictor) Feedback(provider.Prediction, provider.Outcome) {}

// Predict implements provider.Provider.
func (p *Predictor) Predict(_ context.Context, req provider.Request, _ func(provider.Prediction)) (provider.Prediction, error) {
	entries := req.History.Entries()
	if len(entries) == 0 {
		return provider.Prediction{}, nil
	}
	last := entries[len(entries)-1]
	was, now := pageAround(last.Before, last.Edit.Start), pageAround(last.After, last.Edit.Start)
	at := wordStart(now.text, last.Edit.Start-now.base)
	old, name := was.text[at:wordEnd(was.text, at)], now.text[at:wordEnd(now.text, at)]
	if !isName(old) || !isName(name) || old == name {
		return provider.Prediction{}, nil
	}
	origin := now.bind(at, old, name)
	files := slices.Concat([]text.File{req.File}, req.Open)
	for place := range p.index.Snapshot().Places(old) {
		if len(files) < 64 && !slices.ContainsFunc(files, func(f text.File) bool { return f.Path == place.Path }) {
			uri := url.URL{Scheme: "file", Path: filepath.Join(p.root, place.Path)}
			files = append(files, text.File{URI: uri.String(), Path: place.Path, Language: text.LanguageOf(place.Path), Doc: text.New(place.Text)})
		}
	}
	for i, file := range files {
		if i > 0 && req.ThisFileOnly {
			break
		}
		pg, from := &page{file: file, text: file.Doc.String()}, 0
		if i == 0 {
			from = pg.lineStart(req.Cursor)
		}
		for _, start := range []int{from, 0} {
			var edits []text.Edit
			for at := indexWord(pg.text, old, start); at >= 0; at = indexWord(pg.text, old, at+len(old)) {
				if len(edits) > 0 && at > pg.lineEnd(edits[0].Start) {
					break
				}
				b := pg.bind(at, old, name)
				same := origin.role != local && b.role != local || b.role == argument && b.owner == origin.owner ||
					b.role == local && origin.role == local && file.URI == last.After.URI && b.start == origin.start+now.base
				if same && pg.register(at) == inCode {
					edits = append(edits, text.Edit{Start: at, End: at + len(old), Text: name})
				}
			}
			if len(edits) > 0 {
				return provider.Prediction{File: file, Edits: edits, Confidence: 0.9}, nil
			}
		}
	}
	return provider.Prediction{}, nil
}
