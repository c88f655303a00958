package repeat

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxAlignmentGap is how many lines below its newest example an alignment applies.
const maxAlignmentGap = 8

// An alignment moves what stands in one column to another, on the lines below its newest example.
type alignment struct{ from, to int }

func (a alignment) key() string { return fmt.Sprint("align ", a.from, " ", a.to) }

// alignmentExamples reads a hunk that changes only the width of one gap.
func (h hunk) alignmentExamples() []*example {
	was, now := h.was.slice(h.old), h.now.slice(h.new)
	head := text.CommonPrefix(was, now)
	from, to := syntax.SkipSpace(was, head), syntax.SkipSpace(now, head)
	if head <= len(text.Indentation(was)) || from == len(was) || was[from:] != now[to:] || was[from-1] != ' ' || now[to-1] != ' ' ||
		strings.Contains(was[:from]+now[:to], "\n") {
		return nil
	}
	at := h.old.Start + from
	return []*example{h.example(alignment{width(was[:from]), width(now[:to])}, span{at, at}, h.new.Start)}
}

func (a alignment) needles(active *activeRule, file text.File) []string {
	return affixEdit{}.needles(active, file)
}

func (a alignment) match(active *activeRule, w *window, at int) (match, bool) {
	previous := active.examples[0].offset - w.Base
	if previous < 0 || previous > at || strings.Count(w.Text[previous:at], "\n") >= maxAlignmentGap || strings.Contains(w.Text[previous:at+1], "\n\n") {
		return match{}, false
	}
	line := w.Line(at + 1)
	end, ok := columnStart(line, a.from)
	start := syntax.SkipSpaceBack(line, end)
	gap := end - start + a.to - a.from
	edit := text.Edit{Start: at + 1 + start, End: at + 1 + end, Text: strings.Repeat(" ", max(gap, 0))}
	return match{edit: edit, seen: span{edit.End, edit.End}}, ok && gap > 0
}

func width(s string) int { return utf8.RuneCountInString(s) }

// columnStart returns the offset of a column, and whether something other than a line's first word starts there after a space.
func columnStart(line string, column int) (int, bool) {
	for at := range line {
		if column--; column < 0 {
			return at, at > len(text.Indentation(line)) && line[at-1] == ' ' && line[at] != ' '
		}
	}
	return 0, false
}

// keepColumn returns the edit that holds an aligned column in place, when text before an offset on its line grows.
func (w *window) keepColumn(from, growth int) (text.Edit, bool) {
	start, end := w.LineStart(from), w.LineEnd(from)
	found := strings.Index(w.Text[from:end], "  ")
	if found < 0 || growth == 0 {
		return text.Edit{}, false
	}
	gap := span{from + found, syntax.SkipSpace(w.Text[:end], from+found)}
	column := width(w.Text[start:gap.End])
	_, above := columnStart(w.Line(max(start-1, 0)), column)
	_, below := columnStart(w.Line(w.NextLine(end)), column)
	edit := text.Edit{Start: gap.Start, End: gap.End, Text: strings.Repeat(" ", max(1, gap.End-gap.Start-growth))}
	return edit, (above && start > 0 || below && end < len(w.Text)) && w.KindAt(gap.Start) == syntax.Code
}
