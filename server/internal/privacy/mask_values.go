package privacy

import "strings"

const (
	// minSecret is the shortest literal that is hidden, and minPassword the shortest that is known for one by its look.
	minSecret   = 4
	minPassword = 8
	// minWords is the shortest run of plain words that is hidden under a name such as token, which a lexer uses too.
	minWords = 11
)

var (
	// messageWords tell a message from a passphrase. linkingWords do so only in a sentence that starts with a capital.
	messageWords = newWordSet(`is are was be if when not no your you this must should please enter invalid wrong required used`)
	linkingWords = newWordSet(`the a an to for of or and in on with that it`)
	// keywords are values and types that stand unquoted where a secret could.
	keywords = newWordSet(`true false null none undefined empty string text bytes number boolean bool object unknown never
		basic bearer latin1 latin-1 utf-8 utf8 ascii base64 required optional include omit inherit same-origin hidden auto default enabled disabled await yield return varchar`)
)

// isSecret judges a literal. One that is not bound directly, such as an argument of some call, must look like a password.
func (n secretName) isSecret(value string, direct bool) bool {
	switch {
	case len(value) < minSecret || isPlaceholder(value) || strings.HasPrefix(value, "-----"):
		return false
	case looksRandom(value) && longestRun(value) >= 8 && span(strings.TrimRight(value, "="), 0, token|dot) == len(strings.TrimRight(value, "=")):
		return direct || n.level > possible
	case n.level == possible || isPath(value) || keywords.has(value):
		return false
	case n.level == certain && direct:
		return !n.isLabel(value)
	case n.level == likely && direct && span(value, 0, name) == len(value) && (len(value) >= minWords || len(value) >= minPassword && !hasAll(n.text, lower)):
		return !n.isLabel(value) && (hasAll(value, digit) || !hasAll(value, upper) && suspect("", value) == innocent)
	}
	return looksLikePassword(value) && (direct || n.level == certain)
}

// isPlaceholder reports whether a value is filled in later, as ${NAME}, $NAME, {{name}}, <name> and %s are.
func isPlaceholder(value string) bool {
	switch last := value[len(value)-1]; {
	case strings.Contains(value, "${"), strings.Contains(value, "#{"), strings.Contains(value, "{{"), strings.Contains(value, "$("):
		return true
	case value[0] == '$':
		variable := upTo(value[1:], ":/.[")
		isName := span(variable, 0, name) == len(variable) && !isAt(variable, 0, "0123456789")
		return len(value) <= 2 || isName && (!hasAll(variable, lower|digit) || suspect("", variable) > innocent && !hasAll(variable, upper))
	case value[0] == '%':
		return last == '%' || last == 's' || len(value) == 2
	}
	return value[0] == '{' && strings.Contains(value, "}") || value[0] == '<' && strings.Contains(value, ">") ||
		strings.Trim(value, "*xX.•~") == ""
}

func isPath(value string) bool {
	return strings.Contains(value, "://") || strings.HasPrefix(strings.TrimLeft(value, ".~"), "/")
}

// isLabel recognises what code keeps under a secret's name: a message, a field's name or a variable's.
func (n secretName) isLabel(value string) bool {
	if !strings.Contains(value, " ") {
		isVariable := span(value, 0, upper|joiner) == len(value) && strings.Contains(value, "_")
		return isVariable || value[0] == '-' && !hasAll(value, digit) || strings.HasSuffix(fold(n.text), fold(strings.TrimSuffix(value, ":")))
	}
	count := 0
	for word := range strings.FieldsSeq(value) {
		if count++; messageWords.has(word) || classes[value[0]] == upper && (linkingWords.has(word) || suspect("", word) > innocent) {
			return !hasAll(value, digit) || count > 4
		}
	}
	return strings.ContainsAny(value, ":,%=(") || count <= 2 && classes[value[0]] != lower && !hasAll(value, digit)
}

var dropJoiners = strings.NewReplacer("_", "", "-", "")

func fold(s string) string { return dropJoiners.Replace(strings.ToLower(s)) }

// looksLikePassword tells a password or token from the names, paths and patterns that code passes around.
func looksLikePassword(value string) bool {
	if len(value) < minPassword || strings.ContainsAny(value, " \t\\{}[]()<>|,:") || !hasAll(value, lower) && !hasAll(value, upper) {
		return false
	}
	if strings.ContainsAny(value[1:], "!@#$%^&*") {
		return true
	}
	return hasAll(value, lower|upper|digit) || hasAll(value, digit) && (!strings.ContainsAny(value, "_./") || longestRun(value) >= 12)
}
