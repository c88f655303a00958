package repeat

import (
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// windowRadius is how much text a window holds on each side of its centre.
	windowRadius = 32 << 10
	// mentionBytes is how far before a place mentions looks.
	mentionBytes = 2048
)

// A window is a run of a file's lines, copied out of the rope and scanned. Rules work on windows, with offsets into Text.
type window struct {
	*syntax.Source
	file   text.File
	centre int
	// onDisk is set for a whole file from the index, whose Doc is not built until it is needed.
	onDisk bool
	// These keep the results of sourceAt, declarations and importOf.
	plain    *syntax.Source
	declared map[string][]declaration
	imports  map[string]string
}

func windowAround(file text.File, centre int) *window {
	doc := file.Doc
	start, end := max(centre-windowRadius, 0), centre+windowRadius
	if line := doc.LineStart(doc.LineAt(start)); start-line <= syntax.MaxLineBytes {
		start = line
	}
	if line := doc.LineStart(doc.LineAt(end) + 1); line-end <= syntax.MaxLineBytes {
		end = line
	}
	return &window{Source: syntax.Of(file).ScanPart(doc.Slice(start, end), start), file: file, centre: centre}
}

func windowOnDisk(file text.File, content string) *window {
	return &window{Source: syntax.Of(file).Scan(content), file: file, onDisk: true}
}

// sourceAt returns the source in which to pair the brackets around an offset. Inside a string or a comment, which may
// quote code, every bracket counts.
func (w *window) sourceAt(at int) *syntax.Source {
	if w.KindOfCursor(at) == syntax.Code {
		return w.Source
	}
	if w.plain == nil {
		w.plain = plainText.Scan(w.Text)
	}
	return w.plain
}

func (w *window) isBalanced(s span) bool {
	openers, closers := w.sourceAt(s.Start).Unmatched(s.Start, s.End)
	return len(openers)+len(closers) == 0
}

// mentions reports whether a word stands shortly before a place.
func (w *window) mentions(word string, at int) bool {
	return strings.Contains(w.Text[max(0, at-mentionBytes):at], word)
}

// extent returns a local's scope in the file's offsets, reading on where it is longer than the window.
func (w *window) extent(b syntax.Binding) span {
	whole, depth := span{w.Base + b.Scope.Start, w.Base + b.Scope.End}, len(text.Indentation(w.Line(b.Scope.Start)))
	if b.Scope.Start == 0 && w.Base > 0 {
		depth = 0
	}
	_, ended := w.DeeperEnd(b.Scope.End, depth)
	for windows, last := 0, w; !ended && last.Base+len(last.Text) < w.file.Doc.Len() && windows < maxDistantWindows; windows++ {
		last = windowAround(w.file, whole.End+windowRadius)
		whole.End, ended = last.DeeperEnd(0, depth)
		whole.End += last.Base
	}
	return whole
}

// minimalChange returns what an edit removes and adds, without the prefix and suffix that it leaves unchanged.
func (w *window) minimalChange(edit text.Edit) (removed, added string) {
	old := w.Text[edit.Start:edit.End]
	head := text.CommonPrefix(old, edit.Text)
	tail := text.CommonSuffix(old[head:], edit.Text[head:])
	return old[head : len(old)-tail], edit.Text[head : len(edit.Text)-tail]
}

// unpairsBracket reports whether an edit only swaps a closing bracket that fits its opener for another kind.
func (w *window) unpairsBracket(edit text.Edit) bool {
	removed, added := w.minimalChange(edit)
	if len(removed) != 1 || len(added) != 1 || !syntax.IsCloser(added[0]) {
		return false
	}
	at := edit.Start + text.CommonPrefix(w.Text[edit.Start:edit.End], edit.Text)
	opener := w.Opening(at)
	return opener >= 0 && syntax.Partner(w.Code[opener]) == w.Code[at]
}

// A span is a range of bytes.
type span syntax.Span

func (w *window) slice(s span) string { return w.Text[s.Start:s.End] }

func (s span) holds(offset int) bool { return s.Start <= offset && offset < s.End }

func (s span) replacedBy(updated string) text.Edit {
	return text.Edit{Start: s.Start, End: s.End, Text: updated}
}

// after returns where a run of lines is after an edit.
func (s span) after(edit text.Edit) span {
	if s.Start == s.End {
		return s
	}
	return span{edit.Shift(s.Start), edit.Shift(s.End-1) + 1}
}
