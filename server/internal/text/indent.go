package text

import "strings"

// indentReach bounds the bytes read on each side of the offset.
const indentReach = 2048

// An Indent is a style of indentation. The zero Indent means that nothing is indented.
type Indent struct {
	Tabs bool
	// Width is the spaces in one level, and 0 with Tabs.
	Width int
}

// An IndentSetting is how an editor indents a file, as LSP's FormattingOptions give it.
type IndentSetting struct {
	InsertSpaces bool `json:"insertSpaces"`
	TabSize      int  `json:"tabSize"`
	// Default marks a setting that neither the user nor the file type chose. The file's own style outranks it.
	Default bool `json:"default"`
}

// maxIndentWidth bounds the width that is taken from an editor.
const maxIndentWidth = 16

// IndentAt returns the style for new lines at offset. The editor's setting chooses between tabs and
// spaces, and the lines nearby give the width if they use spaces too.
func (f File) IndentAt(offset int) Indent {
	near, setting := f.Doc.IndentNear(offset), f.Indent
	switch {
	case setting.TabSize <= 0, setting.Default && near != Indent{}, setting.InsertSpaces && near.Width > 0:
		return near
	case setting.InsertSpaces:
		return Indent{Width: min(setting.TabSize, maxIndentWidth)}
	}
	return Indent{Tabs: true}
}

// Indentation returns the spaces and tabs that start line.
func Indentation(line string) string {
	n := 0
	for n < len(line) && (line[n] == ' ' || line[n] == '\t') {
		n++
	}
	return line[:n]
}

// IndentNear returns the style of most lines around offset.
func (d Doc) IndentNear(offset int) Indent {
	sample := d.Slice(offset-indentReach, offset+indentReach)
	if offset > indentReach {
		_, sample, _ = strings.Cut(sample, "\n")
	}
	var tabbed, spaced, previous int
	var steps [9]int // how often the depth changed by each number of spaces
	for line := range strings.SplitSeq(sample, "\n") {
		depth := len(Indentation(line))
		switch {
		case depth == len(line), depth%2 == 1 && line[0] == ' ' && line[depth] == '*': // blank, or inside a block comment
			continue
		case line[0] == '\t':
			tabbed++
			continue
		case depth > 1:
			spaced++
		}
		if step := max(depth-previous, previous-depth); step < len(steps) {
			steps[step]++
		}
		previous = depth
	}
	switch {
	case tabbed+spaced == 0:
		return Indent{}
	case tabbed >= spaced:
		return Indent{Tabs: true}
	}
	width := 4
	for _, other := range []int{2, 3, 8} {
		if steps[other] > steps[width] {
			width = other
		}
	}
	return Indent{Width: width}
}
