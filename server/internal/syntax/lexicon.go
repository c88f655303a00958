package syntax

// A delimiter describes one form of string or comment.
type delimiter struct {
	kind Kind
	// open starts it and close ends it. With no close it ends with its line.
	open, close string
	// opens, if set, decides whether open really starts one at an offset.
	opens func(s string, at int) bool
	// closer, if set, reads an opener that chooses its own closer, such as r#" or [==[.
	// It returns where the opener ends and what closes it, or "" if there is none at the offset.
	closer func(s string, at int) (end int, closing string)
	// raw is set when a backslash escapes nothing, and nests when the form can hold itself.
	multiline, raw, nests bool
	// heredoc is set when the text begins on the next line, and ends at a line that holds only the closer.
	heredoc bool
	// interpolation starts code inside a string. It ends in a bracket, whose partner ends the code.
	interpolation string
}

// A lexicon is a language's delimiters, in the order in which they are tried.
type lexicon struct {
	delimiters []delimiter
	// starts marks the bytes with which a delimiter can start.
	starts [256]bool
}

func newLexicon(delimiters ...delimiter) *lexicon {
	l := &lexicon{delimiters: delimiters}
	for _, d := range delimiters {
		l.starts[d.open[0]] = true
	}
	return l
}

func lineComment(open string) delimiter { return delimiter{kind: Comment, open: open} }

// wordComment is a comment whose mark counts only at the start of a word.
func wordComment(open string) delimiter {
	return delimiter{kind: Comment, open: open, opens: followsSpace}
}

// block is a string that may span lines.
func block(quote, interpolation string) delimiter {
	return delimiter{kind: String, open: quote, close: quote, multiline: true, interpolation: interpolation}
}

func formatted(quote string) delimiter {
	return delimiter{kind: String, open: quote, close: quote, multiline: len(quote) > 1, interpolation: "{", opens: hasFormatPrefix}
}

var (
	cComment      = delimiter{kind: Comment, open: "/*", close: "*/", multiline: true}
	nestedComment = delimiter{kind: Comment, open: "/*", close: "*/", multiline: true, nests: true}
	markupComment = delimiter{kind: Comment, open: "<!--", close: "-->", multiline: true}
	doubleQuoted  = delimiter{kind: String, open: `"`, close: `"`}
	singleQuoted  = delimiter{kind: String, open: "'", close: "'", opens: isQuote}
	character     = delimiter{kind: String, open: "'", close: "'", opens: isCharacter}
	regex         = delimiter{kind: String, open: "/", closer: regexCloser}
	heredoc       = delimiter{kind: String, open: "<<", closer: heredocCloser, multiline: true, raw: true, heredoc: true}
)

var (
	noLexicon     = newLexicon()
	commonLexicon = newLexicon(wordComment("//"), cComment, wordComment("# "), wordComment("-- "), doubleQuoted, singleQuoted,
		delimiter{kind: String, open: "`", close: "`"})
	hashLexicon    = newLexicon(wordComment("#"), doubleQuoted, singleQuoted)
	markupLexicon  = newLexicon(markupComment, doubleQuoted)
	lispLexicon    = newLexicon(lineComment(";"), block(`"`, ""))
	haskellLexicon = newLexicon(lineComment("--"), delimiter{kind: Comment, open: "{-", close: "-}", multiline: true, nests: true},
		doubleQuoted, character)
	goLexicon = newLexicon(lineComment("//"), cComment, doubleQuoted, singleQuoted,
		delimiter{kind: String, open: "`", close: "`", multiline: true, raw: true})
	pythonLexicon = newLexicon(lineComment("#"), formatted(`"""`), formatted("'''"), block(`"""`, ""), block("'''", ""),
		formatted(`"`), formatted("'"), doubleQuoted, singleQuoted)
	rustLexicon = newLexicon(lineComment("//"), nestedComment,
		delimiter{kind: String, open: `"`, closer: rustRawCloser, multiline: true, raw: true}, block(`"`, ""), character)
	jsLexicon        = newLexicon(lineComment("//"), cComment, doubleQuoted, singleQuoted, block("`", "${"), regex)
	componentLexicon = newLexicon(markupComment, wordComment("//"), cComment, doubleQuoted, singleQuoted, block("`", "${"), regex)
	cLexicon         = newLexicon(lineComment("//"), cComment,
		delimiter{kind: String, open: `"`, closer: cppRawCloser, multiline: true, raw: true}, doubleQuoted, singleQuoted)
	javaLexicon   = newLexicon(lineComment("//"), cComment, block(`"""`, ""), doubleQuoted, singleQuoted)
	kotlinLexicon = newLexicon(lineComment("//"), nestedComment, block(`"""`, "${"),
		delimiter{kind: String, open: `"`, close: `"`, interpolation: "${"}, singleQuoted)
	luaLexicon = newLexicon(delimiter{kind: Comment, open: "--[", closer: luaLongCloser, multiline: true}, lineComment("--"),
		delimiter{kind: String, open: "[", closer: luaLongCloser, multiline: true, raw: true}, doubleQuoted,
		delimiter{kind: String, open: "'", close: "'"})
	rubyLexicon = newLexicon(delimiter{kind: Comment, open: "#", opens: isUnescaped},
		delimiter{kind: Comment, open: "=begin", close: "\n=end", multiline: true, opens: startsLine},
		delimiter{kind: String, open: `"`, close: `"`, multiline: true, interpolation: "#{", opens: isUnescaped},
		delimiter{kind: String, open: "'", close: "'", multiline: true, opens: isUnescaped},
		delimiter{kind: String, open: "`", close: "`", interpolation: "#{", opens: isUnescaped},
		delimiter{kind: String, open: "%", closer: percentCloser, multiline: true, nests: true},
		delimiter{kind: String, open: "<<", closer: rubyHeredocCloser, multiline: true, heredoc: true, interpolation: "#{"}, regex)
	shellLexicon = newLexicon(wordComment("#"),
		delimiter{kind: String, open: `"`, close: `"`, multiline: true, interpolation: "$(", opens: isUnescaped},
		delimiter{kind: String, open: "$'", close: "'", multiline: true},
		delimiter{kind: String, open: "'", close: "'", multiline: true, raw: true, opens: isUnescaped}, heredoc)
	// In Markdown, code spans and fenced blocks count as strings.
	markdownLexicon = newLexicon(markupComment,
		delimiter{kind: String, open: "```", closer: fenceCloser, multiline: true, raw: true},
		delimiter{kind: String, open: "~~~", closer: fenceCloser, multiline: true, raw: true},
		delimiter{kind: String, open: "``", close: "``", raw: true}, delimiter{kind: String, open: "`", close: "`", raw: true, opens: isUnescaped})
)
