// Package fix offers the edit that mends a diagnostic: a missing import, a misspelt name, or a server's preferred quick fix.
package fix

import (
	"cmp"
	"context"
	"maps"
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
	// recent is how long after an edit its problems are mended unasked, and a request holds for problems that are reported late.
	recent       = 2 * time.Minute
	requestHolds = 10 * time.Second
	// maxProblems bounds the problems that one search asks about, and maxAttempts those whose result is kept.
	maxProblems = 6
	maxAttempts = 256
	confidence  = 0.95
)

// A Finder finds one editor's fixes. Its methods are safe for concurrent use.
type Finder struct {
	editor *journal.Editor

	// mu guards the fields below.
	mu       sync.Mutex
	attempts map[attemptKey]*attempt
	// requested is the line on which the user last asked for a fix.
	requested   journal.Mark
	requestedAt time.Time
	// heldBack is set while a problem waits for the user to finish its line.
	heldBack bool
	// misspelt holds the names for which a better spelling was found.
	misspelt map[string]bool
}

type attemptKey struct {
	journal.ProblemID
	manual bool
}

// An attempt is the search for one problem's fix, in one text.
type attempt struct {
	doc    text.Doc
	result *langserver.Future[result]

	dismissed bool
}

type result struct {
	edits []text.Edit
	note  string
	// isImport is set for edits away from the problem, after which the user goes on where they were.
	isImport bool
	// isRespelling is set for the nearest name in scope.
	isRespelling bool
	// outdated is set when the text changed before the servers had answered.
	outdated bool
	// unanswered is set when no server could be asked, so that the next text is worth another try.
	unanswered bool
}

// New returns a finder that has asked nothing yet.
func New(editor *journal.Editor) *Finder {
	return &Finder{editor: editor, attempts: map[attemptKey]*attempt{}, misspelt: map[string]bool{}}
}

// AtCursor returns the fix for a problem on the cursor's line, however old, or else the task that may yet find one.
func (f *Finder) AtCursor(req predict.Request) (predict.Prediction, *langserver.Task) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now, doc := f.editor.Now(), req.File.Doc
	if req.Manual {
		line := doc.LineAt(req.Cursor)
		f.requested, f.requestedAt = now.Mark(req.File, doc.LineStart(line), doc.LineEnd(line)), time.Now()
	}
	line := now.Mark(req.File, f.requested.Start, f.requested.End)
	if line != f.requested || time.Since(f.requestedAt) > requestHolds || !now.Holds(req.File) {
		return predict.Prediction{}, nil
	}
	return f.first(req, true, slices.DeleteFunc(f.editor.Diagnostics.In(now, req.File), func(p journal.Problem) bool {
		return p.Start > line.End || p.End < line.Start
	}))
}

// Caused returns the fix for a problem that the user's recent edits caused, or else the task that may yet find one.
func (f *Finder) Caused(req predict.Request) (predict.Prediction, *langserver.Task) {
	f.mu.Lock()
	defer f.mu.Unlock()
	now := f.editor.Now()
	if !now.Holds(req.File) {
		return predict.Prediction{}, nil
	}
	f.heldBack = false
	return f.first(req, false, slices.DeleteFunc(f.editor.Diagnostics.In(now, req.File), func(p journal.Problem) bool {
		if !wasWritten(now, p) && !followsEdit(req, now, p) {
			return true
		}
		unfinished := !req.Manual && isHalfTyped(req, p)
		f.heldBack = f.heldBack || unfinished
		return unfinished
	}))
}

// wasWritten reports whether the user has just written the text that a problem is about.
func wasWritten(now journal.Texts, p journal.Problem) bool {
	for change := range now.Writes(p.Mark) {
		// A formatter or a reload puts back what it removes.
		if !strings.Contains(change.Removed(), now.Slice(p.Path, p.Start, p.End)) {
			return time.Since(change.At) < recent
		}
	}
	return false
}

// followsEdit reports whether a problem was first reported after the user's last edit, which was to its file.
func followsEdit(req predict.Request, now journal.Texts, p journal.Problem) bool {
	entries := req.History.Entries()
	if p.Initial || len(entries) == 0 {
		return false
	}
	last := entries[len(entries)-1]
	began, known := now.MomentOf(last.Before.Doc)
	return known && p.Since > began && last.After.URI == req.File.URI && time.Since(last.At) < recent
}

// isHalfTyped reports whether the user is still writing the problem's statement, or has left it unfinished.
func isHalfTyped(req predict.Request, p journal.Problem) bool {
	doc := req.File.Doc
	line := doc.LineAt(p.Start)
	source := syntax.Around(req.File, p.Start, max(p.End, doc.LineEnd(line)))
	start, end := doc.LineStart(line)-source.Base, doc.LineEnd(line)-source.Base
	if start < 0 || end > len(source.Code) {
		return true
	}
	code := strings.TrimSpace(source.Code[start:end])
	if !req.Typing || doc.LineAt(req.Cursor) != line {
		return strings.HasSuffix(code, ".") && source.Language.Family != "go"
	}
	cursor := req.Cursor - source.Base
	missing := source.Balance(start, end)
	if strings.HasSuffix(code, "{") {
		missing.Missing = ""
	}
	return code == "" || missing.Missing != "" || missing.Closer != "" || strings.TrimSpace(source.Text[cursor:end]) != "" ||
		!strings.ContainsAny(source.Code[max(cursor-1, start):cursor], `)]}{;:"`) && !strings.HasSuffix(source.Code[:cursor], "),")
}

