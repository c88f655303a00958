package privacy

import (
	"slices"
	"strings"
)

const (
	minSecret = 6
	// maxTarget bounds how far before its = or : a name is looked for.
	maxTarget = 64
)

// A suspicion is how surely a name says that its value is secret.
type suspicion int

const (
	innocent suspicion = iota
	possible           // cache_key, tokenizer: only a random value is hidden
	likely             // auth_token: a value of letters and digits is hidden
	certain            // db_password: any literal is hidden
)

var (
	certainEndings = []string{
		"password", "passwd", "passphrase", "pwd", "dbpass", "secret", "secretkey", "apikey", "accesskey",
		"privatekey", "accountkey", "apitoken", "authtoken", "accesstoken",
	}
	likelyEndings = []string{"token", "credential", "credentials", "auth", "pass"}
	secretStems   = []string{"key", "secret", "token", "passw", "authorization", "credential"}
)

// binding applies the rules that start from the = or : at the given offset.
func (m *masker) binding(at int) int {
	s := m.text
	if strings.HasPrefix(s[at:], "://") {
		return m.urlPassword(at + len("://"))
	}
	if strings.HasPrefix(s[at:], "::") || at > 0 && classes[s[at-1]] == binder {
		return 0
	}
	start := at + 1
	for limit := min(at+3, len(s)); start < limit && (s[start] == '=' || s[start] == '>'); {
		start++
	}
	for start < len(s) && (s[start] == ' ' || s[start] == '\t') {
		start++
	}
	if start+minSecret > len(s) {
		return 0
	}
	if strings.IndexByte("bru", s[start]) >= 0 && isQuote(s[start+1]) {
		start++
	}
	target := nameBefore(s, at)
	level := suspect(target)
	if isQuote(s[start]) {
		if level == innocent && s[at] == '=' {
			target = nameBeforeType(s, at)
			level = suspect(target)
		}
		return m.quoted(start, target, level)
	}
	if level == certain && s[at] == '=' && start == at+1 && isSetting(s, at, target) {
		return m.setting(start)
	}
	return m.bare(start, level)
}

func isQuote(b byte) bool { return b == '"' || b == '\'' || b == '`' }

// nameBefore returns the name that ends before offset, past any quote or bracket.
func nameBefore(s string, offset int) string {
	s = s[max(offset-maxTarget, 0):offset]
	end := len(s)
	for end > 0 && (s[end-1] == ' ' || s[end-1] == '\t' || s[end-1] == ']' || isQuote(s[end-1])) {
		end--
	}
	start := end
	for start > 0 && classes[s[start-1]]&name != 0 {
		start--
	}
	return s[start:end]
}

// nameBeforeType finds the name in `name: &str =` and `name string =`.
func nameBeforeType(s string, offset int) string {
	s = strings.TrimRight(s[max(offset-maxTarget, 0):offset], " ")
	s = s[strings.LastIndexAny(s, "\n,;(={\"")+1:]
	if colon := strings.IndexByte(s, ':'); colon >= 0 {
		return nameBefore(s, colon)
	}
	if declared, ok := strings.CutSuffix(s, " string"); ok {
		return nameBefore(declared, len(declared))
	}
	return ""
}

func suspect(target string) suspicion {
	if !maySaySecret(target) {
		return innocent
	}
	folded := fold(target)
	endsWith := func(ending string) bool { return strings.HasSuffix(folded, ending) }
	switch {
	case slices.ContainsFunc(certainEndings, endsWith):
		return certain
	case slices.ContainsFunc(likelyEndings, endsWith):
		return likely
	case namesSecret(folded):
		return possible
	}
	return innocent
}

// maySaySecret is the prefilter: it looks for the first letters of each word, without allocating.
func maySaySecret(target string) bool {
	const toLower = 0x20
	for i := 0; i+3 <= len(target); i++ {
		switch string([]byte{target[i] | toLower, target[i+1] | toLower, target[i+2] | toLower}) {
		case "key", "sec", "tok", "pas", "pwd", "aut", "cre":
			return true
		}
	}
	return false
}

var dropJoiners = strings.NewReplacer("_", "", "-", "")

func fold(s string) string { return dropJoiners.Replace(strings.ToLower(s)) }

