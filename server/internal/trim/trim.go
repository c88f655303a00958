// Package trim turns a model's reply into text that is fit to insert at the cursor.
package trim

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"snek/server/internal/privacy"
	"snek/server/internal/prompt"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// A Site is the place that a reply is for.
type Site struct {
	// Before and After are the text around the cursor, as the model saw it.
	Before, After string
	Language      string
	Indent        text.Indent
	MaxLines      int
	// Stops are the format's tokens that end a reply, besides those reserved in every format.
	Stops []string
	// Chat is set for a model that may think aloud, introduce its answer or retype the line.
	Chat bool
}

func (s Site) language() *syntax.Language { return syntax.ByID(s.Language) }

// unclosed counts the brackets that code leaves open.
func (s Site) unclosed(code string) int { return len(s.language().Balance(code).Missing) }

// An End says how a reply ended.
type End int

const (
	// Open means that more may come. Only lines that no continuation could
	// change are kept, so each result extends the one before.
	Open End = iota
	// Cut means that a limit ended the reply, so that only its whole lines count.
	Cut
	// Finished means that the model ended the reply itself.
	Finished
)

// Clean returns the text to insert, and whether more of the reply could add nothing.
func (s Site) Clean(reply string, end End) (insert string, enough bool) {
	d := draft{text: strings.ReplaceAll(strings.TrimPrefix(reply, "\uFEFF"), "\r\n", "\n"), whole: end == Finished}
	if s.Chat {
		d.text = s.afterReasoning(d.text, end)
	}
	if at := prompt.IndexToken(d.text, s.Stops); at >= 0 {
		d.endAt(at)
	}
	looping := !d.whole && endsInLoop(d.text)
	if !d.whole {
		d.text = d.text[:strings.LastIndexByte(d.text, '\n')+1]
	}
	s.unfence(&d)
	s.dropEcho(&d)
	s.dropUnsafeLines(&d)

	if rest := firstLine(s.After); !isBlank(rest) {
		insert, enough = s.withinLine(d, rest)
	} else {
		insert, enough = s.block(d)
	}
	if insert = s.beforeOpenLiteral(insert); isBlank(insert) {
		insert = ""
	}
	return prompt.Unescape(insert), enough || looping || d.whole
}

// Start returns what an unfinished first line will probably begin with, or "" when it is too
// early to tell. It is for comparing with what the user types, never for showing.
func (s Site) Start(reply string) string {
	bare, line := unindent(reply), lastLine(s.Before)
	if s.Chat || strings.Contains(reply, "\n") || strings.HasPrefix(bare, "`") || strings.HasPrefix(unindent(line), bare) {
		return ""
	}
	d := draft{text: reply}
	s.dropEcho(&d)
	if isBlank(line) {
		return s.indenter().first(line, d.text)
	}
	return d.text
}

// A draft is a reply on its way through the rules. Until it is whole, it holds only complete lines.
type draft struct {
	text  string
	whole bool
}

func (d *draft) endAt(offset int) { d.text, d.whole = d.text[:offset], true }

// dropUnsafeLines ends the draft before the first line with a mask or a character that is not text.
func (s Site) dropUnsafeLines(d *draft) {
	// A reply may carry on a mask that ends at the cursor.
	lead, start := s.Before[max(len(s.Before)-2, 0):], 0
	for line := range strings.Lines(d.text) {
		if privacy.HasMask(lead+line) || strings.ContainsFunc(line, isUnsafe) {
			d.endAt(start)
			return
		}
		lead, start = "", start+len(line)
	}
}

// isUnsafe covers text.Opaque, which is a control character, and what invalid UTF-8 decodes to.
func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return r == utf8.RuneError || r == '\uFEFF' || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control)
}

// endsInLoop reports whether an unfinished line has long been repeating a few characters.
func endsInLoop(s string) bool {
	const length, maxPeriod = 240, 60
	line := lastLine(s)
	if len(line) < length {
		return false
	}
	line = line[len(line)-length:]
	for period := 1; period <= maxPeriod; period++ {
		if line[period:] == line[:length-period] {
			return true
		}
	}
	return false
}

func firstLine(s string) string {
	line, _, _ := strings.Cut(s, "\n")
	return line
}

func lastLine(s string) string { return s[strings.LastIndexByte(s, '\n')+1:] }

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func unindent(s string) string { return s[len(text.Indentation(s)):] }

func isWordByte(b byte) bool {
	return b == '_' || b >= utf8.RuneSelf || b >= '0' && b <= '9' || b|0x20 >= 'a' && b|0x20 <= 'z'
}

func countLetters(s string) (n int) {
	for _, r := range s {
		if unicode.IsLetter(r) {
			n++
		}
	}
	return n
}
