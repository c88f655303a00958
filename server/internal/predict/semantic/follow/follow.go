// Package follow leads from a changed function heading or type to the places that the change broke.
package follow

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// recentEdits is how many entries of the history are searched for changed definitions.
	recentEdits = 4
	maxChanges  = 3
	lifetime    = 10 * time.Minute
	// maxJumps is how often a place is pointed to before the user is taken to have refused it.
	maxJumps   = 3
	maxFiles   = 20
	confidence = 0.95
)

// A Follower follows one editor's changed definitions. Its methods are safe for concurrent use.
type Follower struct {
	editor *journal.Editor

	// mu guards the fields below, and those of each change.
	mu sync.Mutex
	// changes has the latest first.
	changes []*change
	// seen is the time of the last edit that was looked at.
	seen time.Time
	// heldBack is set while a jump waits for the user to leave the definition.
	heldBack bool
}

// A change is a definition that the user has edited.
type change struct {
	was definition
	// path is its file's absolute path, and line is where it was last seen.
	path string
	line int
	// began is the journal's moment before the first edit, and edited is the time of the last.
	began  int
	edited time.Time
	// references is nil until they are needed.
	references *langserver.Future[[]journal.Mark]
	// jumps counts, for each place, the texts in which it was pointed to.
	jumps     map[journal.ProblemID]int
	jumpedIn  text.Doc
	dismissed bool
}

// New returns a follower that knows of no change.
func New(editor *journal.Editor) *Follower { return &Follower{editor: editor} }

// note finds the changed definitions among the user's latest edits.
func (f *Follower) note(req predict.Request, now journal.Texts) {
	entries := req.History.Entries()
	for _, entry := range entries[max(0, len(entries)-recentEdits):] {
		if entry.Accepted || !entry.At.After(f.seen) {
			continue
		}
		f.seen = entry.At
		d, found := changedBy(entry.After, entry.Edit.Start)
		if !found {
			continue
		}
		path, line := langserver.PathOf(entry.After.URI), entry.After.Doc.LineAt(d.Base+d.nameAt)
		c := &change{path: path, jumps: map[journal.ProblemID]int{}}
		if at := slices.IndexFunc(f.changes, func(c *change) bool { return c.path == path && c.was.name == d.name && c.line == line }); at >= 0 {
			c = f.changes[at]
			f.changes = slices.Delete(f.changes, at, at+1)
		} else if c.was, found = definitionOn(entry.Before, line); !found || c.was.name != d.name {
			continue
		} else if c.began, found = now.MomentOf(entry.Before.Doc); !found {
			continue
		}
		c.line, c.edited, c.dismissed = line, entry.At, false
		f.changes = slices.Insert(f.changes[:min(len(f.changes), maxChanges-1)], 0, c)
	}
	f.changes = slices.DeleteFunc(f.changes, func(c *change) bool { return time.Since(c.edited) > lifetime })
}

// A current is a change as it stands in one view.
type current struct {
	*change
	view journal.Texts
	file text.File
	now  definition
}

// current returns the definitions that differ from what they were.
func (f *Follower) current(req predict.Request) (changed []current) {
	now := f.editor.Now()
	if f.note(req, now); len(f.changes) == 0 {
		return nil
	}
	view := now.With(req.File)
	for _, c := range f.changes {
		file, _ := view.File(c.path)
		c.dismissed = c.dismissed && !req.Manual
		if d, found := named(file, c.was.name, c.line); found && d.heading() != c.was.heading() && !c.dismissed {
			c.line = file.Doc.LineAt(d.Base + d.nameAt)
			changed = append(changed, current{c, view, file, d})
		}
	}
	return changed
}

// A breakage is a problem that a change caused, with its file.
type breakage struct {
	journal.Problem
	file text.File
}

// broken returns the new errors that have to do with a change: its own file's first, then the request's, and within each from the top.
func (f *Follower) broken(req predict.Request, c current) (found []breakage) {
	names := []string{c.now.name}
	var lost []string
	if c.now.isType {
		was, now := c.was.fields(), c.now.fields()
		lost = slices.DeleteFunc(slices.Clone(was), func(field string) bool { return slices.Contains(now, field) })
		names = append(names, slices.DeleteFunc(slices.Concat(was, now), func(field string) bool {
			return slices.Contains(was, field) && slices.Contains(now, field) && lineOf(c.was, field) == lineOf(c.now, field)
		})...)
	}
	paths := f.editor.Diagnostics.Since(c.began)
	own := langserver.PathOf(req.File.URI)
	rank := func(path string) int { return slices.Index([]string{own, c.path}, path) }
	slices.SortStableFunc(paths, func(a, b string) int { return cmp.Compare(rank(b), rank(a)) })
	for _, path := range paths[:min(len(paths), maxFiles)] {
		file, readable := c.view.File(path)
		if !readable || req.ThisFileOnly && path != own {
			continue
		}
		for _, p := range f.editor.Diagnostics.In(c.view, file) {
			mentions := slices.ContainsFunc(names, func(name string) bool { return syntax.IndexWord(p.Line+" "+p.Message, name, 0) >= 0 })
			at := p.Start - c.now.Base
			within := path == c.path && c.now.LineStart(c.now.nameAt) <= at && at <= c.now.body.end
			inHeading := within && (at < c.now.body.start || c.now.isType)
			// A slow server may still complain of a field that is no longer written there.
			stale := slices.ContainsFunc(lost, func(field string) bool {
				return syntax.IndexWord(p.Message, field, 0) >= 0 && syntax.IndexWord(file.Doc.Slice(p.Start, p.End), field, 0) < 0
			})
			if p.IsError && !stale && p.Since > c.began && !inHeading && (mentions || within && c.breaksBody(p)) {
				found = append(found, breakage{p, file})
			}
		}
	}
	// The function is made whole before its callers are.
	slices.SortStableFunc(found, func(a, b breakage) int { return cmp.Compare(c.outside(a), c.outside(b)) })
	return found
}

