package repeat

import (
	"strings"

	"snek/server/internal/text"
)

// depthOf returns a line's indentation, or -1 for a line that says nothing about nesting.
func depthOf(line string) int {
	depth := len(text.Indentation(line))
	if depth == len(line) || line[depth] == '#' || startsComment(line, depth) ||
		depth == 0 && line[wordEnd(line, 0):] == ":" && !reserved[line[:len(line)-1]] && line != "try:" { // a label
		return -1
	}
	return depth
}

// continuesHeader reports whether a line is the tail of a header that began above, at the same depth.
func continuesHeader(line string) bool {
	first, rest := firstToken(line)
	rest = strings.TrimSpace(rest)
	return first == "{" && rest == "" || first == "where" ||
		(first == ")" || first == "}" && strings.Contains(rest, ")") && !strings.Contains(rest, "else")) &&
			(strings.HasSuffix(rest, "{") || strings.HasSuffix(rest, ":"))
}

// parent returns the start of the header of the block that holds the line at start, or -1.
func (w *window) parent(start int) int {
	line := w.line(start)
	depth := len(text.Indentation(line))
	if continuesHeader(line) {
		depth++
	}
	for start > 0 && depth > 0 {
		end := start - 1
		start = w.lineStart(end)
		line = w.text[start:end]
		if d := depthOf(line); d >= 0 && d < depth {
			if !continuesHeader(line) {
				return start
			}
			depth = d + 1
		}
	}
	return -1
}

// blockEnd returns the end of the lines that belong to the header at start.
func (w *window) blockEnd(start int) int {
	end, _ := w.endOfDeeper(w.nextLine(start), len(text.Indentation(w.line(start))))
	return end
}

// endOfDeeper returns the end of a run of lines that are indented deeper than depth. seen is false if the run may go
// on past the window.
func (w *window) endOfDeeper(start, depth int) (end int, seen bool) {
	end = start
	for at := start; at < len(w.text); {
		line := w.text[at:w.lineEnd(at)]
		at += len(line) + 1
		if d := depthOf(line); d > depth || d == depth && continuesHeader(line) {
			end = min(at, len(w.text))
		} else if d >= 0 {
			return end, true
		}
	}
	return end, w.base+len(w.text) >= w.file.Doc.Len()
}

// extent returns the range of a local's function in the file's offsets, reading on where it is longer than the window.
func (w *window) extent(b binding) span {
	whole, depth := span{w.base + b.start, w.base + b.end}, len(text.Indentation(w.line(b.start)))
	if b.start == 0 && w.base > 0 {
		depth = 0
	}
	_, seen := w.endOfDeeper(b.end, depth)
	for windows := 0; !seen && windows < maxDistantWindows; windows++ {
		next := windowAround(w.file, whole.end+windowRadius)
		whole.end, seen = next.endOfDeeper(0, depth)
		whole.end += next.base
	}
	return whole
}

// A signature is the head of a function's definition or prototype.
type signature struct {
	// name is "" for a function without one.
	name   string
	nameAt int
	// The parameters lie between start and end. A Go receiver counts as one.
	start, end int
	receiver   bool
}

// signatureOn returns the signature that begins on the line at start.
func (w *window) signatureOn(start int) (signature, bool) {
	end := w.lineEnd(start)
	for at := start; at < end && end-start <= maxLineBytes; at++ {
		if startsComment(w.text, at) {
			break
		}
		if w.text[at] != '(' {
			at = max(at, stringEnd(w.text, at)-1)
		} else if s, ok := w.signatureAt(at); ok {
			return s, true
		}
	}
	return signature{}, false
}

// signatureAt reports whether the parenthesis at open starts a list of parameters.
func (w *window) signatureAt(open int) (signature, bool) {
	end := closing(w.text, open)
	if end < 0 {
		return signature{}, false
	}
	start := w.lineStart(open)
	head, tail := withoutTypeParameters(w.text[start:open]), strings.TrimSpace(w.text[end+1:w.lineEnd(end)])
	s := signature{start: open, end: end}
	name, before := lastToken(head)
	if functionWords[name] {
		method, rest := firstToken(w.text[end+1 : w.lineEnd(end)])
		if before == "" && isName(method) && strings.HasPrefix(rest, "(") {
			open = w.lineEnd(end) - len(rest)
			s.name, s.nameAt, s.end, s.receiver = method, open-len(method), max(closing(w.text, open), end), true
		}
		return s, true
	}
	if !isName(name) || statementWords[name] || name == "async" {
		return s, strings.HasPrefix(tail, "=>") || strings.HasPrefix(tail, ":") && strings.Contains(tail, "=>")
	}
	s.name, s.nameAt = name, start+len(before)
	first, _ := firstToken(head)
	previous, _ := lastToken(strings.TrimRight(before, "*& "))
	switch {
	case functionWords[previous], functionWords[first] && !strings.ContainsAny(before, "{=") && previous != ")":
		return s, true
	case functionWords[first]:
		return s, previous == ")" && strings.Count(before, "(") == 1
	case statementWords[first] || typeWords[previous] || strings.ContainsAny(before, "=(.{}"):
		return s, false
	}
	opensBody := strings.HasSuffix(tail, "{") && !strings.HasPrefix(tail, ".") || strings.HasPrefix(tail, "{") ||
		tail == "" && strings.TrimSpace(w.line(w.nextLine(end))) == "{"
	inInterface := previous == "" && (isWord(tail) || strings.HasPrefix(tail, "(") || strings.HasPrefix(tail, ":") || tail == "") &&
		family(w.file.Path) != ".py" && w.inType(start)
	return s, opensBody || inInterface || isName(previous) && (tail == ";" || tail == "")
}

// withoutTypeParameters drops a list such as <T> or [T any] from the end of a function's head.
func withoutTypeParameters(head string) string {
	at := -1
	if strings.HasSuffix(head, ">") {
		at = strings.IndexByte(head, '<')
	} else if strings.HasSuffix(head, "]") {
		at = strings.LastIndexByte(head, '[')
	}
	if at < 0 {
		return head
	}
	return head[:at]
}
