package rename

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"snek/server/internal/langserver"
	"snek/server/internal/predict"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// adoptUnlisted notes the user's last edit if it replaced one name by another, and its references were not listed in time.
func (t *Tracker) adoptUnlisted(req predict.Request, now journal.Texts) {
	entries := req.History.Entries()
	if len(entries) == 0 || entries[len(entries)-1].Accepted {
		return
	}
	last := entries[len(entries)-1]
	old, updated, start := wordsOf(last.Before.Doc, last.Edit)
	language := syntax.Of(last.After)
	for _, name := range []string{old, updated} {
		if !language.IsName(name) || syntax.WordEnd(name, 0) < len(name) || !now.Holds(last.After) {
			return
		}
	}
	s := &symbol{old: old, origin: now.Mark(last.After, start, start+len(updated)), edited: last.Before}
	if !slices.ContainsFunc(t.symbols, func(other *symbol) bool { return other.isAt(now, s) || other.hasPlace(now, s) }) {
		t.add(s)
	}
}

// hasPlace reports whether another symbol's origin is only one of this one's places, renamed by hand.
func (s *symbol) hasPlace(now journal.Texts, other *symbol) bool {
	return s.old == other.old && slices.ContainsFunc(follow(now, s.places), func(p place) bool { return p.Holds(other.origin) })
}

// search finds the places of a declaration that has already been renamed. A mention of the old name is one if
// it no longer resolves, or only to another such place, and the new name could stand there.
func (t *Tracker) search(ctx context.Context, s symbol, name string) confirmation {
	own, _ := t.definitions(ctx, s, s.origin)
	now := t.editor.Now()
	origin, _ := now.Follow(s.origin)
	if len(own) == 0 || own[0].Path != origin.Path || own[0].Start != origin.Start {
		return confirmation{}
	}
	verdict := confirmation{isRename: true}
	var marks []journal.Mark
	// importers holds the files that name the symbol as it was, so that their later bare mentions mean it too.
	importers := map[string]bool{}
	for _, m := range mentions(now, s, origin) {
		found, answered := t.definitions(ctx, s, m)
		if !answered {
			break
		}
		isMember := now.Slice(m.Path, m.Start-1, m.Start) == "."
		elsewhere := slices.ContainsFunc(found, func(d journal.Mark) bool {
			return !slices.ContainsFunc(append(slices.Clip(marks), m), func(own journal.Mark) bool { return own.Path == d.Path && own.Start == d.Start })
		})
		switch {
		case elsewhere:
			verdict.foreign = append(verdict.foreign, m)
		case len(found) == 0 && !isMember && importers[m.Path]:
			marks = append(marks, m)
		case len(found) > 0 && found[0].Start != m.Start:
			marks = append(marks, m)
		case len(found) > 0 && !isImported(now, m):
			verdict.foreign = append(verdict.foreign, m) // It declares another symbol.
		case t.couldStand(ctx, s, name, m):
			marks, importers[m.Path] = append(marks, m), importers[m.Path] || isImported(now, m)
		}
	}
	verdict.places = spell(t.editor.Now(), s, marks)
	return verdict
}

func isImported(now journal.Texts, m journal.Mark) bool {
	file, _ := now.File(m.Path)
	source := syntax.Around(file, m.Start, m.End)
	keyword := statementKeyword(source, m.Start-source.Base)
	return keyword == "import" || keyword == "from" || keyword == "use"
}

// mentions returns where the old name stands in code, file by file, the origin's first.
func mentions(now journal.Texts, s symbol, origin journal.Mark) (marks []journal.Mark) {
	files := now.Mentioning(s.old, s.edited)
	paths := slices.SortedFunc(maps.Keys(files), func(a, b string) int {
		return cmp.Or(cmp.Compare(text.CommonPrefix(b, origin.Path), text.CommonPrefix(a, origin.Path)), cmp.Compare(a, b))
	})
	for _, path := range paths {
		code, file := syntax.Of(s.edited).Scan(files[path]).Code, text.File{URI: langserver.URIOf(path)}
		for at := syntax.IndexWord(code, s.old, 0); at >= 0; at = syntax.IndexWord(code, s.old, at+1) {
			if marks = append(marks, now.Mark(file, at, at+len(s.old))); len(marks) == maxChecks {
				return marks
			}
		}
	}
	return marks
}

// couldStand reports whether the servers complete the new name at a place.
func (t *Tracker) couldStand(ctx context.Context, s symbol, name string, m journal.Mark) bool {
	now := t.editor.Now()
	at, followed := now.Follow(m)
	file, readable := now.File(m.Path)
	if !followed || !readable {
		return false
	}
	names, _ := t.editor.Servers.Names(ctx, s.edited.URI, file, at.Start)
	return slices.ContainsFunc(names, func(n langserver.Name) bool { return n.Text == name && len(n.Import) == 0 })
}
