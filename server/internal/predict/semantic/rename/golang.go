package rename

import (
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

// withoutOtherMethods sorts out Go's references to a method, which include those to the methods that it implements or is
// implemented by. They still resolve after the rename. Those of an interface's implementations must follow it; the others must not.
func (t *Tracker) withoutOtherMethods(ctx context.Context, s symbol, marks []journal.Mark) (kept []journal.Mark) {
	then, _ := t.editor.Now().Follow(s.origin)
	file, _ := t.editor.Now().File(then.Path)
	before := strings.TrimSpace(file.Doc.Slice(file.Doc.LineStart(file.Doc.LineAt(then.Start)), then.Start))
	inInterface := before == "" || strings.HasSuffix(before, "{")
	if file.Doc.Slice(then.End, then.End+1) != "(" || before == "func" {
		return marks
	}
	if inInterface {
		kept = t.implementations(ctx, s, file, then)
	}
	for i, m := range marks {
		if i == maxChecks {
			break
		}
		found, answered := t.definitions(ctx, s, m)
		switch {
		case !answered:
		case len(found) == 0:
			kept = append(kept, m)
		case inInterface && found[0] != journal.Mark{}:
			kept = append(kept, m, found[0])
		}
	}
	return kept
}

var interfaceMethod = regexp.MustCompile(`(?m)^\s*([\pL_][\pL\d_]*)\(`)

// implementations returns the declarations that implement an interface's method, which are no references to it. They are
// those of the types that have all its other methods too. Where it has no other, only its own package's types count.
func (t *Tracker) implementations(ctx context.Context, s symbol, file text.File, origin journal.Mark) (found []journal.Mark) {
	source := syntax.Of(file).Scan(file.Doc.String())
	open := source.Opening(origin.Start)
	if open < 0 || source.Closing(open) < origin.End {
		return nil
	}
	others := interfaceMethod.FindAllStringSubmatch(source.Code[open+1:origin.Start]+source.Code[origin.End:source.Closing(open)], -1)
	now := t.editor.Now()
	declaration := regexp.MustCompile(`(?m)^func \((?:\w+ )?\*?(\w+)[^)\n]*\) ` + s.old + `\(`)
	files := now.Mentioning(s.old, file)
	for _, other := range slices.Sorted(maps.Keys(files)) {
		if len(others) == 0 && path.Dir(other) != path.Dir(origin.Path) {
			continue
		}
		for _, m := range declaration.FindAllStringSubmatchIndex(files[other], -1) {
			methods := methodsOf(now, file, files[other][m[2]:m[3]], path.Dir(other))
			if slices.ContainsFunc(others, func(method []string) bool { return !methods[method[1]] }) {
				continue
			}
			mark := now.Mark(text.File{URI: langserver.URIOf(other)}, m[1]-1-len(s.old), m[1]-1)
			if known, _ := t.definitions(ctx, s, mark); len(known) > 0 {
				found = append(found, mark)
			}
		}
	}
	return found
}

// methodsOf returns the names of the methods that a package's folder declares for a type.
func methodsOf(now journal.Texts, like text.File, receiver, folder string) map[string]bool {
	declaration, methods := regexp.MustCompile(`(?m)^func \((?:\w+ )?\*?`+receiver+`\b[^)\n]*\) ([^(\s]+)\(`), map[string]bool{}
	for file, content := range now.Mentioning(receiver, like) {
		if path.Dir(file) == folder {
			for _, m := range declaration.FindAllStringSubmatch(content, -1) {
				methods[m[1]] = true
			}
		}
	}
	return methods
}
