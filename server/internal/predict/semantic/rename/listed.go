package rename

import (
	"context"
	"slices"
	"strings"
	"time"

	"snek/server/internal/langserver"
	"snek/server/internal/position"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/predict/semantic/typo"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxChecks bounds the places at which a definition is asked for, for one rename.
const maxChecks = 400

// References is what the servers said of a name just before the user changed it.
type References struct {
	URI      string
	Version  int
	Position position.Position
	// Definition and References are the answers to those two requests.
	Definition, References []langserver.Answer
}

// A listing is a symbol's references, from before its name changed.
type listing struct {
	marks []journal.Mark
	// declares is set when the origin is the symbol's declaration.
	declares bool
}

// Listed notes the references of a name that may be about to be renamed.
func (t *Tracker) Listed(said References) {
	then, ok := t.editor.Now().AsOf(said.URI, said.Version)
	if !ok {
		return
	}
	file, _ := then.File(langserver.PathOf(said.URI))
	at := t.editor.Servers.Encoding.Offset(file.Doc, said.Position)
	old, _, start := wordsOf(file.Doc, text.Insert(at, ""))
	s := &symbol{old: old, origin: then.Mark(file, start, start+len(old)), edited: file, listed: &listing{}}
	marks, _ := then.Marks(langserver.Locations(said.References))
	definitions, inWorkspace := then.Marks(langserver.Locations(said.Definition))
	// A server that had already seen the change lists a name of another length.
	if old == "" || !inWorkspace || len(definitions) == 0 || !slices.Contains(marks, s.origin) {
		return
	}
	// An assignment to a variable counts as a definition too, but only the first declares it.
	own := slices.IndexFunc(definitions, func(m journal.Mark) bool { return m.Holds(s.origin) && m.Start == s.origin.Start })
	defined, _ := syntax.Of(file).Defined(file.Doc.Line(file.Doc.LineAt(start)))
	if own > 0 && defined != old {
		return
	}
	s.listed.declares, s.listed.marks = own >= 0, slices.DeleteFunc(marks, func(m journal.Mark) bool { return m == s.origin })
	if pasted, isCopy := copyAround(then, s); isCopy {
		s.listed.marks = slices.DeleteFunc(s.listed.marks, func(m journal.Mark) bool { return !pasted.Holds(m) })
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	now := t.editor.Now()
	t.symbols = slices.DeleteFunc(t.symbols, func(other *symbol) bool {
		replaced := other.isAt(now, s)
		if replaced {
			other.confirmation.Cancel()
		}
		return replaced
	})
	t.add(s)
	if s.newName(now) != "" {
		t.editor.Background.Announce()
	}
}

// isAt reports whether two symbols are the same old name at the same place.
func (s *symbol) isAt(now journal.Texts, other *symbol) bool {
	a, _ := now.Follow(s.origin)
	b, _ := now.Follow(other.origin)
	return s.old == other.old && a.Path == b.Path && a.Start == b.Start
}

// copyAround returns the pasted lines that hold the origin, if its line is a copy of another of the symbol's.
// The user is then naming the copy, and the original keeps its name.
func copyAround(then journal.Texts, s *symbol) (journal.Mark, bool) {
	doc := s.edited.Doc
	line := doc.Line(doc.LineAt(s.origin.Start))
	for change, written := range then.Writes(s.origin) {
		if pasted, ok := then.Follow(written); ok && strings.Contains(change.Edit.Text, "\n") && change.Edit.Growth() > len(line)/2 {
			return pasted, slices.ContainsFunc(s.listed.marks, func(m journal.Mark) bool {
				return m.Path == pasted.Path && !pasted.Holds(m) && doc.Line(doc.LineAt(m.Start)) == line
			})
		}
	}
	return journal.Mark{}, false
}

// confirm decides whether a change of name is a rename, and finds its places.
func (t *Tracker) confirm(ctx context.Context, s symbol, name string) confirmation {
	if s.listed == nil {
		return t.search(ctx, s, name)
	}
	verdict := confirmation{isRename: true, exhaustive: true}
	if !s.listed.declares {
		// At a use, a name that the server knows is only another symbol.
		found, answered := t.definitions(ctx, s, s.origin)
		if !answered || len(found) > 0 {
			return confirmation{}
		}
		// A plural, and another letter case, are one slip away on purpose.
		_, isNear := typo.Slips(name, s.old)
		verdict.isTypo = isNear && !strings.EqualFold(strings.TrimSuffix(name, "s"), strings.TrimSuffix(s.old, "s"))
	}
	marks := s.listed.marks
	if syntax.Of(s.edited).Family == "go" && s.listed.declares {
		marks = t.withoutOtherMethods(ctx, s, marks)
	}
	verdict.places = spell(t.editor.Now(), s, marks)
	return verdict
}

// definitions asks where the name at a mark is declared now. A definition outside the workspace is the zero Mark.
func (t *Tracker) definitions(ctx context.Context, s symbol, m journal.Mark) (found []journal.Mark, answered bool) {
	for range maxRetries {
		now := t.editor.Now()
		at, followed := now.Follow(m)
		file, readable := now.File(m.Path)
		if !followed || !readable {
			break
		}
		began := time.Now()
		locations, answered := t.editor.Servers.Definitions(ctx, s.edited.URI, file, at.Start)
		// The answer may be about either text. A server that ran out of time has done part of the work.
		if t.editor.Now().Moment() != now.Moment() || !answered && time.Since(began) > langserver.Patience {
			continue
		}
		found, all := now.Marks(locations)
		if !all {
			found = append(found, journal.Mark{})
		}
		return found, answered
	}
	return nil, false
}

// maxRetries bounds how often a question is repeated because the user typed while it was under way, or it timed out.
const maxRetries = 3
