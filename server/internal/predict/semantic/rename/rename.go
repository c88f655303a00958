// Package rename carries the user's change of a name to the other places of the same symbol, as a language server knows them.
package rename

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"

	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/stage"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	maxSymbols = 8
	// recentEdits is how many entries of the history may follow a rename before it is offered only on request.
	recentEdits  = 3
	maxNameBytes = 200
	confidence   = 0.98
)

// A Tracker follows one editor's renames. Its methods are safe for concurrent use.
type Tracker struct {
	editor *journal.Editor

	// mu guards symbols and their fields.
	mu sync.Mutex
	// symbols has the most recently changed first.
	symbols []*symbol
}

// A symbol is a name that the user has begun to change.
type symbol struct {
	old string
	// origin is the place that the user changed, and edited is its file before that.
	origin journal.Mark
	edited text.File
	// listed is what the servers said before the change, if they were asked.
	listed *listing
	// confirmation is for the new name confirmedFor. Once it has arrived, places holds its result, kept up to date.
	confirmation *langserver.Future[confirmation]
	confirmedFor string
	places       []place
	dismissed    bool
}

// A place is a mention of a symbol. A new name goes between before and after.
type place struct {
	journal.Mark
	before, after string
}

// A confirmation is the servers' verdict on a change of name.
type confirmation struct {
	// isRename is false when the user only chose another symbol, or no server knows.
	isRename bool
	// isTypo is set when a use was changed to what looks like a slip.
	isTypo bool
	places []place
	// exhaustive is set when no other place belongs to the symbol. Otherwise foreign holds those known not to.
	exhaustive bool
	foreign    []journal.Mark
}

// New returns a tracker that knows of no rename.
func New(editor *journal.Editor) *Tracker { return &Tracker{editor: editor} }

// add drops first the symbols whose change did not turn out to be a rename.
func (t *Tracker) add(s *symbol) {
	if len(t.symbols) == maxSymbols {
		drop := maxSymbols - 1
		for i, other := range t.symbols[1:] {
			if len(other.places) == 0 {
				drop = i + 1
			}
		}
		t.symbols = slices.Delete(t.symbols, drop, drop+1)
	}
	t.symbols = slices.Insert(t.symbols, 0, s)
}

// newName returns the name that now stands at the origin, if it is one and differs from the old one.
func (s *symbol) newName(now journal.Texts) string {
	origin, ok := now.Follow(s.origin)
	if !ok || origin.End-origin.Start > maxNameBytes {
		return ""
	}
	s.origin = origin
	name := now.Slice(origin.Path, origin.Start, origin.End)
	if _, whole := now.Find(origin, name); !whole || name == s.old || !syntax.Of(s.edited).IsName(name) {
		return ""
	}
	return name
}

// confirmed returns the verdict on a symbol's new name, and asks for it if need be.
func (t *Tracker) confirmed(s *symbol, name string, now journal.Texts) (confirmation, *langserver.Task) {
	if s.confirmedFor != name {
		s.confirmation.Cancel()
		asked := *s
		s.confirmedFor, s.places, s.dismissed = name, nil, false
		s.confirmation = langserver.Fetch(t.editor.Background, func(ctx context.Context) confirmation { return t.confirm(ctx, asked, name) })
	}
	verdict, pending := s.confirmation.Get()
	if s.places == nil {
		s.places = verdict.places
	}
	if s.places != nil {
		s.places = follow(now, s.places)
	}
	verdict.places = s.places
	return verdict, pending
}

func follow(view journal.Texts, places []place) []place {
	followed := make([]place, 0, len(places))
	for _, p := range places {
		if mark, ok := view.Follow(p.Mark); ok {
			p.Mark = mark
			followed = append(followed, p)
		}
	}
	return followed
}

// left returns the places that still hold the old name in a view.
func (s *symbol) left(view journal.Texts, name string) (left []place) {
	for _, p := range follow(view, s.places) {
		_, done := view.Find(p.Mark, name)
		if mark, found := view.Find(p.Mark, s.old); found && !done {
			p.Mark = mark
			left = append(left, p)
		}
	}
	return left
}

// Next returns the nearest step of the latest rename that has places left, or else the task that may yet find one.
func (t *Tracker) Next(req predict.Request) (predict.Prediction, *langserver.Task) {
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.editor.Now()
	t.adoptUnlisted(req, now)
	for _, s := range t.symbols {
		name := s.newName(now)
		if name == "" || !req.Manual && (!isRecent(req, name) || s.isHalfTyped(req, name)) {
			continue
		}
		verdict, pending := t.confirmed(s, name, now)
		if pending != nil {
			return predict.Prediction{}, pending
		}
		if s.dismissed = s.dismissed && !req.Manual; s.dismissed || !verdict.isRename || verdict.isTypo {
			continue
		}
		view := now.With(req.File)
		if step := s.step(req, view, name); len(step.Edits) > 0 {
			return step, nil
		}
	}
	return predict.Prediction{}, nil
}

func isRecent(req predict.Request, name string) bool {
	entries := req.History.Entries()
	return slices.ContainsFunc(entries[max(0, len(entries)-recentEdits):], func(c text.Change) bool {
		around := c.After.Doc.Slice(c.Edit.Start-len(name)-1, c.Edit.Start+len(c.Edit.Text)+len(name)+1)
		return syntax.IndexWord(around, name, 0) >= 0
	})
}

