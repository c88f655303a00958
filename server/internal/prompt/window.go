package prompt

import (
	"strings"
	"unicode/utf8"

	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

// unsentAfter is how much follows the cursor in Parts when only the reply's trimming needs it.
const unsentAfter = 512

// window returns at most room bytes around the cursor. Its start lies on a grid
// counted from the file's start, and its end on one counted from the file's end,
// so typing moves neither until a whole step has been typed.
func window(doc text.Doc, cursor, room int, prefixOnly bool) (before, after string) {
	cursor = min(max(cursor, 0), doc.Len())
	step, following := room/8, doc.Len()-cursor
	behind, ahead := room-room/4, room/4
	switch {
	case prefixOnly:
		behind, ahead = room, max(unsentAfter, 2*step)
	case following < ahead:
		ahead = min(ahead, roundUp(following, step))
		behind = room - ahead
	case cursor < behind:
		behind = min(behind, roundUp(cursor, step))
		ahead = room - behind
	}
	start := roundUp(max(cursor-behind, 0), step)
	end := doc.Len() - roundUp(max(following-ahead, 0), step)

	from := max(start-privacy.MaskReach, 0)
	masked := privacy.Mask(doc.Slice(from, end+privacy.MaskReach))
	before, after = masked[start-from:cursor-from], head(masked[cursor-from:], end-cursor)
	if start == 0 {
		before = strings.TrimPrefix(before, bom)
	} else if newline := strings.IndexByte(before[:step], '\n'); newline >= 0 {
		before = before[newline+1:]
	}
	if newline := strings.LastIndexByte(after, '\n'); end < doc.Len() && newline >= max(len(after)-step, 0) {
		after = after[:newline+1]
	}
	if cursor == 0 {
		after = strings.TrimPrefix(after, bom)
	}
	// Escaping adds bytes, which come off the far ends.
	return tail(escape(before), behind), head(escape(after), ahead)
}

func roundUp(n, step int) int { return (n + step - 1) / step * step }

// head returns the whole runes in the first n bytes of s.
func head(s string, n int) string {
	if n >= len(s) {
		return s
	}
	for n > 0 && !utf8.RuneStart(s[n]) {
		n--
	}
	return s[:n]
}

// tail returns the whole runes in the last n bytes of s.
func tail(s string, n int) string {
	start := max(len(s)-n, 0)
	for start < len(s) && !utf8.RuneStart(s[start]) {
		start++
	}
	return s[start:]
}
