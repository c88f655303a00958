package prompt

import (
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// Prose is the language of a snippet that is not code.
const Prose = "markdown"

// Comment returns one line as a comment in a language, with its newline.
func Comment(language, line string) string {
	return syntax.ByID(language).Comment(line) + "\n"
}

// Described returns a snippet's text, under its description as a comment.
func Described(s predict.Snippet) string {
	if s.Description == "" {
		return s.Text
	}
	return Comment(s.Language, s.Description) + s.Text
}

// BuildPlain is Build for a model without cross-file tokens. It returns the
// prefix too: each snippet under a comment with its path, then the current file.
func BuildPlain(req predict.Request, tokens int, prefixOnly bool) (parts Parts, prefix string, err error) {
	heading := Comment(req.File.Language, Label(req.File.Path))
	// One byte is kept for the newline that stands in for an empty suffix.
	layout := Layout{Fixed: len(heading) + 1, Snippet: underComment(req.File), PrefixOnly: prefixOnly}
	if parts, err = Build(req, tokens, layout); err != nil || parts.Context == "" {
		return parts, parts.Before, err
	}
	return parts, parts.Context + heading + parts.Before, nil
}

func underComment(current text.File) func(predict.Snippet) string {
	return func(s predict.Snippet) string {
		var out strings.Builder
		out.WriteString(Comment(current.Language, s.Path))
		if s.Language != Prose {
			return out.String() + Described(s) + "\n"
		}
		for line := range strings.Lines(s.Description + "\n" + s.Text) {
			if line != "\n" {
				out.WriteString(Comment(current.Language, strings.TrimSuffix(line, "\n")))
			}
		}
		return out.String() + "\n"
	}
}
