package text

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// DiffPieces returns the edits that turn the joined old pieces into the joined
// new ones, keeping pieces whole. Offsets count from base.
func DiffPieces(base int, old, updated []string) []Edit {
	var edits []Edit
	piece, offset := 0, base
	advance := func(to int) int {
		for ; piece < to; piece++ {
			offset += len(old[piece])
		}
		return offset
	}
	for _, diff := range lcs.DiffLines(old, updated) {
		edits = append(edits, Edit{
			Start: advance(diff.Start),
			End:   advance(diff.End),
			Text:  strings.Join(updated[diff.ReplStart:diff.ReplEnd], ""),
		})
	}
	return edits
}

// SplitLines cuts s after each newline.
func SplitLines(s string) []string { return slices.Collect(strings.Lines(s)) }

// Hunks returns the runs of whole lines that an edit changes in d.
func (e Edit) Hunks(d Doc) []Edit {
	start, end := d.LineStart(d.LineAt(e.Start)), d.LineStart(d.LineAt(e.End)+1)
	updated := d.Slice(start, e.Start) + e.Text + d.Slice(e.End, end)
	return DiffPieces(start, SplitLines(d.Slice(start, end)), SplitLines(updated))
}

// Combine returns one edit with the effect in d of several sorted ones.
func Combine(d Doc, edits []Edit) Edit {
	if len(edits) == 0 {
		return Edit{}
	}
	var out strings.Builder
	end := edits[0].Start
	for _, edit := range edits {
		out.WriteString(d.Slice(end, edit.Start))
		out.WriteString(edit.Text)
		end = edit.End
	}
	return Edit{Start: edits[0].Start, End: end, Text: out.String()}
}

// Moved returns the edit at a place that is delta bytes further on.
func (e Edit) Moved(delta int) Edit {
	return Edit{Start: e.Start + delta, End: e.End + delta, Text: e.Text}
}
