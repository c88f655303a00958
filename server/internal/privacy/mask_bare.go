package privacy

import "strings"

const (
	// minBare is the shortest unquoted value that is hidden where a variable could stand.
	minBare = 6
	// maxBare bounds how much of one is judged, which keeps the work linear in a line of near misses.
	maxBare = 128
)

var (
	// setters come before a name whose value follows after a space.
	setters = newWordSet(`env arg set setenv setx define -x -g -gx -ux`)
	// typeWords end the name of a type.
	typeWords = newWordSet(`str string type field bytes text option input data`)
)

// bare hides an unquoted value, as in YAML, INI or a shell, whose operator is at or after the given offset.
// Such a value looks much like a variable in code, so each form has its own test.
func (m *masker) bare(n secretName, at int) bool {
	s := m.text
	for isAt(s, at, ".") && qualifiers.has(s[at+1:span(s, at+1, name)]) { // db.password.prod
		at = span(s, at+1, name)
	}
	operator := skip(s, at, " \t")
	operatorEnd := operator + len(upToOther(s[operator:min(operator+2, len(s))], ":=?-"))
	start := skip(s, operatorEnd, " \t")
	isTight := operator == at && start == operatorEnd
	if s[operator:operatorEnd] == ":" && start > operatorEnd && m.startsLine(n) {
		start = skipYAMLProperty(s, start)
	}
	switch op := s[operator:operatorEnd]; {
	case quoteAt(s, start) != "":
		return false
	case isTight && op != "" && strings.HasSuffix(s[:spanBack(s, n.start, name|dot)], "${"): // ${NAME:-default}
		return m.bareWord(n, start, "}\r\n", true)
	case isTight && (op == "=" && m.isSetting(n) || op == ":" && m.followsFlag(n.start)):
		return m.bareWord(n, start, " \t\r\n\"'`&;,)", true) || m.bareLine(n, op, start)
	case op == ":" && start > operatorEnd && isAt(s, start, "|>") && isAt(s, skip(s, start+1, "+- \r"), "\n"),
		op == ":" && isAt(s, skip(s, start, "\r"), "\n") && m.startsLine(n) && !hasCode(s, start):
		return m.indentedBlock(n, start+len(upTo(s[start:], "\n")))
	case op == ":", op == "=", op == "?=", op == ":=":
		return m.bareLine(n, op, start) || m.bareToken(n, op, start)
	case n.text == "IDENTIFIED" && strings.HasPrefix(s[start:], "BY ") && quoteAt(s, start+len("BY ")) == "":
		return m.bareWord(n, start+len("BY "), " \t\r\n;\"'", true)
	case op == "" && start > at && at == n.end:
		return m.argument(n, start)
	}
	return false
}

// skipYAMLProperty passes an anchor or a tag, as in `password: &shared …` and `password: !!str …`.
func skipYAMLProperty(s string, at int) int {
	end := span(s, skip(s, at, "&!"), name)
	if word := s[at:end]; (strings.HasPrefix(word, "!!") || isAt(word, 0, "&") && word != "&mut") && isAt(s, end, " ") && !isAt(s, end+1, "=") {
		return end + 1
	}
	return at
}

// inSection reports whether an indented line stands under a heading such as [database].
func inSection(s string, at int) bool {
	lines := s[max(at-MaskReach/4, 0):at]
	for end := len(lines); end > 0; {
		start := strings.LastIndexByte(lines[:end], '\n') + 1
		if !isAt(lines, start, " \t\r\n#;") {
			return isAt(lines, start, "[")
		}
		end = start - 1
	}
	return false
}

func upToOther(s, set string) string { return s[:skip(s, 0, set)] }

// hasCode reports whether the line after an offset is more than one plain word.
func hasCode(s string, at int) bool {
	at = skip(s[:min(at+maxBare, len(s))], at, " \t\r\n")
	return strings.ContainsAny(upTo(s[at:min(at+maxBare, len(s))], "\r\n"), " (.\"'")
}

// isSetting recognises NAME=, --name=, ?name= and ;Name=, where a bare value is text and not a variable.
func (m *masker) isSetting(n secretName) bool {
	start := spanBack(m.text, n.start, name|dot)
	return !hasAll(n.text, lower) || m.text[start] == '-' || m.followsFlag(start) ||
		isAt(m.text, start-1, "?&;:=\"'") || strings.HasSuffix(m.text[:start], "; ")
}

func (m *masker) followsFlag(at int) bool {
	return isAt(m.text, at-1, " ") && isAt(m.text, spanBack(m.text, at-1, name), "-")
}

// startsLine reports whether the name is the first thing on its line, as a key in a settings file is.
func (m *masker) startsLine(n secretName) bool {
	before := strings.TrimLeft(lineBefore(m.text, n.start), " \t-#;\"'")
	before = strings.TrimPrefix(before, "export ")
	return span(before, 0, token|dot) == len(before) && !strings.HasPrefix(before, "self.") && !strings.HasPrefix(before, "this.")
}

// bareWord hides the value that ends at one of stops.
func (m *masker) bareWord(n secretName, start int, stops string, direct bool) bool {
	head := upTo(m.text[start:min(start+maxBare, len(m.text))], stops)
	if len(head) < minSecret || isExpression(head) || !n.isSecret(head, direct) {
		return false
	}
	m.hide(start, start+len(upTo(m.text[start:], stops)))
	return true
}

