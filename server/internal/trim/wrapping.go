package trim

import (
	"strings"

	"snek/server/internal/syntax"
)

const fence = "```"

// unfence keeps what is inside a code fence, and nothing after a closing one.
func (s Site) unfence(d *draft) {
	body := strings.TrimLeft(d.text, " \n")
	if s.Chat && !s.isMarkdown() && isIntroduction(firstLine(body)) {
		rest := strings.TrimLeft(body[len(firstLine(body)):], " \n")
		if rest == "" && !d.whole {
			d.text = "" // the next line will tell
			return
		}
		if strings.HasPrefix(rest, fence) {
			body = rest
		}
	}
	info, opened := strings.CutPrefix(firstLine(body), fence)
	if s.isMarkdown() && (!s.Chat || info != "markdown" && info != "md") {
		return // fences are this file's own text
	}
	switch {
	case opened && strings.HasSuffix(info, fence) && strings.Trim(info, "`") != "":
		d.text, d.whole = strings.Trim(info, "`"), true
		return
	case opened && (s.Chat || info != "" || body == d.text):
		_, d.text, _ = strings.Cut(body, "\n")
	}
	start := 0
	for line := range strings.Lines(d.text) {
		code, closes := strings.CutSuffix(strings.TrimRight(line, " \n"), fence)
		switch {
		case strings.HasPrefix(unindent(line), fence):
			d.endAt(start)
			return
		case closes && !s.isComment(start, code):
			d.endAt(start + len(code))
			return
		}
		start += len(line)
	}
}

// isComment reports whether the reply's line at offset is a comment, where a fence may mark an example.
func (s Site) isComment(offset int, line string) bool {
	if offset == 0 {
		line = lastLine(s.Before) + line
	}
	// A line that starts with a star continues a block comment.
	return strings.HasPrefix(unindent(line), "*") || s.language().Scan(line).KindOfCursor(len(line)) == syntax.Comment
}

func (s Site) isMarkdown() bool { return s.language().ID == "markdown" }

// isIntroduction recognises a sentence such as "Here is the missing code:".
func isIntroduction(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line[0] >= 'A' && line[0] <= 'Z' && strings.IndexByte(":.!", line[len(line)-1]) >= 0 &&
		!strings.ContainsAny(line, "={};")
}
