package privacy

import (
	"cmp"
	"strings"
)

// maxBinding bounds the syntax between a name and its literal, which keeps the work linear.
const maxBinding = 200

// otherTargets are the bytes of the names that one assignment may set after the first.
const otherTargets = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_., "

var (
	// declarationWords may stand between a name and its =, as in `password As String =` and `{ get; set; } =`.
	declarationWords = newWordSet(`as string str text char varchar varchar2 nvarchar byte bytes const constant final static get set
		init private progmem not null with mysql_native_password caching_sha2_password`)
	// bindingWords do the work of an =, or introduce the value to fall back on.
	bindingWords = newWordSet(`default defaultvalue default_value value fallback or else by is eq ne equals equ to tobe toequal return
		coalesce nvl ifnull`)
	// conversions are those of lookupWords and attributes that also name a function which hands its argument on.
	conversions = newWordSet(`string str map value ref encoder format`)
	// lookupWords mark a function whose argument after the name is that name's value, or its default.
	lookupWords = newWordSet(`get getenv env environ fetch set setenv putenv put define default setdefault property setting config
		option add header value var string str lookup insert append pop fill strcpy strncpy strlcpy strcmp strncmp equals map let
		setattr getattr setopt sprintf snprintf memcpy`)
	// readerWords start the name of a function whose argument says which secret is wanted.
	readerWords = newWordSet(`get read load fetch find lookup require has is ask prompt delete remove use test parse generate hash
		input getpass query select import open join gettext t`)
)

// A binding follows the text from a name to the literals that it is bound to. It knows no language:
// it reads on through operators, types, brackets and calls for as long as the statement seems to go on.
type binding struct {
	*masker
	name secretName
	at   int
	// depth counts the brackets that were opened after the name.
	depth int
	// isBound is set once an operator, or what stands for one, has been passed.
	isBound bool
	// direct is set while a literal here would be the name's value, and not a part of some expression.
	direct bool
	// isArgument is set while the name is an argument of a call, and takesValue if that call has a word of lookupWords.
	isArgument, takesValue bool
	// assigned is set once an = has been passed, after which another one belongs to something else.
	assigned bool
	// lastWord is the word just passed, if nothing but white space has followed it.
	lastWord string
	// fallbackDepth is the depth inside a call such as cmp.Or(…), each of whose arguments may be the value.
	fallbackDepth int
	// commentStart is where the comment that ends the current line began, or 0.
	commentStart int
	found        bool
}

// bound hides the literals that a name is bound to, and reports whether there were any.
func (m *masker) bound(n secretName) bool {
	b := binding{masker: m, name: n, at: n.end, direct: true}
	if quote := quoteAt(m.text, n.end); quote != "" {
		if !b.leaveQuotes(quote) {
			return false
		}
	} else if m.element(n) {
		return true
	} else if isAt(m.text, n.start-1, ":") && isAt(m.text, n.start-2, "( ") { // a symbol
		b.isArgument, b.takesValue = true, inLookup(m.text, n.start-1)
	}
	if m.bare(n, b.at) {
		return true
	}
	for limit := min(n.end+maxBinding, len(m.text)); b.at < limit; {
		if !b.step() {
			break
		}
	}
	return b.found
}

// leaveQuotes passes the quote that closes a name. It fails if the name is only the last word of a sentence.
func (b *binding) leaveQuotes(quote string) bool {
	start := b.name.start
	for limit := max(start-maxName, 0); start > limit && (classes[b.text[start-1]]&(token|dot) != 0 || isAt(b.text, start-1, ":#")); {
		start--
	}
	before, isQuoted := strings.CutSuffix(b.text[max(start-maxName, 0):start], quote)
	before = strings.TrimRight(before, " \t\r\n@")
	b.takesValue = isQuoted && inLookup(b.text, start-len(quote))
	b.isArgument = b.takesValue || isAt(before, len(before)-1, "([{")
	b.at += len(quote)
	return isQuoted
}

// inLookup reports whether an offset starts an argument of a call that has a word of lookupWords.
// A call with no brackets must start its line.
func inLookup(s string, at int) bool {
	before := s[max(at-2*maxName, 0):at]
	callee := upTo(strings.TrimLeft(lineBefore(s, at), " \t"), " ")
	if open := strings.LastIndexAny(before, "()[]{};"); isAt(before, open, "(") {
		if isAt(before, open-1, ">") { // a type's parameter
			open = max(strings.LastIndexByte(before[:open], '<'), 0)
		}
		callee = before[spanBack(before, open, name|dot):open]
	} else if isAt(before, open, "[") || strings.ContainsAny(lineBefore(s, at), "=(){") || span(callee, 0, name|dot) < len(callee) {
		return false
	}
	for word := range words(callee) {
		if lookupWords.has(word) {
			return true
		}
	}
	return false
}

