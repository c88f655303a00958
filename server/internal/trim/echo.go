package trim

import (
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxEcho bounds how far before the cursor an echo is looked for.
const maxEcho = 2048

// dropEcho removes the start of a reply that retypes what is before the cursor.
func (s Site) dropEcho(d *draft) {
	recent := s.Before[max(len(s.Before)-maxEcho, 0):]
	line := lastLine(recent)
	if dropEchoedLines(d, recent) {
		return
	}
	if isBlank(line) {
		if s.echoesIndent(line, d.text) {
			d.text = d.text[len(line):]
		}
		return
	}
	if n := s.echoInLine(unindent(line), d.text); n > 0 {
		d.text = d.text[n:]
	} else if strings.HasSuffix(line, " ") && text.Indentation(d.text) == " " {
		d.text = d.text[1:]
	}
}

// dropEchoedLines handles an echo that starts on an earlier line, and reports whether there is one.
func dropEchoedLines(d *draft, recent string) bool {
	// Closers such as "end" rightly follow each other.
	const minLetters = 6
	reply := strings.TrimLeft(d.text, " \t\n")
	if reply == "" {
		return false
	}
	for strings.Contains(recent, "\n") {
		recent = unindent(recent)
		switch {
		case strings.HasPrefix(reply, recent) && countLetters(recent) >= minLetters:
			d.text = reply[len(recent):]
			return true
		case !d.whole && strings.HasPrefix(recent, reply) && countLetters(recent) >= minLetters:
			d.text = "" // the next line will tell
			return true
		}
		_, recent, _ = strings.Cut(recent, "\n")
	}
	return false
}

// echoesIndent reports whether the reply repeats the cursor's indentation, where no deeper line could stand.
func (s Site) echoesIndent(indent, reply string) bool {
	if indent == "" || !strings.HasPrefix(reply, indent) {
		return false
	}
	previous := lastLine(strings.TrimRight(s.Before, " \t\n"))
	switch depth := len(text.Indentation(previous)); {
	case len(indent) > depth:
		return true
	case len(indent) < depth:
		return s.Chat
	}
	return !syntax.OpensBlock(previous) && !strings.HasPrefix(unindent(reply), ".")
}

// echoInLine returns the length of the reply's start that retypes the end of line.
func (s Site) echoInLine(line, reply string) int {
	bare := unindent(reply)
	// A line that ends in a space is unfinished, so starting it again below is an echo too.
	if strings.HasSuffix(line, " ") {
		bare = strings.TrimLeft(reply, " \t\n")
	}
	skipped := len(reply) - len(bare)
	isMarker := len(line) > 1 && strings.Trim(line, "/#-;*> ") == "" && strings.HasSuffix(line, " ")
	if strings.HasPrefix(bare, line) && (isMarker || countLetters(line) > 0 && (len(line) > 1 || s.Chat)) {
		// After "pub", " public" is a new word.
		if skipped == 0 || !isWordByte(line[len(line)-1]) || s.Chat || strings.ContainsAny(line, " (.") {
			return skipped + len(line)
		}
	}
	for start := 1; start < len(line); start++ {
		overlap := line[start:]
		if !isWordByte(line[start-1]) && isWordByte(line[start]) && strings.HasPrefix(reply, overlap) && s.isEcho(overlap, line, reply) {
			return len(overlap)
		}
	}
	return 0
}

// isEcho tells a retyped end of the line from code that repeats itself, as lists and nested calls do.
func (s Site) isEcho(overlap, line, reply string) bool {
	switch last := strings.TrimRight(overlap, " "); {
	case countLetters(overlap) < 2, countLetters(overlap) < 3 && !s.Chat:
		return false
	case strings.HasSuffix(last, "("):
		return s.unclosed(line+firstLine(reply)+firstLine(s.After)) > 0 || s.Chat
	case isWordByte(overlap[len(overlap)-1]):
		return true
	}
	return s.Chat
}