func (c current) outside(b breakage) int {
	if at := b.Start - c.now.Base; b.Path == c.path && c.now.body.start <= at && at <= c.now.body.end {
		return 0
	}
	return 1
}

// breaksBody reports whether a problem in a function is about what it returns, or about one of its parameters that changed.
func (c current) breaksBody(p journal.Problem) bool {
	now := c.now.texts(c.now.parameters)
	for i, name := range c.was.parameterNames() {
		if name != "" && !slices.Contains(now, c.was.texts(c.was.parameters)[i]) && syntax.IndexWord(p.Line, name, 0) >= 0 {
			return true
		}
	}
	return strings.Contains(p.Line+p.Message, "return")
}

func lineOf(d definition, word string) string {
	return strings.Join(strings.Fields(d.CodeLine(max(syntax.IndexWord(d.Code, word, d.body.start), 0))), " ")
}

// Edit returns the next edit that a changed definition makes evident.
func (f *Follower) Edit(req predict.Request) predict.Prediction {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range f.current(req) {
		offer := func(file text.File, edit text.Edit) predict.Prediction {
			return predict.Prediction{File: file, Edits: []text.Edit{edit}, Confidence: confidence, Token: c.change}
		}
		cursor := -1
		if req.Typing && req.File.URI == c.file.URI {
			cursor = req.Cursor
		}
		if edit, found := storeParameter(c.view, c.file, c.was, c.now, cursor); found && (!req.ThisFileOnly || c.file.URI == req.File.URI) {
			return offer(c.file, edit.Moved(c.now.Base))
		}
		results, changed := resultChangeOf(c.was, c.now)
		if !changed && !c.now.isType {
			continue
		}
		for _, b := range f.broken(req, c) {
			if isBeingTyped(req, b) {
				continue
			}
			if c.now.isType {
				if edit, found := dropField(c.was, c.now, b); found {
					return offer(b.file, edit)
				}
				continue
			}
			source := syntax.Around(b.file, b.Start, b.End)
			if edit, found := results.atCall(source, b.Start-source.Base, c.now.name); found {
				return offer(b.file, edit.Moved(source.Base))
			}
			if c.outside(b) == 0 {
				if edit, found := results.atReturn(c.now, b.Start-c.now.Base); found {
					return offer(b.file, edit.Moved(c.now.Base))
				}
			}
		}
	}
	return predict.Prediction{}
}

// isBeingTyped reports whether the user is writing on a broken line.
func isBeingTyped(req predict.Request, b breakage) bool {
	entries := req.History.Entries()
	return req.Typing && !req.Manual && isAtCursor(req, b) && len(entries) > 0 && !entries[len(entries)-1].Accepted &&
		entries[len(entries)-1].After.Doc.LineAt(entries[len(entries)-1].Edit.Start) == req.File.Doc.LineAt(req.Cursor)
}

func isAtCursor(req predict.Request, b breakage) bool {
	return b.Path == langserver.PathOf(req.File.URI) && b.file.Doc.LineAt(b.Start) == req.File.Doc.LineAt(req.Cursor)
}

// Jump returns the next broken place that the user has not been to, if any.
func (f *Follower) Jump(req predict.Request) *predict.Jump {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range f.current(req) {
		at := req.Cursor - c.now.Base
		inDefinition := req.File.URI == c.file.URI && c.now.LineStart(c.now.nameAt) <= at && (at <= c.now.body.start || c.now.isType && at <= c.now.body.end)
		if f.heldBack = inDefinition && req.Typing && !req.Manual; f.heldBack {
			return nil
		}
		for _, b := range append(f.broken(req, c), f.unreportedCalls(c)...) {
			if isAtCursor(req, b) {
				c.jumps[b.ProblemID] = maxJumps + 1
				continue
			}
			if c.jumpedIn != req.File.Doc && c.jumps[b.ProblemID] <= maxJumps {
				c.jumps[b.ProblemID]++
			}
			if c.jumps[b.ProblemID] <= maxJumps || req.Manual {
				c.jumpedIn = req.File.Doc
				return &predict.Jump{File: b.file, Offset: b.Start, Message: b.Message}
			}
		}
	}
	return nil
}

// HeldBack reports whether a jump may be due once the cursor or the mode changes, and forgets it.
func (f *Follower) HeldBack() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	held := f.heldBack
	f.heldBack = false
	return held
}

// Feedback stops following a change whose edit the user dismissed, and reports whether the prediction was this follower's.
func (f *Follower) Feedback(prediction predict.Prediction, outcome predict.Outcome) bool {
	c, isOwn := prediction.Token.(*change)
	if isOwn && outcome == predict.Rejected {
		f.mu.Lock()
		defer f.mu.Unlock()
		c.dismissed = true
	}
	return isOwn
}