// step passes one piece of syntax, and reports whether the statement goes on.
func (b *binding) step() bool {
	c := b.text[b.at]
	switch {
	case c == ' ', c == '\t', c == '\r':
		b.at++
		return true
	case c == '\n':
		return b.lineBreak()
	case b.comment():
		return true
	case b.isBound && b.direct && bracketQuoteAt(b.text, b.at) != [2]string{}:
		quotes := bracketQuoteAt(b.text, b.at)
		return b.literal(quotes[0], quotes[1])
	case classes[c]&alnum != 0, c == '_':
		return b.word()
	}
	word := b.lastWord
	b.lastWord = ""
	if quote := quoteAt(b.text, b.at); quote != "" && !b.isLifetime() {
		return b.literal(quote, quote)
	}
	b.at++
	return b.punctuation(c, word)
}

// comment passes a comment or Lua's <const>, if one starts here.
func (b *binding) comment() bool {
	rest := b.text[b.at:min(b.at+maxBinding, len(b.text))]
	length := 0
	switch {
	case strings.HasPrefix(rest, "/*") && strings.Contains(rest, "*/"):
		length = strings.Index(rest, "*/") + len("*/")
	case strings.HasPrefix(rest, "<const>"):
		length = len("<const>")
	case strings.HasPrefix(rest, "// "), strings.HasPrefix(rest, "# "):
		length, b.commentStart = len(upTo(rest, "\n")), b.at
	}
	b.at += length
	return length > 0
}

// isLifetime recognises the ' in Rust's &'static str.
func (b *binding) isLifetime() bool { return b.text[b.at] == '\'' && isAt(b.text, b.at-1, "&<") }

func (b *binding) lineBreak() bool {
	before := strings.TrimRight(b.text[b.name.end:cmp.Or(b.commentStart, b.at)], " \t\r")
	onlyComment := b.commentStart > 0 && strings.TrimSpace(lineBefore(b.text, b.commentStart)) == ""
	b.at, b.commentStart = skip(b.text, b.at+1, " \t"), 0
	if onlyComment {
		return true
	}
	if strings.HasSuffix(before, ":") { // Not into a block of statements or of other keys.
		return quoteAt(b.text, b.at) != "" || strings.HasPrefix(b.text[b.at:], "- ")
	}
	return isAt(before, len(before)-1, "=([{,\\|?+>") || isAt(b.text, b.at, "=.|?+") || b.depth > 0 && b.found
}

func (b *binding) word() bool {
	end := span(b.text, b.at, name)
	word := strings.TrimRight(b.text[b.at:end], "-")
	b.at, b.lastWord = b.at+len(word), word
	switch {
	case len(word) <= 2 && isAt(b.text, b.at, `"'#`): // a prefix, as in b"…" and r#"…"#
	case b.found:
		return b.depth > 0 && !b.direct
	case bindingWords.has(word), b.isBound && isFallback(word):
		b.isBound, b.direct = true, true
	case b.isBound:
		b.direct = b.direct && isWrapper(word)
	case word == "FOR": // SET PASSWORD FOR user = …
		b.at += len(upTo(b.text[b.at:min(b.at+maxName, len(b.text))], "=\n"))
	default:
		b.direct = false
		return declarationWords.has(word) || qualifiers.has(word) || b.depth > 0
	}
	return true
}

// isFallback recognises a function such as unwrap_or, getOrElse and defaultIfEmpty.
func isFallback(identifier string) bool {
	for word := range words(identifier) {
		if strings.EqualFold(word, "or") || strings.EqualFold(word, "else") || strings.EqualFold(word, "default") {
			return true
		}
	}
	return false
}

// isWrapper reports whether a function or a type may hand its argument on. Any may, unless its name says that it looks one up.
func isWrapper(identifier string) bool {
	for word := range words(identifier) {
		if readerWords.has(word) || (attributes.has(word) || lookupWords.has(word)) && !conversions.has(word) {
			return false
		}
	}
	return true
}

// punctuation passes c, which follows word if that is not empty.
func (b *binding) punctuation(c byte, word string) bool {
	switch c {
	case '=':
		return b.equals(word)
	case ':':
		return b.colon(word)
	case '(', '[', '{':
		b.open(c, word)
	case ')', ']', '}':
		b.depth--
		return !b.found && (b.depth >= 0 || b.isArgument || b.name.level == certain && isAt(b.text, skip(b.text, b.at, " )"), "=|?"))
	case ',':
		return b.comma()
	case ';':
		return b.depth > 0 && !b.assigned
	case '|', '?':
		if isAt(b.text, b.at, "|?:") || b.isBound && c == '?' && word != "" && isAt(b.text, b.at, " ") {
			b.isBound, b.direct = true, true
			b.at++
		}
	case '>':
		if b.depth > 0 && !b.assigned && !isAt(b.text, b.at-2, "-") {
			b.depth--
		}
	case '<':
		if b.isBound && !b.assigned && word != "" && !isAt(b.text, b.at-2, " ") { // a type's parameters
			b.depth++
		}
		if isAt(b.text, b.at, "-") {
			b.isBound, b.direct = true, true
		}
		b.found = b.found || b.isBound && b.heredoc(b.name, b.at-1)
		return b.isBound && !b.found
	case '#', '/':
		return !isAt(b.text, b.at, " /*")
	case '+', '&':
		return b.isBound && !isAt(b.text, b.at, "&")
	}
	return true
}