// first returns the fix of the nearest problem that has one.
func (f *Finder) first(req predict.Request, manual bool, problems []journal.Problem) (predict.Prediction, *langserver.Task) {
	distance := func(p journal.Problem) int { return max(p.Start-req.Cursor, req.Cursor-p.End, 0) }
	slices.SortStableFunc(problems, func(a, b journal.Problem) int { return cmp.Compare(distance(a), distance(b)) })
	for _, p := range problems[:min(len(problems), maxProblems)] {
		a := f.attempt(req, p, manual)
		found, pending := a.result.Get()
		if pending != nil {
			return predict.Prediction{}, pending
		}
		// A slip is mended even where it replaced the right name. What was deleted stays deleted.
		undoes := !manual && !found.isRespelling && slices.ContainsFunc(found.edits, func(e text.Edit) bool { return req.History.Undoes(req.File, e) })
		if len(found.edits) > 0 && !undoes && (!a.dismissed || req.Manual) && a.doc == req.File.Doc {
			return predict.Prediction{
				File: req.File, Edits: found.edits, Confidence: confidence, Note: found.note, Stay: found.isImport, Mends: true, Token: a,
			}, nil
		}
	}
	return predict.Prediction{}, nil
}

// attempt starts afresh when the text has changed, unless the problem is known to have no fix that the user wants.
func (f *Finder) attempt(req predict.Request, p journal.Problem, manual bool) *attempt {
	key := attemptKey{p.ProblemID, manual}
	if a := f.attempts[key]; a != nil {
		found, pending := a.result.Get()
		hopeless := !manual && !req.Manual && (a.dismissed || len(found.edits) == 0 && !found.outdated && !found.unanswered)
		if pending != nil || a.doc == req.File.Doc && !found.outdated || hopeless {
			return a
		}
	}
	if len(f.attempts) == maxAttempts {
		maps.DeleteFunc(f.attempts, func(_ attemptKey, a *attempt) bool { return a.doc != req.File.Doc })
	}
	mendsName := manual || wasWritten(f.editor.Now(), p)
	f.attempts[key] = &attempt{doc: req.File.Doc, result: langserver.Fetch(f.editor.Background, func(ctx context.Context) result {
		found := f.find(ctx, req.File, p, mendsName, manual)
		if !f.editor.Now().Holds(req.File) {
			return result{outdated: true}
		}
		return found
	})}
	return f.attempts[key]
}

func (f *Finder) find(ctx context.Context, file text.File, p journal.Problem, mendsName, manual bool) result {
	name := file.Doc.Slice(p.Start, p.End)
	if syntax.Of(file).IsName(name) && syntax.WordEnd(name, 0) == len(name) && syntax.IndexWord(p.Message, name, 0) >= 0 {
		if found, answered := f.editor.Servers.Definitions(ctx, file.URI, file, p.Start); !answered {
			return result{unanswered: true}
		} else if len(found) == 0 {
			if !mendsName {
				return result{} // Its declaration has been removed or renamed, on purpose.
			}
			if found := f.forUnknownName(ctx, file, p, name); len(found.edits) > 0 || !manual {
				return found
			}
		}
	}
	return chooseQuickFix(f.editor.Servers.QuickFixes(ctx, file, p.Start, p.End), manual)
}

// chooseQuickFix takes the one preferred fix. On request it also takes the only fix, and one that just deletes.
func chooseQuickFix(fixes []langserver.QuickFix, manual bool) result {
	fixes = slices.DeleteFunc(fixes, silencesProblem)
	if len(fixes) > 1 || !manual {
		fixes = slices.DeleteFunc(fixes, func(fix langserver.QuickFix) bool { return !fix.Preferred })
	}
	if len(fixes) != 1 || !manual && !slices.ContainsFunc(fixes[0].Edits, func(e text.Edit) bool { return strings.TrimSpace(e.Text) != "" }) {
		return result{}
	}
	return result{edits: fixes[0].Edits, note: fixes[0].Title}
}

// silencesProblem reports whether a fix only tells a checker to look away.
func silencesProblem(fix langserver.QuickFix) bool {
	return slices.ContainsFunc(fix.Edits, func(e text.Edit) bool {
		return slices.ContainsFunc([]string{": ignore", "noqa", "nolint", "eslint-disable", "@ts-", "@diagnostic"}, func(mark string) bool {
			return strings.Contains(e.Text, mark)
		})
	})
}

// HeldBack reports whether a fix may be due once the cursor or the mode changes, and forgets it.
func (f *Finder) HeldBack() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	held := f.heldBack
	f.heldBack = false
	return held
}

// IsMisspelt reports whether a name is known to be a slip for another.
func (f *Finder) IsMisspelt(name string) bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.misspelt[name]
}

// Feedback ends the unasked offers of a fix that the user dismissed, and reports whether the prediction was this finder's.
func (f *Finder) Feedback(prediction predict.Prediction, outcome predict.Outcome) bool {
	a, isFix := prediction.Token.(*attempt)
	if !isFix || outcome != predict.Rejected {
		return isFix
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	a.dismissed, f.requestedAt = true, time.Time{}
	return true
}
