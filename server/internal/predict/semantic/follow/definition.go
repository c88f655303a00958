package follow

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxHeadingLines and maxTypeLines are how far below its first line an edit may be and still change a function's heading, or a type.
	maxHeadingLines = 20
	maxTypeLines    = 200
	maxBodyBytes    = 32 << 10
)

// A span is a range of a Source.
type span struct{ start, end int }

// A definition is a function or a type, in the scanned text around it.
type definition struct {
	*syntax.Source
	name   string
	nameAt int
	isType bool
	// parameters and results are a function's. Only Go's results are read.
	parameters, results []span
	// body starts at the end of the heading.
	body span
}

// definitionOn reads the definition that starts on a line.
func definitionOn(file text.File, line int) (definition, bool) {
	start := file.Doc.LineStart(line)
	first := file.Doc.Slice(start, min(file.Doc.LineEnd(line), start+syntax.MaxLineBytes))
	name, at := syntax.Of(file).Defined(first)
	if name == "" {
		return definition{}, false
	}
	source := syntax.Around(file, start, start+maxBodyBytes)
	d := definition{Source: source, name: name, nameAt: start + at - source.Base}
	d.isType = slices.ContainsFunc(strings.Fields(first[:at]), func(word string) bool {
		return word == "type" || word == "struct" || word == "interface" || word == "class" || word == "enum"
	})
	d.body.start = d.LineEnd(d.nameAt)
	if !d.isType {
		open := d.nameAt + len(name)
		if open < len(d.Code) && d.Code[open] == '[' {
			open = max(d.Closing(open), open)
		}
		offset := strings.IndexByte(d.Code[open:d.LineEnd(open)], '(')
		if offset < 0 || d.Closing(open+offset) < 0 {
			return definition{}, false
		}
		closed := d.Closing(open + offset)
		d.parameters, d.body.start = items(source, open+offset+1, closed), d.LineEnd(closed)
		if brace := strings.Index(d.Code[closed:d.body.start], " {"); brace >= 0 {
			d.body.start = closed + brace
		}
		if results := trimmed(source, span{closed + 1, max(d.body.start, closed+1)}); d.Language.Family == "go" && results.start < results.end {
			if d.Code[results.start] == '(' {
				results = span{results.start + 1, max(results.end-1, results.start+1)}
			}
			d.results = items(source, results.start, results.end)
		}
	}
	d.body.end = d.NextLine(d.body.start)
	for depth := len(indentOf(first)); d.body.end < len(d.Code); d.body.end = d.NextLine(d.body.end) {
		if next := d.CodeLine(d.body.end); strings.Trim(next, " \t\"") != "" && len(indentOf(next)) <= depth && !strings.HasSuffix(next, ":") ||
			len(indentOf(next)) <= depth && d.defines(next) {
			break
		}
	}
	return d, d.KindAt(d.nameAt) == syntax.Code
}

func (d definition) defines(line string) bool {
	name, _ := d.Language.Defined(line)
	return name != ""
}

// changedBy returns the function whose heading holds an offset, or the type whose own body does.
func changedBy(file text.File, offset int) (definition, bool) {
	last := file.Doc.LineAt(offset)
	for line := last; line >= max(last-maxTypeLines, 0); line-- {
		if d, found := definitionOn(file, line); found {
			at := offset - d.Base
			inHeading := !d.isType && line >= last-maxHeadingLines && at <= d.body.start
			return d, at >= d.nameAt+len(d.name) && (inHeading || d.isType && at <= d.body.end)
		}
	}
	return definition{}, false
}

// named returns the definition of a name that is nearest to a line.
func named(file text.File, name string, near int) (definition, bool) {
	for distance := range maxTypeLines {
		for _, line := range []int{near + distance, near - distance - 1} {
			if line < 0 || line >= file.Doc.Lines() || file.Doc.LineEnd(line)-file.Doc.LineStart(line) > syntax.MaxLineBytes {
				continue
			}
			if defined, _ := syntax.Of(file).Defined(file.Doc.Line(line)); defined == name {
				return definitionOn(file, line)
			}
		}
	}
	return definition{}, false
}

// items cuts a range at its outermost commas, and trims each part.
func items(source *syntax.Source, start, end int) (parts []span) {
	for at, angles := start, 0; at <= end; {
		switch {
		case at == end || source.Code[at] == ',' && angles == 0:
			if part := trimmed(source, span{start, at}); part.start < part.end {
				parts = append(parts, part)
			}
			start = at + 1
			at++
			continue
		case source.Code[at] == '<' && at > 0 && syntax.WordStart(source.Code, at) < at && source.Language.Family != "go":
			angles++
		case source.Code[at] == '>' && angles > 0:
			angles--
		}
		at = min(max(source.UnitEnd(at), at+1), end)
	}
	return parts
}

func trimmed(source *syntax.Source, s span) span {
	code := source.Code[s.start:s.end]
	start := s.end - len(strings.TrimLeft(code, " \t\n"))
	return span{start, start + len(strings.TrimSpace(code))}
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func (d definition) texts(spans []span) (texts []string) {
	for _, s := range spans {
		texts = append(texts, strings.Join(strings.Fields(d.Code[s.start:s.end]), " "))
	}
	return texts
}

// parameterNames returns the name of each of a function's parameters.
func (d definition) parameterNames() (names []string) {
	for _, parameter := range d.texts(d.parameters) {
		parameter, _, _ = strings.Cut(parameter, "=")
		words := slices.DeleteFunc(syntax.Tokenize(parameter, 0), func(t syntax.Token) bool { return !d.Language.IsName(t.Text) })
		switch {
		case len(words) == 0:
			names = append(names, "")
		case d.Language.TypeFirst:
			names = append(names, words[len(words)-1].Text)
		default:
			names = append(names, words[0].Text)
		}
	}
	return names
}

// fields returns the first name on each line of a type's body.
func (d definition) fields() (names []string) {
	for line := range strings.Lines(d.Code[d.body.start:d.body.end]) {
		for _, token := range syntax.Tokenize(line, 0) {
			if d.Language.IsName(token.Text) {
				names = append(names, token.Text)
				break
			}
		}
	}
	return names
}

// heading returns all that the users of a definition depend on.
func (d definition) heading() string {
	end := d.body.start
	if d.isType {
		end = d.body.end
	}
	return strings.Join(strings.Fields(d.Code[d.nameAt:end]), " ")
}
