package syntax

import (
	"slices"
	"strings"
)

// operandWords come before an expression, so that a brace after them opens a literal and not a block.
var operandWords = words("return default yield throw await in of")

// IsShorthand reports whether the name at an offset stands alone in a literal or a pattern, where {a} means {a: a}.
func (s *Source) IsShorthand(at int) bool {
	open := s.bracesOfItem(at)
	// A quote stands for the start of a string's interpolation.
	if !s.Language.FieldShorthand || open <= 0 || s.Code[open-1] == '"' || s.InImport(at) || s.InType(at) {
		return false
	}
	lead, before := LastToken(s.Code[s.LineStart(open):open])
	if !s.Language.ObjectLiterals {
		first, _ := FirstToken(before)
		return startsUpperCase(lead) && first != "fn" && first != "pub" && !assigns(s.Code[WordEnd(s.Code, at):])
	}
	// In markup, ={a} holds an expression.
	return s.Code[open-1] != '=' && !s.inMarkupText(open) &&
		(isOneOf(lead, "(,=:[?|&.") || operandWords[lead] || variableWords[lead] || lead == "" && strings.IndexByte("(,[", s.byteBefore(open)) >= 0)
}

// IsExportItem reports whether the name at an offset is a whole item of JavaScript's "export {…}".
func (s *Source) IsExportItem(at int) bool {
	open := s.bracesOfItem(at)
	if open < 0 {
		return false
	}
	head := strings.Fields(s.Code[s.LineStart(open):open])
	return slices.Equal(head, []string{"export"}) || slices.Equal(head, []string{"export", "type"})
}

// IsReexport reports whether the name at an offset is a whole item of JavaScript's "export {…} from".
func (s *Source) IsReexport(at int) bool {
	return s.IsExportItem(at) && strings.HasPrefix(s.Code[SkipSpace(s.Code, s.Closing(s.Opening(at))+1):], "from")
}

// bracesOfItem returns the brace that opens a list in which the name at an offset is an item, but for a default value, or -1.
func (s *Source) bracesOfItem(at int) int {
	before, _ := LastToken(s.Code[:SkipSpaceBack(s.Code, at)])
	after := s.Code[SkipSpace(s.Code, WordEnd(s.Code, at)):]
	if !isOneOf(before, "{,") && before != "type" || after == "" || !isOneOf(after[:1], ",}") && !assigns(after) {
		return -1
	}
	if open := s.Opening(at); open >= 0 && s.Code[open] == '{' {
		return open
	}
	return -1
}

// inMarkupText reports whether a brace lies between two tags, where it holds an expression.
func (s *Source) inMarkupText(open int) bool {
	at := open - 1
	for ; at > max(0, open-maxBracketBytes) && strings.IndexByte("<>;=([{", s.Code[at]) < 0; at-- {
		if IsCloser(s.Code[at]) {
			at = s.Opening(at)
		}
	}
	if at <= 0 || s.Code[at] != '>' || s.Code[at-1] == '=' {
		return false
	}
	for at = open; at >= 0 && at < min(len(s.Code), open+maxBracketBytes) && strings.IndexByte("<>;=", s.Code[at]) < 0; {
		at = s.UnitEnd(at)
	}
	return at >= 0 && at+1 < len(s.Code) && s.Code[at] == '<' && !IsSpace(s.Code[at+1])
}
