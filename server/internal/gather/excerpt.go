package gather

import (
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// Text is masked together with its surroundings and cut afterwards, since a secret that is cut in half is not recognised.

// maskedHead masks and returns at most limit bytes from the start of s.
func maskedHead(s string, limit int) string {
	return clip(privacy.Mask(s[:min(len(s), limit+privacy.MaskReach)]), limit)
}

// maskedRange returns a masked copy of a part of s.
func maskedRange(s string, start, end int) string {
	from := max(start-privacy.MaskReach, 0)
	return strings.Clone(privacy.Mask(s[from:min(end+privacy.MaskReach, len(s))])[start-from : end-from])
}

// maskedLines masks and returns at most limit bytes of a document's lines from first up to end.
func maskedLines(doc text.Doc, first, end, limit int) string {
	start := doc.LineStart(first)
	size := min(max(doc.LineStart(end)-start, 0), limit+1)
	from := max(start-privacy.MaskReach, 0)
	return clip(maskedRange(doc.Slice(from, start+size+privacy.MaskReach), start-from, start-from+size), limit)
}

// excerpt returns the lines of a file between two offsets.
func excerpt(path, content string, start, end int) predict.Snippet {
	first, masked := strings.Count(content[:start], "\n"), maskedRange(content, start, end)
	return predict.Snippet{
		Path: strings.Clone(path), Language: syntax.ByPath(path).ID, StartLine: first, EndLine: first + countLines(masked), Text: masked,
	}
}
