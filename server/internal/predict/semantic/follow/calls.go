package follow

import (
	"context"
	"slices"
	"strings"

	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxCalls bounds the references that are looked at for a jump, and maxNesting the brackets between an edit and its call.
	maxCalls   = 100
	maxNesting = 3
)

// referencesOf returns a changed function's references in its view, or else the task that is listing them.
func (f *Follower) referencesOf(c current) ([]journal.Mark, *langserver.Task) {
	if c.now.isType || slices.Equal(c.was.parameterNames(), c.now.parameterNames()) {
		return nil, nil
	}
	if now := f.editor.Now(); c.references == nil && now.Holds(c.file) {
		c.references = langserver.Fetch(f.editor.Background, func(ctx context.Context) []journal.Mark {
			marks, _ := now.Marks(f.editor.Servers.References(ctx, c.file, c.now.Base+c.now.nameAt))
			// The marks are for the text that was asked about only if each holds the name.
			if slices.ContainsFunc(marks, func(m journal.Mark) bool { return m.Path == c.path && now.Slice(m.Path, m.Start, m.End) != c.now.name }) {
				return nil
			}
			return marks
		})
	}
	if c.references == nil {
		return nil, nil
	}
	listed, pending := c.references.Get()
	var marks []journal.Mark
	for _, m := range listed {
		if m, ok := c.view.Follow(m); ok {
			marks = append(marks, m)
		}
	}
	return marks, pending
}

// unreportedCalls returns the calls with too few or too many arguments in the files that no server checks, as many check only open ones.
func (f *Follower) unreportedCalls(c current) (found []breakage) {
	marks, _ := f.referencesOf(c)
	least, most := c.now.arity()
	var file text.File
	for _, m := range marks[:min(len(marks), maxCalls)] {
		if langserver.PathOf(file.URI) != m.Path {
			file, _ = c.view.File(m.Path)
		}
		if reported, _ := f.editor.Diagnostics.Reported(file); reported || m.Path == c.path || file.Doc.Slice(m.End, m.End+1) != "(" {
			continue
		}
		source := syntax.Around(file, m.Start, m.End+syntax.MaxLineBytes)
		open := m.End - source.Base
		closed := source.Closing(open)
		if name, _ := source.Language.Defined(source.CodeLine(open)); closed < 0 || name == c.now.name {
			continue
		}
		arguments := definition{Source: source}.texts(items(source, open+1, closed))
		if (len(arguments) < least || len(arguments) > most) && !slices.ContainsFunc(arguments, isSpread) {
			id := journal.ProblemID{File: m.Path, Message: "this call no longer fits " + c.now.name, Line: source.Line(open)}
			found = append(found, breakage{journal.Problem{Mark: m, ProblemID: id}, file})
		}
	}
	return found
}

func isSpread(item string) bool { return strings.HasPrefix(item, "*") || strings.Contains(item, "...") }

// arity returns how few and how many arguments a function takes.
func (d definition) arity() (least, most int) {
	for i, parameter := range d.texts(d.parameters) {
		first, _ := syntax.FirstToken(strings.TrimPrefix(strings.TrimLeft(parameter, "&"), "mut "))
		switch {
		case parameter == "*" || parameter == "/" || i == 0 && (first == "self" || first == "cls" || first == "this"):
		case isSpread(parameter):
			most += maxCalls
		case strings.Contains(strings.ReplaceAll(parameter, "=>", ""), "=") || strings.Contains(parameter, "?:"):
			most++
		default:
			least, most = least+1, most+1
		}
	}
	return least, most
}

// Overrules reports whether another predictor's answer changes the arguments of a call that only shares its name with
// a changed function. It returns the task that will tell, if that is not known yet.
func (f *Follower) Overrules(req predict.Request, other predict.Prediction) (bool, *langserver.Task) {
	if len(other.Edits) == 0 {
		return false, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, c := range f.current(req) {
		source := syntax.Around(other.File, other.Edits[0].Start, other.Edits[0].End)
		open := source.Opening(other.Edits[0].Start - source.Base)
		for depth := 1; depth < maxNesting && open >= 0 && !strings.HasSuffix(source.Code[:open], c.now.name); depth++ {
			open = source.Opening(open)
		}
		if open < 0 || source.Code[syntax.WordStart(source.Code, open):open] != c.now.name {
			continue
		}
		// An overriding method is no reference, and must change all the same.
		if name, _ := source.Language.Defined(source.CodeLine(open)); name == c.now.name {
			continue
		}
		marks, pending := f.referencesOf(c)
		callee := c.view.Mark(other.File, source.Base+open-1, source.Base+open)
		return len(marks) > 0 && !slices.ContainsFunc(marks, func(m journal.Mark) bool { return m.Holds(callee) }), pending
	}
	return false, nil
}