// isHalfTyped reports whether the user is still at a use that they changed, where any unfinished name looks new,
// or is on the way to the old name.
func (s *symbol) isHalfTyped(req predict.Request, name string) bool {
	atOrigin := req.Typing && langserver.PathOf(req.File.URI) == s.origin.Path && s.origin.Start <= req.Cursor && req.Cursor <= s.origin.End
	return atOrigin && (s.listed != nil && !s.listed.declares || strings.HasPrefix(s.old, name))
}

// step returns the places to change together: the nearest in the request's file, or else the first in another.
func (s *symbol) step(req predict.Request, view journal.Texts, name string) predict.Prediction {
	left := s.left(view, name)
	file, path := req.File, langserver.PathOf(req.File.URI)
	cursor := req.Cursor
	if len(left) > 0 && !slices.ContainsFunc(left, func(p place) bool { return p.Path == path }) && !req.ThisFileOnly {
		path, cursor = left[0].Path, 0
		file, _ = view.File(path)
	}
	edits := editsIn(left, path, name)
	if len(edits) == 0 {
		return predict.Prediction{}
	}
	// The walk goes down the file and then starts from the top, so that it does not go back and forth.
	next := max(slices.IndexFunc(edits, func(e text.Edit) bool { return e.Start >= file.Doc.LineStart(file.Doc.LineAt(cursor)) }), 0)
	line := file.Doc.LineAt(edits[next].Start)
	edits = slices.DeleteFunc(edits, func(e text.Edit) bool { return file.Doc.LineAt(e.Start) != line })
	return predict.Prediction{File: file, Edits: edits, Confidence: confidence, Remaining: len(left), Token: s}
}

func editsIn(places []place, path, name string) (edits []text.Edit) {
	for _, p := range places {
		if p.Path == path {
			edits = append(edits, text.Edit{Start: p.Start, End: p.End, Text: p.before + name + p.after})
		}
	}
	slices.SortFunc(edits, func(a, b text.Edit) int { return cmp.Compare(a.Start, b.Start) })
	return slices.Compact(edits)
}

// Remaining returns, file by file, all the edits that are left of the rename that a prediction is a step of.
func (t *Tracker) Remaining(step predict.Prediction) (files []predict.Prediction) {
	s, isStep := step.Token.(*symbol)
	if !isStep {
		return nil
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.editor.Now()
	if s.newName(now) != s.confirmedFor {
		return nil
	}
	left := s.left(now, s.confirmedFor)
	for i, p := range left {
		if i > 0 && left[i-1].Path == p.Path {
			continue
		}
		if file, ok := now.File(p.Path); ok {
			files = append(files, predict.Prediction{File: file, Edits: editsIn(left, p.Path, s.confirmedFor)})
		}
	}
	return files
}

// Feedback ends the unasked offers of a rename that the user dismissed, and reports whether the prediction was this tracker's.
func (t *Tracker) Feedback(step predict.Prediction, outcome predict.Outcome) bool {
	s, isStep := step.Token.(*symbol)
	if isStep && outcome == predict.Rejected {
		t.mu.Lock()
		defer t.mu.Unlock()
		s.dismissed = true
	}
	return isStep
}

// Overrules reports whether another predictor's answer repeats a rename of which the servers know better.
func (t *Tracker) Overrules(other predict.Prediction) bool {
	if _, own := other.Token.(*symbol); own || len(other.Edits) == 0 {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.editor.Now()
	for _, s := range t.symbols {
		if s.confirmation == nil || s.newName(now) != s.confirmedFor {
			continue
		}
		verdict, _ := t.confirmed(s, s.confirmedFor, now)
		if !verdict.isRename {
			continue
		}
		for _, edit := range stage.Refine(other.File.Doc, other.Edits) {
			old, updated, start := wordsOf(other.File.Doc, edit)
			old, updated = folded(old), folded(updated)
			putsName := strings.Count(updated, folded(s.confirmedFor)) > strings.Count(old, folded(s.confirmedFor))
			if (strings.ReplaceAll(old, folded(s.old), folded(s.confirmedFor)) == updated || old == folded(s.old) && putsName) &&
				(verdict.exhaustive || s.decided(now.With(other.File), verdict, other.File, start)) {
				return true
			}
		}
	}
	return false
}

// decided reports whether the servers have said if a place belongs to the symbol.
func (s *symbol) decided(view journal.Texts, verdict confirmation, file text.File, offset int) bool {
	marks := slices.Clone(verdict.foreign)
	for _, p := range s.places {
		marks = append(marks, p.Mark)
	}
	return slices.ContainsFunc(marks, func(m journal.Mark) bool {
		m, ok := view.Follow(m)
		return ok && m.Holds(view.Mark(file, offset, offset+1))
	})
}

// folded makes the spellings of a name in different cases equal.
func folded(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// wordsOf widens an edit to whole words, and returns them before and after it, with their offset.
func wordsOf(doc text.Doc, edit text.Edit) (old, updated string, start int) {
	before, after := doc.Slice(edit.Start-maxNameBytes, edit.Start), doc.Slice(edit.End, edit.End+maxNameBytes)
	before, after = before[syntax.WordStart(before, len(before)):], after[:syntax.WordEnd(after, 0)]
	return before + doc.Slice(edit.Start, edit.End) + after, before + edit.Text + after, edit.Start - len(before)
}
