package follow

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"snek/server/internal/predict/semantic/journal"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// storeParameter returns the edit by which a constructor keeps a new parameter that it does not use yet. If it has lost
// another, that one may have been renamed, and nothing is evident. The cursor is where the user is typing, or -1.
func storeParameter(view journal.Texts, file text.File, was, now definition, cursor int) (text.Edit, bool) {
	old, names := was.parameterNames(), now.parameterNames()
	if slices.ContainsFunc(old, func(name string) bool { return !slices.Contains(names, name) }) {
		return text.Edit{}, false
	}
	for i, name := range names {
		halfTyped := cursor-now.Base == now.parameters[i].start+len(name)
		if name == "" || halfTyped || slices.Contains(old, name) || syntax.IndexWord(now.Code[now.body.start:now.body.end], name, 0) >= 0 {
			continue
		}
		if edit, found := inLiteral(view, file, now, name); found {
			return edit, true
		}
		if edit, found := inAssignments(now, old, name); found {
			return edit, true
		}
	}
	return text.Edit{}, false
}

// dropField takes a field that a type has lost out of the literal where a server misses it. If the type has
// gained another, the field may have been renamed, and nothing is evident.
func dropField(was, now definition, b breakage) (text.Edit, bool) {
	field, before, after := b.file.Doc.Slice(b.Start, b.End), was.fields(), now.fields()
	if !slices.Contains(before, field) || slices.ContainsFunc(after, func(name string) bool { return name == field || !slices.Contains(before, name) }) {
		return text.Edit{}, false
	}
	source := syntax.Around(b.file, b.Start, b.End+syntax.MaxLineBytes)
	open := source.Opening(b.Start - source.Base)
	if open < 0 || source.Code[open] != '{' || !strings.HasPrefix(source.Code[b.End-source.Base:], ":") {
		return text.Edit{}, false
	}
	list, closed := source.ListAt(open)
	at := slices.IndexFunc(list.Items, func(item syntax.Span) bool { return item.Start == b.Start-source.Base })
	if !closed || at < 0 {
		return text.Edit{}, false
	}
	item := list.Items[at]
	edit := text.Edit{Start: item.Start, End: item.End}
	switch {
	case source.LineStart(item.Start) > open && source.LineEnd(item.End) < list.Close &&
		strings.Trim(source.Code[source.LineStart(item.Start):item.Start]+source.Code[item.End:source.LineEnd(item.End)], " \t,") == "":
		edit = text.Edit{Start: source.LineStart(item.Start), End: source.NextLine(item.End)}
	case at+1 < len(list.Items):
		edit.End = list.Items[at+1].Start
	case at > 0:
		edit.Start = list.Items[at-1].End
	default:
		edit.End = list.Close
	}
	return edit.Moved(source.Base), true
}

var literalStart = regexp.MustCompile(`(\p{L}[\p{L}\d_]*)(?:\[[^\]\n]*\])? ?\{`)

// inLiteral adds a parameter to the function's first literal of a type that has a field of that name.
func inLiteral(view journal.Texts, file text.File, d definition, parameter string) (text.Edit, bool) {
	if d.Language.FieldMark != ':' || d.Language.ObjectLiterals {
		return text.Edit{}, false
	}
	for _, m := range literalStart.FindAllStringSubmatchIndex(d.Code[d.body.start:d.body.end], -1) {
		typeName, open := d.Code[d.body.start+m[2]:d.body.start+m[3]], d.body.start+m[1]-1
		if typeName == "Self" {
			impl := d.Line(strings.LastIndex(d.Code[:open], "\nimpl") + 1)
			typeName, _ = syntax.LastToken(strings.TrimRight(impl, " {"))
		}
		closed := d.Closing(open)
		if closed < 0 || !d.Language.IsName(typeName) || d.Language.Family == "go" && d.Code[open-1] == ' ' {
			continue
		}
		field, given := fieldLike(view, file, typeName, parameter), items(d.Source, open+1, closed)
		if field == "" || slices.ContainsFunc(d.texts(given), func(item string) bool {
			key, _, keyed := strings.Cut(item, ":")
			return key == field || !keyed && !d.Language.FieldShorthand || strings.HasPrefix(item, "..")
		}) {
			continue
		}
		item := field + ": " + parameter
		if field == parameter && d.Language.FieldShorthand {
			item = field
		}
		if len(given) == 0 {
			return text.Insert(open+1, item), d.LineStart(closed) <= open
		}
		last := given[len(given)-1]
		if d.LineStart(closed) <= last.end {
			return text.Insert(last.end, ", "+item), true
		}
		return text.Insert(d.LineStart(closed), indentOf(d.Line(last.start))+item+",\n"), strings.Contains(d.Code[last.end:closed], ",")
	}
	return text.Edit{}, false
}

// fieldLike returns a type's field that has a parameter's name, in any case.
func fieldLike(view journal.Texts, file text.File, typeName, parameter string) string {
	files := view.Mentioning(typeName, file)
	for _, path := range slices.Sorted(maps.Keys(files)) {
		content := files[path]
		for at := syntax.IndexWord(content, typeName, 0); at >= 0; at = syntax.IndexWord(content, typeName, at+1) {
			if !strings.HasSuffix(content[:at], "type ") && !strings.HasSuffix(content[:at], "struct ") {
				continue
			}
			other, _ := view.File(path)
			if d, found := definitionOn(other, other.Doc.LineAt(at)); found && d.isType {
				if i := slices.IndexFunc(d.fields(), func(field string) bool { return strings.EqualFold(field, parameter) }); i >= 0 {
					return d.fields()[i]
				}
			}
		}
	}
	return ""
}

var storedParameter = regexp.MustCompile(`(?m)^([ \t]+(?:self|this)(?:\.|->)[_#]?)([\p{L}\d_]+) = ([\p{L}\d_]+)(;?)[ \t]*$`)

// inAssignments continues the lines such as "self.name = name" that keep the other parameters.
func inAssignments(d definition, others []string, parameter string) (text.Edit, bool) {
	for _, m := range slices.Backward(storedParameter.FindAllStringSubmatchIndex(d.Code[d.body.start:d.body.end], -1)) {
		part := func(i int) string { return d.Code[d.body.start+m[2*i] : d.body.start+m[2*i+1]] }
		if part(2) == part(3) && slices.Contains(others, part(3)) && d.LineEnd(d.body.start+m[0]) < len(d.Code) {
			return text.Insert(d.NextLine(d.body.start+m[0]), part(1)+parameter+" = "+parameter+part(4)+"\n"), true
		}
	}
	return text.Edit{}, false
}
