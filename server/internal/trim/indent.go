package trim

import (
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// An indenter rewrites a reply's lines, in order, to the file's tabs or spaces.
type indenter struct {
	style text.Indent
	// previous is the last line with text.
	previous string
	// unit is the reply's spaces for one tab, fixed at the first line that uses spaces.
	unit int
}

func (s Site) indenter() *indenter {
	in := &indenter{style: s.Indent, previous: lastLine(strings.TrimRight(s.Before, " \t\n"))}
	// The cursor may be in a passage with a style of its own, such as a long string.
	line := lastLine(s.Before)
	if s.Indent.Tabs && strings.HasPrefix(line, "  ") || !s.Indent.Tabs && strings.HasPrefix(line, "\t") {
		in.style = text.Indent{}
	}
	return in
}

// first rewrites the reply's first line, which follows what is typed on the cursor's line.
func (in *indenter) first(typed, line string) string {
	switch {
	case isBlank(line):
		return ""
	case !isBlank(typed):
		return line
	}
	converted := in.convert(line)
	if in.style.Tabs && converted != line {
		// Spaces after tabs give the line's whole depth, of which a part is already there.
		return strings.TrimPrefix(converted, typed)
	}
	return converted
}

// next rewrites a line that follows previous.
func (in *indenter) next(previous, line string) string {
	if !isBlank(previous) {
		in.previous = previous
	}
	if isBlank(line) {
		return ""
	}
	return in.convert(line)
}

func (in *indenter) convert(line string) string {
	indent := text.Indentation(line)
	switch {
	case in.style.Width > 0:
		return strings.ReplaceAll(indent, "\t", strings.Repeat(" ", in.style.Width)) + line[len(indent):]
	case !in.style.Tabs, len(indent) < 2, strings.Contains(indent, "\t"):
		return line
	}
	if in.unit == 0 {
		in.unit = guessUnit(len(indent), in.expectedDepth(line))
	}
	return strings.Repeat("\t", len(indent)/in.unit) + line[len(indent)-len(indent)%in.unit:]
}

func (in *indenter) expectedDepth(line string) int {
	tabs := strings.Count(text.Indentation(in.previous), "\t")
	if syntax.OpensBlock(in.previous) {
		tabs++
	}
	if closesBlock(line) {
		tabs--
	}
	return tabs
}

func guessUnit(spaces, tabs int) int {
	for _, unit := range []int{2, 3, 8} {
		if spaces == unit*tabs {
			return unit
		}
	}
	if spaces%4 == 2 {
		return 2
	}
	return 4
}
