package privacy

import "strings"

// quoteAt returns the quote that starts at an offset, or "". It may be tripled, or escaped as in JSON inside a string.
func quoteAt(s string, at int) string {
	const quotes = "\"'`"
	switch {
	case isAt(s, at, `\`) && isAt(s, at+1, quotes):
		return s[at : at+2]
	case !isAt(s, at, quotes):
		return ""
	case strings.HasPrefix(s[at:], `"""`), strings.HasPrefix(s[at:], `'''`):
		return s[at : at+3]
	}
	return s[at : at+1]
}

// bracketQuoteAt returns the opening and closing quotes of Lua's [[…]] or of Perl's and Ruby's q(…), or none.
func bracketQuoteAt(s string, at int) [2]string {
	for _, quotes := range [...][2]string{{"[[", "]]"}, {"q(", ")"}, {"q{", "}"}, {"qq(", ")"}, {"qq{", "}"}} {
		if strings.HasPrefix(s[at:], quotes[0]) && !isAt(s, at+len(quotes[0]), `"'`) {
			return quotes
		}
	}
	return [2]string{}
}

// literalEnd returns the offset of a literal's closing quote, or that of the line's end if it has none yet.
func literalEnd(s string, start int, quote string) int {
	if len(quote) == 3 || quote == "`" {
		if length := strings.Index(s[start:min(start+MaskReach, len(s))], quote); length >= 0 {
			return start + length
		}
	}
	end := start
	for end < len(s) && s[end] != '\n' && s[end] != '\r' && !strings.HasPrefix(s[end:], quote) {
		if s[end] == '\\' && end+1 < len(s) && s[end+1] != '\n' {
			end++
		}
		end++
	}
	return end
}

// literal judges the quoted text at the binding's place, and reports whether the statement goes on.
func (b *binding) literal(opening, quote string) bool {
	start := b.at + len(opening)
	// The quote may close a string that the name is in, as in input("Password: ").
	if len(quote) < 3 && (isAt(b.text, start, " ),;]}") || strings.HasPrefix(b.text[start:], "+ ")) {
		return false
	}
	// Triple quotes start or end a docstring, unless they come straight after an operator or a bracket.
	if before := strings.TrimRight(lineBefore(b.text, b.at), " rbfRBF"); len(quote) == 3 && !isAt(before, len(before)-1, "=:([,>") {
		return false
	}
	if !b.isBound && (quote == "`" || !b.direct && b.depth == 0 || b.name.level < certain) {
		return false
	}
	end := literalEnd(b.text, start, quote)
	start = skip(b.text[:end], start, " \t\r\n")
	value := strings.TrimRight(b.text[start:end], " \t\r\n")
	b.at = end + len(quote)
	if variable, fallback, ok := strings.Cut(value, ":-"); ok && strings.HasPrefix(variable, "${") {
		start, value = start+len(variable)+len(":-"), upTo(fallback, "}")
	}
	next := skip(b.text, b.at, " ")
	switch {
	case isAt(b.text, next, ":") && !isAt(b.text, next-1, " ") && (b.depth > 0 || !b.assigned), strings.HasPrefix(b.text[min(next, len(b.text)):], "=>"): // a key
		return false
	case b.name.isSecret(value, b.direct), b.found && b.direct && value != "" && b.depth == 0:
		b.hide(start, start+len(value))
		b.found = true
	case b.depth > 0 && isAt(b.text, next, ",") && !strings.Contains(value, " "):
		// What follows the name of a variable is its default, as in getenv("DB", "…").
		b.direct = b.direct || span(value, 0, upper|digit|joiner) == len(value)
	}
	return end < len(b.text) && b.text[end] != '\n'
}

// heredoc hides the text of a <<TAG that starts at the given offset.
func (m *masker) heredoc(n secretName, at int) bool {
	if !strings.HasPrefix(m.text[at:], "<<") {
		return false
	}
	start := skip(m.text, at, `<~-"'`)
	tag := m.text[start:span(m.text, start, name)]
	_, body, _ := strings.Cut(m.text[start:min(start+MaskReach, len(m.text))], "\n")
	length := strings.Index(body, tag)
	from := min(start+MaskReach, len(m.text)) - len(body)
	return hasAll(tag, upper) && length > 0 && m.lines(n, from, from+length)
}

// indentedBlock hides the lines after the one that ends at the given offset, as far as they are indented more than the name.
func (m *masker) indentedBlock(n secretName, lineEnd int) bool {
	column := len(lineBefore(m.text, n.start))
	end := lineEnd
	for limit := min(lineEnd+MaskReach, len(m.text)); end < limit && skip(m.text, end+1, " \t")-end-1 > column; {
		end += 1 + len(upTo(m.text[end+1:limit], "\n"))
	}
	return m.lines(n, lineEnd, end)
}

// lines hides a range's lines but for their indentation, if the first is a secret.
func (m *masker) lines(n secretName, start, end int) bool {
	s := m.text[:end]
	start = skip(s, start, " \t\r\n")
	if first := upTo(s[start:], "\r\n"); strings.Contains(first+" ", ": ") || strings.HasPrefix(first, "- ") || !n.isSecret(first, true) {
		return false
	}
	for start < end {
		start = skip(s, m.hide(start, start+len(upTo(s[start:], "\r\n"))), " \t\r\n")
	}
	return true
}

// lineBefore returns the start of the line that an offset is in, or the near part of a long one.
func lineBefore(s string, offset int) string {
	s = s[max(offset-2*maxName, 0):offset]
	return s[strings.LastIndexByte(s, '\n')+1:]
}