func namesSecret(folded string) bool {
	return slices.ContainsFunc(secretStems, func(word string) bool { return strings.Contains(folded, word) })
}

// isPlaceholder reports whether a value is filled in later, as ${NAME}, {{name}}, <name> and %s are.
func isPlaceholder(value string) bool {
	return strings.IndexByte("{<%", value[0]) >= 0 || strings.Contains(value, "${") || strings.Contains(value, "#{") ||
		value[0] == '$' && (len(value) == 1 || classes[value[1]] != digit || len(value) == 2)
}

func (m *masker) quoted(quote int, target string, level suspicion) int {
	if level == innocent {
		return 0
	}
	s, start := m.text, quote+1
	end := start
	for end < len(s) && s[end] != s[quote] && s[end] != '\n' {
		if s[end] == '\\' && end+1 < len(s) && s[end+1] != '\n' {
			end++
		}
		end++
	}
	value := s[start:end]
	if len(value) < minSecret || isPlaceholder(value) || strings.HasPrefix(value, "-----") {
		return 0
	}
	if level == certain && !isLabel(value, target) || span(value, 0, token|dot|binder) == len(value) && isOpaque(value, level) {
		return m.hide(start, end)
	}
	return 0
}

// isLabel recognises what code keeps under a secret's name: a message, a field's name or a variable's.
func isLabel(value, target string) bool {
	if strings.Contains(value, " ") {
		return classes[value[0]] != lower || strings.ContainsAny(value, ":,%") || namesSecret(fold(value))
	}
	isVariable := span(value, 0, upper|joiner) == len(value) && strings.Contains(value, "_")
	return isVariable || strings.HasSuffix(fold(target), fold(value))
}

func isOpaque(value string, level suspicion) bool {
	return looksRandom(value) && longestRun(value) >= 8 || level >= likely && len(value) >= 12 && hasLetterAndDigit(value)
}

// isSetting recognises NAME=, --name= and ?name=, where a bare value is text and not a variable.
func isSetting(s string, binder int, target string) bool {
	start := binder - len(target)
	return s[start:binder] == target &&
		(!hasAll(target, lower) || target[0] == '-' || start > 0 && strings.IndexByte("?&;", s[start-1]) >= 0)
}

func (m *masker) setting(start int) int {
	const stops = " \t\r\n\"'`&;,)"
	// Judging by the head alone keeps the work linear in a line of near misses.
	head := upTo(m.text[start:min(start+maxTarget, len(m.text))], stops)
	if len(head) < minSecret || isPlaceholder(head) || strings.ContainsAny(head, "([") {
		return 0
	}
	return m.hide(start, start+len(upTo(m.text[start:], stops)))
}

func upTo(s, stops string) string {
	if end := strings.IndexAny(s, stops); end >= 0 {
		return s[:end]
	}
	return s
}

// bare hides an unquoted value as in YAML or INI, but not an expression.
func (m *masker) bare(start int, level suspicion) int {
	if level == innocent {
		return 0
	}
	s := m.text
	end := span(s, start, token)
	for level == certain && end < len(s) && end > start && strings.IndexByte("!@#$%^*", s[end]) >= 0 {
		end = span(s, end+1, token)
	}
	value := s[start:end]
	if end < len(s) && strings.IndexByte("(.[<:", s[end]) >= 0 || len(value) < minSecret {
		return 0
	}
	endsLine := end == len(s) || s[end] == '\n' || s[end] == '\r' || strings.HasPrefix(s[end:], " #")
	plain := level == certain && endsLine && hasLetterAndDigit(value)
	if plain || isOpaque(value, possible) || endsLine && isOpaque(value, level) {
		return m.hide(start, end)
	}
	return 0
}

// urlPassword hides the password in the user:password@host that starts at the given offset.
func (m *masker) urlPassword(start int) int {
	authority := upTo(m.text[start:], "/ \t\r\n\"'`")
	colon, at := strings.IndexByte(authority, ':'), strings.LastIndexByte(authority, '@')
	if colon < 0 || at-colon <= len(maskSample) {
		return 0
	}
	if password := authority[colon+1 : at]; isPlaceholder(password) && !hasAll(password, digit) {
		return 0
	}
	return m.hide(start+colon+1, start+at)
}
