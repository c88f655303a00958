package follow

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// A resultChange is one result added to a Go function, or removed from it.
type resultChange struct {
	index int
	added bool
	// count is how many results there were. name and kind are the added result's, of which name may be empty.
	count      int
	name, kind string
}

func resultChangeOf(was, now definition) (resultChange, bool) {
	kinds := func(d definition) (kinds []string) {
		for _, result := range d.texts(d.results) {
			kinds = append(kinds, result[strings.LastIndexByte(result, ' ')+1:])
		}
		return kinds
	}
	short, long := kinds(was), kinds(now)
	c := resultChange{count: len(short), added: len(long) > len(short)}
	if !c.added {
		short, long = long, short
	}
	if len(long) != len(short)+1 {
		return c, false
	}
	for c.index < len(short) && short[c.index] == long[c.index] {
		c.index++
	}
	if c.kind = long[c.index]; c.added {
		if name, _, isNamed := strings.Cut(now.texts(now.results)[c.index], " "); isNamed && now.Language.IsName(name) {
			c.name = name
		}
	}
	return c, slices.Equal(short[c.index:], long[c.index+1:])
}

// apply adds a value to a list of the old length that starts at an offset, or takes one out.
func (c resultChange) apply(list []span, start int, value string) (text.Edit, bool) {
	switch {
	case len(list) != c.count || c.added && value == "":
		return text.Edit{}, false
	case c.added && len(list) == 0:
		return text.Insert(start, " "+value), true
	case c.added && c.index == len(list):
		return text.Insert(list[c.index-1].end, ", "+value), true
	case c.added:
		return text.Insert(list[c.index].start, value+", "), true
	case c.index > 0:
		return text.Edit{Start: list[c.index-1].end, End: list[c.index].end}, true
	case len(list) > 1:
		return text.Edit{Start: list[0].start, End: list[1].start}, true
	}
	return text.Edit{Start: start, End: list[0].end}, true
}

// returned returns the values of the return statement on a line, and where they would start.
func returned(source *syntax.Source, line int) (values []span, start int, found bool) {
	at := syntax.IndexWord(source.CodeLine(line), "return", 0)
	if at < 0 {
		return nil, 0, false
	}
	start = source.LineStart(line) + at + len("return")
	end := start
	for end < len(source.Code) && source.Code[end] != '\n' && source.UnitEnd(end) > 0 {
		end = source.UnitEnd(end)
	}
	return items(source, start, end), start, true
}

// atReturn mends the function's return statement on a line.
func (c resultChange) atReturn(d definition, line int) (text.Edit, bool) {
	values, start, found := returned(d.Source, line)
	if !found || !c.added && len(values) == c.count && strings.Contains(d.Code[values[c.index].start:values[c.index].end], "(") {
		return text.Edit{}, false
	}
	return c.apply(values, start, c.valueAt(d, start))
}

// valueAt returns the evident value of the added result at a return: for an error the one in hand, and else the one that the user has given.
func (c resultChange) valueAt(d definition, at int) string {
	if block := d.Opening(at); c.kind == "error" && block >= 0 && strings.HasSuffix(d.Code[:block], "err != nil ") {
		return "err"
	} else if c.kind == "error" {
		return "nil"
	}
	given := ""
	for line := d.body.start; line < d.body.end && c.added; line = d.NextLine(line) {
		if values, _, _ := returned(d.Source, line); len(values) == c.count+1 {
			value := d.Text[values[c.index].start:values[c.index].end]
			if given != "" && value != given || !slices.Contains([]string{"nil", "true", "false", "0", `""`, c.name}, value) {
				return ""
			}
			given = value
		}
	}
	return given
}

// atCall mends the assignment of the function's results on a line.
func (c resultChange) atCall(source *syntax.Source, line int, function string) (text.Edit, bool) {
	start, code := source.LineStart(line), source.CodeLine(line)
	operator := strings.Index(code, " := ")
	declares := operator >= 0
	if !declares {
		operator = strings.Index(code, " = ")
	}
	if operator < 0 {
		return text.Edit{}, false
	}
	// All that may come before the call is what it is selected from.
	call := syntax.IndexWord(code, function, operator)
	if call < 0 || strings.ContainsAny(code[operator+4:max(call, operator+4)], " ([") {
		return text.Edit{}, false
	}
	head := strings.TrimLeft(code[:operator], " \t}")
	for _, keyword := range []string{"else ", "if ", "switch ", "var "} {
		declares = declares || keyword == "var " && strings.HasPrefix(head, keyword)
		head = strings.TrimPrefix(head, keyword)
	}
	targets := items(source, start+operator-len(head), start+operator)
	name := c.name
	if name == "" {
		name = map[string]string{"error": "err", "bool": "ok"}[c.kind]
	}
	if c.added && name != "" && !declares && syntax.IndexWord(source.Code[strings.LastIndex(source.Code[:start], "\nfunc ")+1:start], name, 0) < 0 ||
		!c.added && len(targets) == 1 {
		return text.Edit{}, false
	}
	return c.apply(targets, start, name)
}
