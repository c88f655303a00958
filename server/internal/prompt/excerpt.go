package prompt

import (
	"strings"
	"unicode/utf8"

	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/text"
)

// An Excerpt is a masked part of a file, for a caller that chooses a prompt's window itself.
// Its methods take offsets in the file.
type Excerpt struct {
	start  int
	masked string
}

// NewExcerpt masks a range of a document, which may reach past the document's ends.
func NewExcerpt(doc text.Doc, start, end int) Excerpt {
	start, end = max(start, 0), min(end, doc.Len())
	from := max(start-privacy.MaskReach, 0)
	masked := privacy.Mask(doc.Slice(from, end+privacy.MaskReach))[start-from : end-from]
	if rest, marked := strings.CutPrefix(masked, bom); marked && start == 0 {
		return Excerpt{len(bom), rest}
	}
	return Excerpt{start, masked}
}

// Slice returns as much of a range as the excerpt has. It still needs Escape.
func (e Excerpt) Slice(start, end int) string {
	end = min(max(end-e.start, 0), len(e.masked))
	return e.masked[min(max(start-e.start, 0), end):end]
}

// Boundary returns the first start of a line from offset to limit, or else the first start of a character.
// The start of the file counts as that of a line.
func (e Excerpt) Boundary(offset, limit int) int {
	if offset <= 0 {
		return 0
	}
	if newline := strings.IndexByte(e.Slice(offset-1, limit), '\n'); newline >= 0 {
		return max(offset-1, e.start) + newline + 1
	}
	offset = max(offset, e.start)
	for s := e.Slice(offset, offset+utf8.UTFMax); s != "" && !utf8.RuneStart(s[0]); s = s[1:] {
		offset++
	}
	return offset
}

// PlainSnippets is Snippets for a model without cross-file tokens, as in BuildPlain.
func PlainSnippets(req predict.Request, room int) string {
	return Snippets(req.Context, room, underComment(req.File))
}
