package fix

import (
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/langserver"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/predict/semantic/typo"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// forUnknownName imports a name that resolves to nothing, or respells it.
func (f *Finder) forUnknownName(ctx context.Context, file text.File, p journal.Problem, name string) result {
	inScope, _ := f.editor.Servers.Names(ctx, file.URI, file, p.Start)
	isMember, isQualifier := file.Doc.Slice(p.Start-1, p.Start) == "." && file.Doc.Slice(p.Start-2, p.Start) != "..", file.Doc.Slice(p.End, p.End+1) == "."
	inScope = slices.DeleteFunc(inScope, func(n langserver.Name) bool {
		// A capital marks a type or a class that has yet to be imported or written.
		return len(n.Import) > 0 || n.Keyword && (isQualifier || len(name) < 5) || !isMember && isCapitalized(name) && !isCapitalized(n.Text)
	})
	meant := nearest(name, inScope, file.Doc)
	if !isMember {
		imports := f.imports(ctx, file, p, name)
		best, isClear := winner(imports)
		switch {
		case isClear && (meant == "" || best.votes > 0 || isQualifier || isCapitalized(name)):
			return result{edits: best.edits, note: best.note, isImport: true}
		case len(imports) > 0:
			return result{}
		}
	}
	if meant == "" {
		return result{}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.misspelt) == maxAttempts {
		clear(f.misspelt)
	}
	f.misspelt[name] = true
	return result{edits: []text.Edit{{Start: p.Start, End: p.End, Text: meant}}, isRespelling: true}
}

func isCapitalized(name string) bool {
	first, _ := utf8.DecodeRuneInString(name)
	return unicode.IsUpper(first)
}

// nearest returns the one name that is the fewest slips away, or "". Among equals, one that the file uses wins, and then one in the same case.
func nearest(written string, names []langserver.Name, doc text.Doc) (meant string) {
	const unmatched = 100
	least, content := unmatched, doc.String()
	for _, name := range names {
		slips, ok := typo.Slips(written, name.Text)
		if !ok || name.Text == meant {
			continue
		}
		cost := 4 * slips
		if syntax.IndexWord(content, name.Text, 0) < 0 {
			cost += 2
		}
		if isCapitalized(written) != isCapitalized(name.Text) || (written == strings.ToUpper(written)) != (name.Text == strings.ToUpper(name.Text)) {
			cost++
		}
		if cost < least {
			least, meant = cost, name.Text
		} else if cost == least {
			meant = ""
		}
	}
	return meant
}
