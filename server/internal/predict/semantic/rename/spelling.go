package rename

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
)

// A mention is a place of the old name, with the scanned text of its file.
type mention struct {
	journal.Mark
	source *syntax.Source
}

// spell turns references into places, with what each needs around the new name for the code to mean the same.
func spell(now journal.Texts, s symbol, marks []journal.Mark) []place {
	sources := map[string]*syntax.Source{}
	scanned := func(m journal.Mark) mention {
		if sources[m.Path] == nil {
			file, _ := now.File(m.Path)
			sources[m.Path] = syntax.Of(file).Scan(file.Doc.String())
		}
		return mention{m, sources[m.Path]}
	}
	followed, ok := now.Follow(s.origin)
	if !ok {
		return nil
	}
	var found []mention
	// done holds the places that got the new name beside the old one before the servers had answered, as in {old: new}.
	done := map[journal.Mark]bool{}
	for _, m := range marks {
		if m, ok := now.Follow(m); ok {
			_, hasNew := now.Find(m, now.Slice(followed.Path, followed.Start, followed.End))
			if m, ok = now.Find(m, s.old); ok {
				found, done[m] = append(found, scanned(m)), hasNew
			}
		}
	}
	origin := scanned(followed)
	isMember := origin.declaresMember() || slices.ContainsFunc(found, func(m mention) bool { return m.isAccessed() && !origin.isOutermost() })
	exporters := exportingModules(found)
	places := []place{}
	for _, m := range found {
		p := place{Mark: m.Mark}
		switch {
		case done[m.Mark], m.Path != origin.Path && importsFrom(found, m.Path, exporters):
			continue
		case m.source.IsExportItem(m.Start): // It keeps its name for the module's users.
			p.after = " as " + s.old
		case m.source.IsShorthand(m.Start) && isMember:
			p.after = ": " + s.old
		case m.source.IsShorthand(m.Start):
			p.before = s.old + ": "
		}
		places = append(places, p)
	}
	for _, m := range append(found, origin) {
		places = append(places, m.inDocComment(s.old, m.Mark == origin.Mark)...)
	}
	slices.SortFunc(places, func(a, b place) int { return a.Compare(b.Mark) })
	return slices.Compact(places)
}

// neighbours returns the tokens of code on either side of a mention.
func (m mention) neighbours() (before, after string) {
	code := m.source.Code
	before, _ = syntax.LastToken(code[:syntax.SkipSpaceBack(code, m.Start)])
	after, _ = syntax.FirstToken(code[syntax.SkipSpace(code, m.End):])
	return before, after
}

func (m mention) isAccessed() bool {
	before := m.source.Code[:m.Start]
	return strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
}

func (m mention) isOutermost() bool {
	return !syntax.IsSpace(m.source.Line(m.Start)[0]) && m.source.Opening(m.Start) < 0
}

// declaresMember reports whether the mention starts an item between braces, as a field or a method does.
func (m mention) declaresMember() bool {
	open := m.source.Opening(m.Start)
	before, after := m.neighbours()
	startsItem := slices.Contains([]string{"{", "}", ",", ";", "pub", "readonly", "public", "private", "protected", "static"}, before) ||
		strings.TrimSpace(m.source.Code[m.source.LineStart(m.Start):m.Start]) == ""
	return open >= 0 && m.source.Code[open] == '{' && startsItem && after != "" && strings.ContainsAny(after[:1], ":?(")
}

// isItem reports whether the mention is a whole item of a list in braces.
func (m mention) isItem() bool {
	open := m.source.Opening(m.Start)
	before, after := m.neighbours()
	return open > 0 && m.source.Code[open] == '{' && m.source.KindAt(open) == syntax.Code &&
		(before == "{" || before == "," || before == "type") && (after == "}" || after == "," || after == "=")
}

// statementKeyword returns the first word of the line that opens the list around an offset, or else of its own line.
func statementKeyword(source *syntax.Source, at int) string {
	for _, start := range []int{at, source.Opening(at)} {
		word, _ := syntax.FirstToken(strings.TrimSpace(source.CodeLine(max(start, 0))))
		if start >= 0 && source.Language.IsKeyword(word) && word != "type" {
			return word
		}
	}
	return ""
}

// exportingModules returns the modules that export the symbol under its old name, as paths without an extension.
func exportingModules(found []mention) (modules []string) {
	for _, m := range found {
		if before, _ := m.neighbours(); m.source.IsExportItem(m.Start) || before == "as" && statementKeyword(m.source, m.Start) == "export" {
			modules = append(modules, moduleOf(m.Path))
		}
	}
	return modules
}

func moduleOf(file string) string {
	return strings.TrimSuffix(strings.TrimSuffix(file, path.Ext(file)), "/index")
}

var fromClause = regexp.MustCompile(`^[^;'"]*\bfrom\s*['"]([^'"]+)['"]`)

// importsFrom reports whether a file gets the symbol from one of some modules. A package's name may mean any of them.
func importsFrom(found []mention, file string, modules []string) bool {
	first := found[slices.IndexFunc(found, func(m mention) bool { return m.Path == file })]
	if len(modules) == 0 || !first.isItem() && statementKeyword(first.source, first.Start) != "import" {
		return false
	}
	clause := fromClause.FindStringSubmatch(first.source.Text[first.Start:])
	return clause != nil && slices.ContainsFunc(modules, func(module string) bool {
		if strings.HasPrefix(clause[1], ".") {
			return moduleOf(path.Join(path.Dir(file), clause[1])) == module
		}
		return !strings.Contains(clause[1], "/") || path.Base(moduleOf(clause[1])) == path.Base(module)
	})
}

// inDocComment returns the old name's places in the comment above a Go declaration, which by convention names what it declares.
func (m mention) inDocComment(old string, isOrigin bool) (places []place) {
	source := m.source
	if defined, at := source.Language.Defined(source.Line(m.Start)); source.Language.Family != "go" ||
		!isOrigin && (defined != old || source.LineStart(m.Start)+at != m.Start) {
		return nil
	}
	end := source.LineStart(m.Start)
	start := end
	for start > 0 && strings.HasPrefix(strings.TrimSpace(source.Line(start-1)), "//") {
		start = source.LineStart(start - 1)
	}
	head := strings.Fields(source.Code[end:m.Start])
	// A parameter or a short variable has no comment of its own.
	if source.Opening(m.Start) >= end || len(head) > 0 && !slices.Contains([]string{"func", "type", "var", "const"}, head[0]) ||
		strings.Contains(source.CodeLine(m.Start), ":=") {
		return nil
	}
	for at := syntax.IndexWord(source.Text[:end], old, start); at >= 0; at = syntax.IndexWord(source.Text[:end], old, at+1) {
		p := place{Mark: m.Mark}
		p.Start, p.End = at, at+len(old)
		places = append(places, p)
	}
	return places
}
