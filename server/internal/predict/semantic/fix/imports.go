package fix

import (
	"cmp"
	"context"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"snek/server/internal/langserver"
	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxHeadBytes is how much of a file is searched for its imports.
	maxHeadBytes = 16 << 10
	// siblingVotes is what a file in the same folder counts for, against 1 for any other.
	siblingVotes = 4
)

// An importChoice is one way to bring a name into a file. Its votes come from the files that already get the name that way.
type importChoice struct {
	edits []text.Edit
	note  string
	votes int
}

// A binding is what an import statement says about one name.
type binding struct {
	// module is as written. item is the part of the statement that names a member of it, such as "a as b", if any.
	module, item string
	// source is the same in all files that import the same thing.
	source string
}

// copiers give a file the import that another file has, for the families whose servers miss some.
var copiers = map[string]func(file text.File, b binding, other string) ([]text.Edit, string){"python": pythonImport, "javascript": scriptImport}

// imports returns the ways to import a name, by source: those of the servers and of the workspace's other files. For Python the servers come last.
func (f *Finder) imports(ctx context.Context, file text.File, p journal.Problem, name string) map[string]importChoice {
	language, choices := syntax.Of(file), map[string]importChoice{}
	if _, imported := bindingOf(language, p.Path, file.Doc.Slice(0, maxHeadBytes), name); imported {
		return nil
	}
	offer := func(edits []text.Edit, note string) {
		b, binds := bindingOf(language, p.Path, file.Doc.Apply(edits...).Slice(0, maxHeadBytes), name)
		if _, known := choices[b.source]; binds && !known && (note != "" || !isUnusualSource(b)) {
			choices[b.source] = importChoice{edits: edits, note: cmp.Or(note, "import "+b.module)}
		}
	}
	if language.Family != "python" {
		for _, fix := range f.editor.Servers.QuickFixes(ctx, file, p.Start, p.End) {
			offer(fix.Edits, fix.Title)
		}
	}
	votes := map[string]int{}
	files := f.editor.Now().Mentioning(name, file)
	for _, other := range slices.Sorted(maps.Keys(files)) {
		b, binds := bindingOf(language, other, files[other][:min(len(files[other]), maxHeadBytes)], name)
		if !binds {
			continue
		}
		if votes[b.source]++; path.Dir(other) == path.Dir(p.Path) {
			votes[b.source] += siblingVotes - 1
		}
		if _, known := choices[b.source]; !known && copiers[language.Family] != nil {
			offer(copiers[language.Family](file, b, other))
		}
	}
	if len(choices) == 0 && language.Family == "python" {
		bindings := definingBindings(f.editor.Now(), file, p.Path, files, name)
		if b, isStandard := standardBinding(name, file.Doc.Slice(p.End, p.End+len(".timedelta "))); isStandard && (len(bindings) == 0 || b.item == "") {
			bindings = []binding{b}
		}
		for _, b := range bindings {
			offer(pythonImport(file, b, p.Path))
		}
	}
	if len(choices) == 0 && language.Family == "python" {
		for _, fix := range f.editor.Servers.QuickFixes(ctx, file, p.Start, p.End) {
			offer(fix.Edits, fix.Title)
		}
	}
	if len(choices) == 0 {
		completed, _ := f.editor.Servers.Names(ctx, file.URI, file, p.End)
		for _, n := range slices.DeleteFunc(completed, func(n langserver.Name) bool { return n.Text != name || len(n.Import) == 0 }) {
			offer(n.Import, "")
		}
	}
	for source, choice := range choices {
		choice.votes = votes[source]
		choices[source] = choice
	}
	return choices
}

// winner returns the only choice, or the one with twice the votes of any other.
func winner(choices map[string]importChoice) (importChoice, bool) {
	ranked := slices.SortedFunc(maps.Values(choices), func(a, b importChoice) int { return cmp.Compare(b.votes, a.votes) })
	if len(ranked) == 0 {
		return importChoice{}, false
	}
	return ranked[0], len(ranked) == 1 || ranked[0].votes > 0 && ranked[0].votes >= 2*ranked[1].votes
}

var (
	pythonStatement = regexp.MustCompile(`(?m)^[ \t]*(?:from[ \t]+([\pL\d_.]+)[ \t]+)?import[ \t]+(\([^)]*\)|.*)`)
	goStatement     = regexp.MustCompile(`(?m)^import\s*(\([^)]*\)|.*)`)
	goPath          = regexp.MustCompile(`([\pL\d_]*)[ \t]*"([^"]+)"`)
	// otherStatement covers the languages whose imports end with, or list, the name that they bind.
	otherStatement = regexp.MustCompile(`(?m)^[ \t]*(?:pub )?(?:import|use|using)\b([^;\n{]*(?:\{[^;]*)?)`)
)

// bindingOf finds the import of a name in the head of the file at an absolute path.
func bindingOf(language *syntax.Language, file, head, name string) (binding, bool) {
	switch language.Family {
	case "python":
		return pythonBinding(file, language.Scan(head).Code, name)
	case "javascript":
		return scriptBinding(file, head, name)
	case "go":
		for _, m := range goPath.FindAllStringSubmatch(strings.Join(goStatement.FindAllString(head, -1), "\n"), -1) {
			if m[1] == name || (m[1] == "" || m[1] == "import") && goPackage(m[2]) == name {
				return binding{module: m[2], source: m[2]}, true
			}
		}
	default:
		for _, m := range otherStatement.FindAllStringSubmatch(language.Scan(head).Code, -1) {
			if syntax.IndexWord(m[1], name, 0) >= 0 {
				module, _, _ := strings.Cut(strings.TrimSpace(m[1]), "{")
				return binding{module: module, source: strings.TrimSuffix(module, name)}, true
			}
		}
	}
	return binding{}, false
}

var goDecoration = regexp.MustCompile(`[/.]v\d+$|[-.]go$`)

// goPackage returns the name that a package at an import path has by convention.
func goPackage(importPath string) string {
	return strings.TrimPrefix(path.Base(goDecoration.ReplaceAllString(importPath, "")), "go-")
}
