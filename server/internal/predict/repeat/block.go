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
func (p *page) parent(start int) int {
	line := p.line(start)
	depth := len(text.Indentation(line))
	if continuesHeader(line) {
		depth++
	}
	for start > 0 && depth > 0 {
		end := start - 1
		start = p.lineStart(end)
		line = p.text[start:end]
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
func (p *page) blockEnd(start int) int {
	end, _ := p.endOfDeeper(p.nextLine(start), len(text.Indentation(p.line(start))))
	return end
}

// endOfDeeper returns the end of a run of lines that are deeper than depth, and whether the page shows that it ends.
func (p *page) endOfDeeper(start, depth int) (end int, seen bool) {
	end = start
	for at := start; at < len(p.text); {
		line := p.text[at:p.lineEnd(at)]
		at += len(line) + 1
		if d := depthOf(line); d > depth || d == depth && continuesHeader(line) {
			end = min(at, len(p.text))
		} else if d >= 0 {
			return end, true
		}
	}
	return end, p.base+len(p.text) >= p.file.Doc.Len()
}

// extent returns a local's function in the file's offsets, reading on where it is longer than the page.
func (p *page) extent(b binding) span {
	whole, depth := span{p.base + b.start, p.base + b.end}, len(text.Indentation(p.line(b.start)))
	if b.start == 0 && p.base > 0 {
		depth = 0
	}
	_, seen := p.endOfDeeper(b.end, depth)
	for pages := 0; !seen && pages < maxFarPages; pages++ {
		next := pageAround(p.file, whole.end+pageReach)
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
func (p *page) signatureOn(start int) (signature, bool) {
	end := p.lineEnd(start)
	for at := start; at < end && end-start <= maxLine; at++ {
		if startsComment(p.text, at) {
			break
		}
		if p.text[at] != '(' {
			at = max(at, stringEnd(p.text, at)-1)
		} else if s, ok := p.signatureAt(at); ok {
			return s, true
		}
	}
	return signature{}, false
}

// signatureAt reports whether the parenthesis at open starts a list of parameters.
func (p *page) signatureAt(open int) (signature, bool) {
	end := closing(p.text, open)
	if end < 0 {
		return signature{}, false
	}
	start := p.lineStart(open)
	head, tail := withoutTypeParameters(p.text[start:open]), strings.TrimSpace(p.text[end+1:p.lineEnd(end)])
	s := signature{start: open, end: end}
	name, before := lastToken(head)
	if functionWords[name] {
		method, rest := firstToken(p.text[end+1 : p.lineEnd(end)])
		if before == "" && isName(method) && strings.HasPrefix(rest, "(") {
			open = p.lineEnd(end) - len(rest)
			s.name, s.nameAt, s.end, s.receiver = method, open-len(method), max(closing(p.text, open), end), true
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
		tail == "" && strings.TrimSpace(p.line(p.nextLine(end))) == "{"
	inInterface := previous == "" && (isWord(tail) || strings.HasPrefix(tail, "(") || strings.HasPrefix(tail, ":") || tail == "") &&
		family(p.file.Path) != ".py" && p.inType(start)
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
