package stage

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/text"
)

// splitWords cuts a line into names, runs of blanks and single other characters.
func splitWords(line string) []string {
	const name, blank, other = 0, 1, 2
	var words []string
	start, previous := 0, other
	for at, r := range line {
		class := other
		switch {
		case combines(r):
			continue
		case text.IsWordRune(r):
			class = name
		case r == ' ' || r == '\t':
			class = blank
		}
		if at > start && (class != previous || class == other) {
			words, start = append(words, line[start:at]), at
		}
		previous = class
	}
	if start < len(line) {
		words = append(words, line[start:])
	}
	return words
}

// combines reports whether r has no cell of its own, and so must stay with the character before it.
func combines(r rune) bool { return unicode.IsMark(r) || r == '\u200d' }

func startsCombining(s string) bool {
	r, _ := utf8.DecodeRuneInString(s)
	return combines(r)
}

// diffWords returns the edits between two versions of the line at base. A word
// that only gains or loses characters at one place shows just those.
func diffWords(base int, old, updated string) []text.Edit {
	line, from, to, start := text.New(old), splitWords(old), splitWords(updated), 0
	// Where an addition could go in two places, the later one is how it would be typed.
	for len(from) > 0 && len(to) > 0 && from[0] == to[0] {
		from, to, start = from[1:], to[1:], start+len(from[0])
	}
	var edits []text.Edit
	for _, edit := range text.DiffPieces(start, from, to) {
		// A lone blank between two changes reads better as part of one.
		if last := len(edits) - 1; last >= 0 && edit.Start-edits[last].End <= 1 &&
			strings.TrimSpace(old[edits[last].End:edit.Start]) == "" {
			edit, edits = text.Combine(line, []text.Edit{edits[last], edit}), edits[:last]
		}
		edits = append(edits, edit)
	}
	for i, edit := range edits {
		small := edit.Minimal(line)
		if (small.Start == small.End || small.Text == "") &&
			!slices.ContainsFunc([]string{small.Text, old[small.Start:], old[small.End:]}, startsCombining) {
			edit = small
		}
		edits[i] = edit.Moved(base)
	}
	return edits
}
