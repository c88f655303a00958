package syntax

import "strings"

// maxBracketBytes bounds the search for a matching bracket.
const maxBracketBytes = 8 << 10

func isOpener(b byte) bool { return b == '(' || b == '[' || b == '{' }

// IsCloser reports whether a byte is a closing bracket.
func IsCloser(b byte) bool { return b == ')' || b == ']' || b == '}' }

// Partner returns the closer of an opening bracket.
func Partner(opener byte) byte { return ")]}"[strings.IndexByte("([{", opener)] }

// Closing returns the offset of the bracket that closes the one at open, or -1 if there is none within 8 KiB.
func (s *Source) Closing(open int) int {
	depth := 0
	for i, b := range []byte(s.Code[open:min(len(s.Code), open+maxBracketBytes)]) {
		switch b {
		case '(', '[', '{':
			depth++
		case ')', ']', '}':
			if depth--; depth == 0 {
				return open + i
			}
		}
	}
	return -1
}

// Opening returns the offset of the innermost bracket that is open at an offset, or -1 if there is none within 8 KiB.
func (s *Source) Opening(from int) int {
	depth := 0
	for at := from - 1; at >= max(0, from-maxBracketBytes); at-- {
		switch s.Code[at] {
		case ')', ']', '}':
			depth++
		case '(', '[', '{':
			if depth--; depth < 0 {
				return at
			}
		}
	}
	return -1
}

// A Balance is what a text leaves unmatched. The zero Balance is that of a balanced text.
type Balance struct {
	// Missing holds the closers of the brackets that are still open, innermost first.
	Missing string
	// Stray counts the closers that had no opener.
	Stray int
	// Closer is what would end the string or comment in which the text ends. A line comment needs none.
	Closer string
}

// Unmatched returns the offsets of the brackets between two offsets that have no partner there, in order.
// Brackets in strings and comments do not count.
func (s *Source) Unmatched(start, end int) (openers, closers []int) {
	for at := start; at < end; at++ {
		switch b := s.Code[at]; {
		case isOpener(b):
			openers = append(openers, at)
		case IsCloser(b) && len(openers) > 0:
			openers = openers[:len(openers)-1]
		case IsCloser(b):
			closers = append(closers, at)
		}
	}
	return openers, closers
}

// Balance returns what the text between two offsets leaves unmatched.
func (s *Source) Balance(start, end int) Balance {
	openers, closers := s.Unmatched(start, end)
	missing := make([]byte, len(openers))
	for i, at := range openers {
		missing[len(openers)-1-i] = Partner(s.Code[at])
	}
	b := Balance{Missing: string(missing), Stray: len(closers)}
	if r := s.RegionAt(end - 1); r.End > end || r.Unclosed {
		b.Closer = r.Closer
	}
	return b
}

// Balance returns what a text that starts in code leaves unmatched.
func (l *Language) Balance(s string) Balance { return l.Scan(s).Balance(0, len(s)) }

// UnitEnd returns the end of the word, string, bracketed text or other byte at an offset.
// It returns -1 at a bracket that has no partner after it.
func (s *Source) UnitEnd(at int) int {
	switch b := s.Code[at]; {
	case IsCloser(b):
		return -1
	case isOpener(b):
		if end := s.Closing(at); end >= 0 {
			return end + 1
		}
		return -1
	case b == '"':
		if r := s.RegionAt(at); r.Start == at {
			return max(at+1, r.End)
		}
	}
	return max(at+1, WordEnd(s.Text, at))
}

// OpensBlock reports whether, in any language, the line after this one is likely to be indented deeper.
func OpensBlock(line string) bool {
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
