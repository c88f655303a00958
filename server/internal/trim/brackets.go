package trim

import "strings"

// A nesting follows brackets and quotes through code, whatever the language.
type nesting struct {
	// open counts the brackets not yet closed, and stray the closers that had no opener.
	open, stray int
	// quote is the one that opened the current string, or 0.
	quote   byte
	escaped bool
}

func scan(s string) (n nesting) {
	n.feed(s)
	return n
}

func (n *nesting) feed(s string) {
	for at := range len(s) {
		n.step(s, at)
	}
}

func (n *nesting) step(s string, at int) {
	switch b := s[at]; {
	case n.escaped:
		n.escaped = false
	case b == '\n' && n.quote != '`', b == n.quote:
		n.quote = 0
	case n.quote != 0:
		n.escaped = b == '\\'
	case b == '"', b == '`', b == '\'' && !isApostrophe(s[:at]):
		n.quote = b
	case b == '(', b == '[', b == '{':
		n.open++
	case isCloser(b) && n.open > 0:
		n.open--
	case isCloser(b):
		n.stray++
	}
}

// isApostrophe reports whether a ' after s is part of a word or of a Rust lifetime. f'…' is a string.
func isApostrophe(s string) bool {
	n := len(s)
	switch {
	case n == 0:
		return false
	case strings.IndexByte("fbr", s[n-1]) >= 0:
		return n > 1 && isWordByte(s[n-2])
	}
	return isWordByte(s[n-1]) || s[n-1] == '&' || s[n-1] == '<'
}

func isCloser(b byte) bool { return b == ')' || b == ']' || b == '}' }

// flaws counts what a line leaves unmatched.
func (n nesting) flaws() int {
	if n.quote != 0 {
		return n.open + n.stray + 1
	}
	return n.open + n.stray
}

// opensBlock reports whether the line after this one is likely to be indented deeper.
func opensBlock(line string) bool {
	line = strings.TrimSpace(line)
	if line == "" {
		return false
	}
	switch line[strings.LastIndexByte(line, ' ')+1:] {
	case "then", "do", "else", "begin", "repeat":
		return true
	}
	return strings.IndexByte(`{([:=>|\`, line[len(line)-1]) >= 0 || strings.Contains(line, "function") || strings.HasPrefix(line, "def ")
}