// isExpression recognises a call, an index and a member of an object.
func isExpression(value string) bool {
	value = strings.TrimLeft(value, "&*@!$")
	end := span(value, 0, name|dot)
	return isAt(value, end, "([<") || strings.HasPrefix(value[end:], "::") || strings.HasPrefix(value[end:], "?.") ||
		strings.HasPrefix(value[end:], ">") || end == len(value) && strings.Contains(value, ".") && !looksRandom(value) && !hasAll(value, upper|digit)
}

// bareLine hides a value that takes up the rest of its line.
func (m *masker) bareLine(n secretName, operator string, start int) bool {
	line := upTo(m.text[start:min(start+maxBare, len(m.text))], "\r\n")
	line, _, _ = strings.Cut(line, " #")
	value := strings.TrimRight(line, " \t")
	// In a settings file's KEY: some.words, the value is a member of an object only if it is named like a secret itself.
	isDotted := operator == ":" && !hasAll(n.text, lower) && span(value, 0, letter|dot) == len(value) && suspect("", value) == innocent
	if len(value) < minSecret || isAt(value, len(value)-1, ",;{([:\\") || isAt(value, 0, "&*![(/") || strings.HasPrefix(value, "%q") || strings.ContainsAny(value, "\"'`") ||
		isAt(value, len(value)-1, "})") && !m.startsLine(n) || !isDotted && isExpression(upTo(value, " ")) || !n.isSecret(value, true) {
		return false
	}
	isConstant := !hasAll(n.text, lower)
	isKey := m.startsLine(n) && (operator == ":" || isConstant || !isAt(lineBefore(m.text, n.start), 0, " \t") || inSection(m.text, n.start))
	switch isWord := span(value, 0, name) == len(value); {
	case len(value) < minBare && (!isKey || hasAll(value, upper)):
		return false
	case strings.Contains(value, " "):
		if !isKey || keywords.has(upTo(value, " ")) || strings.ContainsAny(value, "|=+.[") {
			return false
		}
	case isWord && m.isVariable(value, start), isWord && !isKey && (operator == ":=" || !hasAll(value, digit)):
		return false
	}
	end := start + len(value)
	m.hide(start, end+len(upTo(m.text[end:], " \t\r\n")))
	return true
}

// isVariable reports whether a word at an offset is better read as a variable or a type.
func (m *masker) isVariable(word string, at int) bool {
	count, last := 0, ""
	for last = range words(word) {
		count++
	}
	if count > 1 && !strings.Contains(word, "-") && !hasAll(word, digit) && (typeWords.has(last) || suspect("", word) > innocent) {
		return true
	}
	// A variable was declared above, as a parameter or on the left of an =. A password that is repeated stands on the right.
	const reach = 1024
	above := m.text[max(at-reach, 0):at]
	for {
		before, after, found := strings.Cut(above, word)
		if !found || word == "" {
			return false
		}
		trimmed := strings.TrimRight(before, " ")
		if spanBack(before, len(before), name) == len(before) && !isAt(trimmed, len(trimmed)-1, "=:\"'/") &&
			(isAt(trimmed, len(trimmed)-1, "(,") || isAt(after, skip(after, span(after, 0, name), " "), "=,)") || strings.HasPrefix(after, " :=")) {
			return true
		}
		above = after
	}
}

// bareToken hides a value in the middle of a line, where only its look can tell it from a variable.
func (m *masker) bareToken(n secretName, operator string, start int) bool {
	const stops = " \t\r\n\"'`,;)}"
	value := upTo(m.text[start:min(start+maxBare, len(m.text))], stops)
	if len(value) < minBare {
		return false
	}
	isIdentifier := span(value, 0, name) == len(value) && classes[value[0]] != digit
	if isIdentifier && !looksRandom(value) && (operator == ":=" || suspect("", value) > innocent || m.isVariable(value, start)) {
		return false
	}
	isHeader := operator == ":" && strings.Contains(n.text, "-") && isAt(m.text, n.start-1, `"'`) && isAt(m.text, start+len(value), `"'`)
	return m.bareWord(n, start, stops, isHeader || looksRandom(value) || n.level == certain && span(value, 0, digit) == len(value))
}

// argument hides a value that follows its name after a space: `--password x`, `ENV PASSWORD x`, `requirepass x`.
func (m *masker) argument(n secretName, start int) bool {
	const stops = " \t\r\n\"'`;"
	before := strings.TrimRight(lineBefore(m.text, n.start), " ")
	value := upTo(m.text[start:min(start+maxBare, len(m.text))], stops)
	endsLine := start+len(value) == len(m.text) || isAt(m.text, start+len(value), "\r\n;")
	if n.level < likely || len(value) < minBare || isAt(value, 0, "-*&([{<=") || span(value, 0, upper|joiner) == len(value) || m.isVariable(value, start) {
		return false
	}
	// The word before is a setter, a flag, a directive such as proxy_set_header, or the owner in github.token.
	previous := strings.TrimSuffix(before, ".")
	previous = previous[spanBack(previous, len(previous), name):]
	isSet := setters.has(previous) || n.text[0] == '-' && !messageWords.has(value) ||
		strings.Contains(previous, "_set_") || strings.Contains(before, " config ") && strings.HasSuffix(before, ".")
	startsLine := n.start == 0 || m.text[n.start-1] == '\n'
	direct := isSet && (endsLine || looksLikePassword(value) || n.text[0] == '-' && n.level == certain && before != "" && !isAt(strings.TrimSpace(before), 0, "-#/*")) || startsLine && endsLine && classes[n.text[0]] == lower
	return (direct || endsLine) && m.bareWord(n, start, stops, direct)
}
