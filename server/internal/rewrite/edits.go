package rewrite

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/privacy"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const fence = "```"

// Edits reads a finished reply as the region's new text. Whatever the reply
// leaves out at either end stays, and a reply that is no rewrite gives no edit.
func (r Region) Edits(reply string) []text.Edit {
	lines, clean := r.read(r.unfenced(reply))
	if !clean || filled(lines) == 0 {
		return nil
	}
	return r.place(complete(text.SplitLines(r.Text), lines))
}

// Replace returns the edits that make the region's escaped text into updated. It is for
// a model that names what it replaces, so that missing lines are known to be deletions.
func (r Region) Replace(updated string) []text.Edit {
	lines, clean := r.read(updated)
	if !clean {
		return nil
	}
	old := text.SplitLines(r.Text)
	return r.place(slices.DeleteFunc(diff(old, lines), func(h hunk) bool { return h.end == len(old) && h.isBlank() }))
}

// EarlyEdits returns the edits that are already certain in the start of a reply.
func (r Region) EarlyEdits(soFar string) []text.Edit {
	lines, clean := r.read(r.unfenced(wholeLines(soFar)))
	if !clean {
		return nil
	}
	return r.place(certain(text.SplitLines(r.Text), lines))
}

// read returns a reply's lines as they would be in the file, and whether they are free of markers.
func (r Region) read(reply string) (lines []string, clean bool) {
	known := map[string]string{}
	for line := range strings.Lines(r.Text) {
		known[Escape(line)] = line
	}
	for line := range strings.Lines(r.Text) {
		known[line] = line
	}
	lines = linesOf(strings.ReplaceAll(reply, "\r\n", "\n"))
	for i, line := range lines {
		original, copied := known[line]
		switch {
		case copied:
			lines[i] = original
		case hasMarker(line) || strings.ContainsFunc(line, isGarbage):
			return nil, false
		default:
			lines[i] = unescape(line)
		}
	}
	return lines, true
}

// unfenced returns the code in a reply, unless fences may be the file's own text.
func (r Region) unfenced(reply string) string {
	before, rest, found := strings.Cut("\n"+reply, "\n"+fence)
	if !found || strings.Contains(r.Text, fence) || syntax.Of(r.file).ID == "markdown" {
		return reply
	}
	_, rest, _ = strings.Cut(rest, "\n")
	inside, _, closed := strings.Cut("\n"+rest, "\n"+fence)
	switch {
	case closed:
		return strings.TrimPrefix(inside+"\n", "\n")
	case strings.TrimSpace(before) == "":
		return rest
	}
	return before[1:] + "\n"
}

// isGarbage lets text.Opaque through, so that a change to its line costs only that edit.
func isGarbage(r rune) bool {
	return r == utf8.RuneError || unicode.IsControl(r) && !strings.ContainsRune("\t\n"+text.Opaque, r)
}

// place turns hunks into edits of the file, without those that touch a secret or a cut end of a line.
func (r Region) place(hunks []hunk) []text.Edit {
	starts := []int{0}
	for line := range strings.Lines(r.Text) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	var edits []text.Edit
	dropped := false
	for _, h := range hunks {
		parts := []text.Edit{r.locate(text.Edit{Start: starts[h.start], End: starts[h.end], Text: strings.Join(h.lines, "")})}
		// Line by line, the last check can drop one change and keep its neighbour. It must see an undo whole.
		if len(h.old) == len(h.lines) && !r.history.Undoes(r.file, parts[0]) {
			parts = parts[:0]
			for i, line := range h.lines {
				parts = append(parts, r.locate(text.Edit{Start: starts[h.start+i], End: starts[h.start+i+1], Text: line}))
			}
		}
		if slices.ContainsFunc(parts, r.forbids) {
			dropped = true
		} else {
			edits = append(edits, parts...)
		}
	}
	return slices.DeleteFunc(edits, func(edit text.Edit) bool {
		// What a dropped edit would have written may be what another one takes away.
		return edit.IsEmpty() || dropped && edit.Text == ""
	})
}

// locate makes an edit of whole lines in Text minimal, and moves it to the file.
func (r Region) locate(edit text.Edit) text.Edit {
	size := r.End - r.Start
	if edit.End > size {
		// The last newline is not the file's, so the one before these lines takes its place.
		switch {
		case edit.Start > size:
			edit.Text = "\n" + edit.Text
		case edit.Text == "":
			edit.Start = max(edit.Start-1, 0)
		}
		edit.Start, edit.End, edit.Text = min(edit.Start, size), size, Chomp(edit.Text)
	}
	return edit.Minimal(text.New(r.Text)).Moved(r.Start)
}

func (r Region) forbids(edit text.Edit) bool {
	if edit.IsEmpty() {
		return false
	}
	doc := r.file.Doc
	from, to := max(edit.Start-1, r.Start), min(edit.End+1, r.End)
	return privacy.HasMask(edit.Text) || doc.Slice(from, to) != r.Text[from-r.Start:to-r.Start] ||
		edit.Start == r.Start && r.Start > doc.LineStart(doc.LineAt(r.Start)) ||
		edit.End == r.End && len(r.Text) > r.End-r.Start && r.End < doc.LineEnd(doc.LineAt(r.End))
}