func (b *binding) equals(word string) bool {
	isComparison := isAt(b.text, b.at, "=") || isAt(b.text, b.at-2, "!")
	b.at = skip(b.text, b.at, "=>")
	switch {
	case b.isBound && b.depth > 0 && word != "" && !isComparison:
		b.namedArgument(word)
	case b.isBound && isComparison:
		b.direct = false
	case b.assigned && b.depth <= 0, !b.isBound && b.depth > 0:
		return false
	default:
		b.isBound, b.direct, b.assigned = true, true, true
	}
	return true
}

func (b *binding) colon(word string) bool {
	switch {
	case isAt(b.text, b.at, ":"):
		b.at++
		return b.isBound
	case isAt(b.text, b.at, "="):
	case bindingWords.has(word), word == "with":
		b.isBound, b.direct = true, true
	case b.isBound && b.depth > 0 && word != "" && !isAt(b.text, b.at-2, " "):
		b.namedArgument(word)
	case b.isBound && word != "" && !isAt(b.text, b.at-2, " "):
		return false // the next key
	default:
		b.isBound, b.direct = true, true
	}
	return true
}

// namedArgument passes the literal in `label="…"`, which is not the name's value as that in `default="…"` is.
func (b *binding) namedArgument(word string) {
	at := skip(b.text, b.at, " ")
	if quote := quoteAt(b.text, at); quote != "" && !bindingWords.has(word) {
		b.at = literalEnd(b.text, at+len(quote), quote) + len(quote)
	}
}

func (b *binding) open(bracket byte, word string) {
	b.depth++
	switch {
	case bracket == '{' && b.takesValue && b.depth == 0: // fetch("PASSWORD") { "…" }
		b.isBound, b.direct = true, true
	case bracket == '(' && (bindingWords.has(word) || isFallback(word)):
		b.fallbackDepth = b.depth
	case bracket == '(' && !hasAll(b.name.text, lower) && skip(b.text, b.name.end, " \t") == b.at-1: // #define PASSWORD ("…")
		b.isBound = true
	case bracket != '[' && b.at-1 == b.name.end && !isAt(b.text, b.at, ")"): // setPassword("…")
		b.isBound = true
		for first := range words(b.name.text) {
			b.direct = !readerWords.has(first)
			break
		}
	case bracket == '[' && word != "", !b.isBound:
		b.direct = false
	}
}

// isPair reports whether a setting's name, of several words, is followed by just one more literal, as in ("db_password", "…").
func (b *binding) isPair() bool {
	at := skip(b.text, b.at, " ")
	quote := quoteAt(b.text, at)
	if quote == "" || !strings.ContainsAny(b.name.text, "_-") {
		return false
	}
	end := literalEnd(b.text[:min(at+maxBinding, len(b.text))], at+len(quote), quote)
	return isAt(b.text, end+len(quote), ")]}") && !strings.Contains(b.text[at:end], "_")
}

func (b *binding) comma() bool {
	b.direct = b.direct || b.depth > 0 && b.depth == b.fallbackDepth
	if b.isArgument && b.depth == 0 && !b.isBound {
		b.isBound, b.direct, b.isArgument = true, b.takesValue || b.isPair(), false
		return true
	}
	if others := upToOther(b.text[b.at:min(b.at+maxName, len(b.text))], otherTargets); !b.isBound && b.depth == 0 && b.startsLine(b.name) &&
		isAt(others, len(others)-1, " ") && isAt(b.text, b.at+len(others), ":=") { // password, port = "…", 1
		b.at += len(others)
		return true
	}
	if !b.isBound && b.depth == 0 && b.name.level == certain && quoteAt(b.text, skip(b.text, b.at, " <")) != "" {
		// The name is unquoted, as in strcpy(password, "…") and Erlang's {password, "…"}.
		before := b.text[:spanBack(b.text, b.name.start, name|dot)]
		b.isBound, b.direct = true, inLookup(b.text, len(before)) || strings.HasSuffix(before, "{") || !hasAll(b.name.text, lower)
		return true
	}
	// The second case is `user, password = "…", "…"`.
	return b.depth > 0 || b.assigned && strings.HasSuffix(b.text[:b.name.start], ", ") && quoteAt(b.text, skip(b.text, b.at, " ")) != ""
}
