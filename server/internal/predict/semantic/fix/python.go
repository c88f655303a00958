package fix

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"snek/server/internal/langserver"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// Python's servers propose few imports, and none with an alias, so the workspace's own are copied.

func pythonBinding(file, code, name string) (binding, bool) {
	for _, m := range pythonStatement.FindAllStringSubmatch(code, -1) {
		for item := range strings.SplitSeq(strings.Trim(strings.TrimSpace(m[2]), "()"), ",") {
			words := strings.Fields(item)
			if len(words) == 0 {
				continue
			}
			if bound, _, _ := strings.Cut(words[len(words)-1], "."); bound != name {
				continue
			}
			if len(words) == 3 && words[0] == name {
				words = words[:1] // "a as a" only marks an export.
			}
			b := binding{module: m[1], item: strings.Join(words, " ")}
			if b.module == "" {
				return binding{module: b.item, source: words[0]}, true
			}
			folder, rest := packageOf(file, b.module)
			b.source = path.Join(folder, rest) + " " + words[0]
			return b, true
		}
	}
	return binding{}, false
}

// packageOf splits a module into the folder that its leading dots name, if it has any, and the rest.
func packageOf(file, module string) (folder, rest string) {
	rest = strings.TrimLeft(module, ".")
	if dots := len(module) - len(rest); dots > 0 {
		folder = path.Join(file, strings.Repeat("../", dots))
	}
	return folder, rest
}

// pythonImport returns the edit that gives a file the import that another has, and its statement. There is none where a relative one does not reach.
func pythonImport(file text.File, b binding, other string) ([]text.Edit, string) {
	own := langserver.PathOf(file.URI)
	if folder, rest := packageOf(other, b.module); folder != "" {
		below, within := strings.CutPrefix(own, folder+"/")
		if !within || strings.TrimSuffix(below, path.Ext(below)) == strings.ReplaceAll(rest, ".", "/") {
			return nil, ""
		}
		b.module = strings.Repeat(".", strings.Count(below, "/")+1) + rest
	}
	statement := "import " + b.module
	if b.item != "" {
		statement = "from " + b.module + " import " + b.item
	}
	head := syntax.Of(file).Scan(file.Doc.Slice(0, maxHeadBytes))
	if edit, joins := joinImport(head.Code, b); joins {
		return []text.Edit{edit}, statement
	}
	return []text.Edit{placeImport(head, statement)}, statement
}

// joinImport adds an item, in order, to the file's import from the same module, unless the file has a statement for each name.
func joinImport(code string, b binding) (edit text.Edit, joins bool) {
	seen := map[string]bool{}
	for _, m := range pythonStatement.FindAllStringSubmatchIndex(code, -1) {
		if m[2] < 0 || code[m[0]] != 'f' {
			continue
		}
		module, list := code[m[2]:m[3]], strings.TrimRight(code[m[4]:m[5]], " \n,)")
		if seen[module] {
			return edit, false
		}
		if seen[module] = true; module != b.module || b.item == "" || strings.ContainsAny(list, `*\;`) {
			continue
		}
		items := pythonItem.FindAllStringIndex(list, -1)
		if len(items) == 0 {
			continue
		}
		separator := ", "
		if lead := list[:items[0][0]]; strings.Contains(lead, "\n") {
			separator = "," + lead[strings.LastIndexByte(lead, '\n'):]
		}
		edit, joins = text.Insert(m[4]+len(list), separator+b.item), true
		if at := slices.IndexFunc(items, func(item []int) bool { return list[item[0]:item[1]] > b.item }); at >= 0 {
			edit = text.Insert(m[4]+items[at][0], b.item+separator)
		}
	}
	return edit, joins
}

var pythonItem = regexp.MustCompile(`[\pL_][\pL\d_ ]*`)

// placeImport puts a statement among the imports that start a file, where isort would, or else below its docstring.
func placeImport(source *syntax.Source, statement string) text.Edit {
	at, anyImport := 0, false
	for line := 0; line < len(source.Code); line = source.NextLine(line) {
		code := source.CodeLine(line)
		if found := pythonStatement.FindStringIndex(source.Code[line:]); found != nil && found[0] == 0 {
			if !anyImport {
				at, anyImport = line, true
			}
			sortsBefore := importOrder(code) < importOrder(statement)
			if line += found[1]; sortsBefore {
				at = source.NextLine(line)
			}
		} else if strings.Trim(code, "\" \t") != "" {
			break
		} else if !anyImport && (strings.Contains(code, `"`) || strings.HasPrefix(source.Line(line), "#") && at == line) {
			at = source.NextLine(line)
		}
	}
	switch {
	case anyImport && strings.HasPrefix(source.Line(max(at-1, 0)), "from __future__"), !anyImport && at > 0:
		return text.Insert(at, "\n"+statement+"\n")
	case anyImport || source.Line(at) == "":
		return text.Insert(at, statement+"\n")
	}
	return text.Insert(at, statement+"\n\n")
}

func importOrder(statement string) string {
	for rank, start := range []string{"from __future__", "import", "from ."} {
		if strings.HasPrefix(statement, start) {
			return string("013"[rank]) + strings.ToLower(statement)
		}
	}
	return "2" + strings.ToLower(statement)
}
