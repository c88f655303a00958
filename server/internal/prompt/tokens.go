package prompt

import (
	"slices"
	"strings"
	"unicode"
)

// breaker is a zero-width space. After a control token's first byte, it makes a tokenizer read plain text.
const breaker = "\u200b"

// maxToken bounds the length of a control token.
const maxToken = 48

var (
	// reserved tokens mean nothing in code, and neither do <|name|>, <｜name｜> and <[name]>.
	reserved = []string{
		"<fim_prefix>", "<fim_suffix>", "<fim_middle>", "<fim_pad>", "<file_sep>", "<repo_name>",
		"<SUF>", "<MID>", "<EOT>", "<start_of_turn>", "<end_of_turn>", "<eos>", "<bos>", "[/INST]",
		"<code_before_cursor>", "</code_before_cursor>", "<code_after_cursor>", "</code_after_cursor>",
	}
	// ambiguous tokens control some models, but also occur in code.
	ambiguous = []string{
		"<PRE>", "<s>", "</s>", "<unk>", "<pad>", "<filename>", "<reponame>", "<think>", "</think>",
		"<tool_call>", "</tool_call>", "<context>", "</context>", "[PREFIX]", "[SUFFIX]", "[MIDDLE]", "[INST]",
	}
	tokenBrackets = [][2]string{{"<|", "|>"}, {"<｜", "｜>"}, {"<[", "]>"}}
)

// escape breaks up whatever a model of any family would read as a control token.
func escape(s string) string {
	var out strings.Builder
	for {
		at := IndexToken(s, ambiguous)
		if at < 0 && out.Len() == 0 {
			return s
		}
		if at < 0 {
			return out.String() + s
		}
		out.WriteString(s[:at+1])
		out.WriteString(breaker)
		s = s[at+1:]
	}
}

var unescaper = strings.NewReplacer("<"+breaker, "<", "["+breaker, "[")

// Unescape restores the broken-up tokens that a model copied from its prompt.
func Unescape(s string) string {
	if !strings.Contains(s, breaker) {
		return s
	}
	return unescaper.Replace(s)
}

// IndexToken returns the offset of the first token in s that is reserved in
// every family or is one of extra, or -1. Tokens start with < or [.
func IndexToken(s string, extra []string) int {
	for at := range len(s) {
		if s[at] != '<' && s[at] != '[' {
			continue
		}
		rest := s[at:min(at+maxToken, len(s))]
		starts := func(token string) bool { return len(rest) > 1 && rest[1] == token[1] && strings.HasPrefix(rest, token) }
		if isBracketedName(rest) || slices.ContainsFunc(reserved, starts) || slices.ContainsFunc(extra, starts) {
			return at
		}
	}
	return -1
}

func isBracketedName(s string) bool {
	for _, pair := range tokenBrackets {
		inner, ok := strings.CutPrefix(s, pair[0])
		if !ok {
			continue
		}
		name, _, closed := strings.Cut(inner, pair[1])
		// Rust's Box<[u8]> has the shape of Seed-Coder's tokens, but never their separators.
		if pair[0] == "<[" && !strings.ContainsAny(name, "-▁") {
			return false
		}
		return closed && name != "" && !strings.ContainsFunc(name, func(r rune) bool {
			return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-/▁", r)
		})
	}
	return false
}
