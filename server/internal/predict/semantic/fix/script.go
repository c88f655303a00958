package fix

import (
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"snek/server/internal/langserver"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// The TypeScript server proposes no import from a file that the project has yet to reach, so the workspace's own are copied.

var scriptStatement = regexp.MustCompile(`(?m)^import\b([^'";]*)\bfrom\s*(['"])([^'"]+)['"](;?)`)

// scriptBinding's item is a whole statement that imports only the name, with "%s" for the module.
func scriptBinding(file, head, name string) (binding, bool) {
	for _, m := range scriptStatement.FindAllStringSubmatch(head, -1) {
		clause, quote, module := m[1], m[2], m[3]
		at := syntax.IndexWord(clause, name, 0)
		if at < 0 || strings.HasPrefix(clause[at+len(name):], " as ") {
			continue
		}
		item := strings.TrimSpace(clause[strings.LastIndexAny(clause[:at], "{,")+1 : at+len(name)])
		if lead, list, isNamed := strings.Cut(clause[:at], "{"); isNamed {
			if strings.HasPrefix(list, " ") {
				item = " " + item + " "
			}
			if item = "{" + item + "}"; strings.TrimSpace(lead) == "type" {
				item = "type " + item
			}
		}
		source := strings.TrimPrefix(module, "node:")
		if strings.HasPrefix(source, ".") {
			source = path.Join(path.Dir(file), strings.TrimSuffix(source, path.Ext(path.Base("x"+source))))
		}
		return binding{module, "import " + item + " from " + quote + "%s" + quote + m[4], strings.TrimSuffix(source, "/index")}, true
	}
	return binding{}, false
}

// scriptImport returns the edit that gives a file the import that another has, below its own imports, and its statement.
func scriptImport(file text.File, b binding, other string) ([]text.Edit, string) {
	if own := langserver.PathOf(file.URI); strings.HasPrefix(b.module, ".") {
		module, err := filepath.Rel(path.Dir(own), path.Join(path.Dir(other), b.module))
		if err != nil || b.source == strings.TrimSuffix(strings.TrimSuffix(own, path.Ext(own)), "/index") {
			return nil, ""
		}
		if b.module = module; !strings.HasPrefix(module, "../") {
			b.module = "./" + module
		}
	}
	statement, head := strings.Replace(b.item, "%s", b.module, 1), syntax.Of(file).Scan(file.Doc.Slice(0, maxHeadBytes))
	if imports := scriptStatement.FindAllStringIndex(head.Text, -1); len(imports) > 0 && head.KindAt(imports[len(imports)-1][0]) == syntax.Code {
		return []text.Edit{text.Insert(head.LineEnd(imports[len(imports)-1][1]), "\n"+statement)}, statement
	}
	// A first line such as "#!/usr/bin/env node" or 'use client' must stay first.
	at := 0
	for strings.HasPrefix(head.Text[at:], "#!") || strings.HasPrefix(strings.TrimLeft(head.Text[at:], `'"`), "use ") {
		at = head.NextLine(at)
	}
	return []text.Edit{text.Insert(at, statement+"\n")}, statement
}
