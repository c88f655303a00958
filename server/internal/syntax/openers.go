package syntax

import (
	"strings"
	"unicode/utf8"
)

// maxOpenerBytes bounds how far the functions of this file look from an opener, so that a scan takes linear time.
const maxOpenerBytes = 256

func behind(s string, at int) string { return s[max(0, at-maxOpenerBytes):at] }

func ahead(s string, at int) string { return s[at:min(len(s), at+maxOpenerBytes)] }

// prefix returns the word that ends at an offset.
func prefix(s string, at int) string {
	before := behind(s, at)
	return before[WordStart(before, len(before)):]
}

func followsSpace(s string, at int) bool { return at == 0 || IsSpace(s[at-1]) }

func startsLine(s string, at int) bool {
	before := strings.TrimRight(behind(s, at), " \t")
	return before == "" || before[len(before)-1] == '\n'
}

// isUnescaped rules out a mark after a backslash, and the name of a variable such as $#.
func isUnescaped(s string, at int) bool {
	before := behind(s, at)
	backslashes := len(before) - len(strings.TrimRight(before, `\`))
	return backslashes%2 == 0 && (!strings.HasSuffix(before, "$") || strings.HasSuffix(before, "$$"))
}

var stringPrefixes = words("b r f t u l br rb fr rf u8")

// isQuote tells an opening ' from an apostrophe or a digit separator.
func isQuote(s string, at int) bool {
	word := prefix(s, at)
	return word == "" || stringPrefixes[strings.ToLower(word)] || statementWords[word]
}

func hasFormatPrefix(s string, at int) bool {
	word := strings.ToLower(prefix(s, at))
	return stringPrefixes[word] && strings.ContainsAny(word, "ft")
}

// isCharacter tells a character such as 'a' from a lifetime or a label such as 'a.
func isCharacter(s string, at int) bool {
	rest := s[at+1:]
	_, size := utf8.DecodeRuneInString(rest)
	return strings.HasPrefix(rest, `\`) || strings.HasPrefix(rest[size:], "'") || rest != "" && !IsWord(rest)
}

// rustRawCloser reads the r and the hashes before a quote.
func rustRawCloser(s string, at int) (int, string) {
	before := strings.TrimRight(behind(s, at), "#")
	if word := prefix(before, len(before)); word != "r" && word != "br" && word != "cr" {
		return at, ""
	}
	return at + 1, `"` + behind(s, at)[len(before):]
}

// cppRawCloser reads R"tag(.
func cppRawCloser(s string, at int) (int, string) {
	if word := prefix(s, at); word != "R" && word != "LR" && word != "uR" && word != "UR" && word != "u8R" {
		return at, ""
	}
	tag, _, found := strings.Cut(ahead(s, at+1), "(")
	if !found || strings.ContainsAny(tag, " \n\"") {
		return at, ""
	}
	return at + len(tag) + 2, ")" + tag + `"`
}

// luaLongCloser reads [[ or [==[, with or without the -- of a comment.
func luaLongCloser(s string, at int) (int, string) {
	level := at + strings.IndexByte(s[at:], '[') + 1
	end := level + runOf(s, level, "=")
	if !strings.HasPrefix(s[end:], "[") {
		return at, ""
	}
	return end + 1, "]" + s[level:end] + "]"
}

func runOf(s string, at int, characters string) int {
	rest := ahead(s, at)
	return len(rest) - len(strings.TrimLeft(rest, characters))
}

// expectsOperand reports whether an operand can start at an offset, where / and % are therefore not operators.
func expectsOperand(s string, at int) bool {
	before := strings.TrimRight(behind(s, at), " \t")
	last, _ := LastToken(before)
	return last == "" || statementWords[last] || isOneOf(last, "\n(,=:[!&|?{;~") || strings.HasSuffix(before, "=>")
}

// regexCloser reads a regular expression up to its last slash, which must be on the same line.
func regexCloser(s string, at int) (int, string) {
	if !expectsOperand(s, at) || strings.HasPrefix(s[at:], "/>") && startsLine(s, at) {
		return at, ""
	}
	rest, inClass := ahead(s, at), false
	for i := 1; i < len(rest) && rest[i] != '\n'; i++ {
		switch rest[i] {
		case '\\':
			i++
		case '[', ']':
			inClass = rest[i] == '['
		case '/':
			if !inClass {
				return at + i, "/"
			}
		}
	}
	return at, ""
}

// percentCloser reads Ruby's %w( and its relatives.
func percentCloser(s string, at int) (int, string) {
	open := at + 1 + min(runOf(s, at+1, "qQwWiIrsx"), 1)
	if open == len(s) || !expectsOperand(s, at) && (open == at+1 || !followsSpace(s, at)) {
		return at, ""
	}
	if i := strings.IndexByte(`([{<|!/"'`, s[open]); i >= 0 {
		return open + 1, `)]}>|!/"'`[i : i+1]
	}
	return at, ""
}

// heredocCloser reads <<TAG, <<-TAG, <<~TAG or << 'TAG'.
func heredocCloser(s string, at int) (int, string) {
	start := at + 2 + runOf(s, at+2, "-~ ")
	quotes := min(runOf(s, start, `"'\`), 1)
	rest := ahead(s, start+quotes)
	tag := rest[:WordEnd(rest, 0)]
	if before := behind(s, at); tag == "" || isDigit(tag[0]) || strings.HasSuffix(before, "<") ||
		strings.Contains(before[strings.LastIndexByte(before, '\n')+1:], "((") {
		return at, ""
	}
	end := start + quotes + len(tag)
	return end + min(quotes, runOf(s, end, `"'`)), tag
}

// rubyHeredocCloser is heredocCloser for a language in which << is also a common operator.
func rubyHeredocCloser(s string, at int) (int, string) {
	end, tag := heredocCloser(s, at)
	if strings.Contains(s[at:end], " ") || end == at+2+len(tag) && tag != strings.ToUpper(tag) {
		return at, ""
	}
	return end, tag
}

// fenceCloser reads the run of backticks or tildes that opens a block of code in Markdown.
func fenceCloser(s string, at int) (int, string) {
	end := at + runOf(s, at, s[at:at+1])
	if !startsLine(s, at) {
		return at, ""
	}
	return end, s[at:end]
}
