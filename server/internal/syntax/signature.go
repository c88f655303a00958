package syntax

import "strings"

// A Signature is the head of a function's definition or prototype.
type Signature struct {
	// Name is empty for a function without one.
	Name   string
	NameAt int
	// Start and End are the offsets of the brackets around the parameters. A Go receiver counts as one.
	Start, End int
	// Receiver is set for a Go method.
	Receiver bool
}

// SignatureOn returns the first signature that begins on the line at an offset.
func (s *Source) SignatureOn(at int) (Signature, bool) {
	start, end := s.LineStart(at), s.LineEnd(at)
	for at := start; at < end && end-start <= MaxLineBytes; at++ {
		if s.Code[at] != '(' {
			continue
		}
		if signature, ok := s.SignatureAt(at); ok {
			return signature, true
		}
	}
	return Signature{}, false
}

// SignatureAt reports whether the parenthesis at open starts a list of parameters.
func (s *Source) SignatureAt(open int) (Signature, bool) {
	end, start := s.Closing(open), s.LineStart(open)
	if end < 0 {
		return Signature{}, false
	}
	head, tail := withoutTypeParameters(s.Code[start:open]), strings.TrimSpace(s.Code[end+1:s.LineEnd(end)])
	signature := Signature{Start: open, End: end}
	name, before := LastToken(head)
	if s.isFunctionWord(name) {
		method, rest := FirstToken(s.Code[end+1 : s.LineEnd(end)])
		if before == "" && s.Language.IsName(method) && strings.HasPrefix(rest, "(") {
			open = s.LineEnd(end) - len(rest)
			return Signature{method, open - len(method), signature.Start, max(s.Closing(open), end), true}, true
		}
		return signature, true
	}
	first, _ := FirstToken(head)
	previous, _ := LastToken(strings.TrimRight(before, "*& "))
	if !IsWord(name) || (statementWords[name] || s.Language.keywords[name]) && !s.isFunctionWord(previous) && !s.InType(start) {
		return signature, name == "catch" || strings.HasPrefix(tail, "=>") || strings.HasPrefix(tail, ":") && strings.Contains(tail, "=>")
	}
	signature.Name, signature.NameAt = name, start+len(before)
	switch {
	case s.isFunctionWord(previous), s.isFunctionWord(first) && !strings.ContainsAny(before, "{=()"), first == "local" && strings.Contains(before, "function "):
		return signature, true
	case s.isFunctionWord(first):
		return signature, previous == ")" && strings.Count(before, "(") == 1
	case statementWords[first] && first != name || typeWords[previous] || strings.ContainsAny(before, "=(.{}") || s.Language.Untyped:
		return signature, false
	}
	opensBody := strings.HasSuffix(tail, "{") && !strings.HasPrefix(tail, ".") || strings.HasPrefix(tail, "{") ||
		tail == "" && strings.TrimSpace(s.CodeLine(s.NextLine(end))) == "{"
	inInterface := (previous == "" || modifierWords[previous]) && !strings.HasPrefix(tail, ",") && !strings.HasPrefix(tail, ".") && s.InType(start)
	return signature, opensBody || inInterface || s.Language.TypeFirst && s.Language.IsName(previous) && (tail == ";" || tail == "")
}

func (s *Source) isFunctionWord(word string) bool {
	return functionWords[word] && s.Language.keywords[word]
}

// withoutTypeParameters drops a list such as <T> or [T any] from the end of a function's head.
func withoutTypeParameters(head string) string {
	at := -1
	if strings.HasSuffix(head, ">") && !strings.HasSuffix(head, "=>") {
		at = strings.IndexByte(head, '<')
	} else if strings.HasSuffix(head, "]") {
		at = strings.LastIndexByte(head, '[')
	}
	if at < 0 {
		return head
	}
	return head[:at]
}

// CallName returns the name by which a function is called: for a constructor, that of its class.
func (s *Source) CallName(signature Signature) string {
	if signature.Name == "__init__" || signature.Name == "constructor" {
		return s.TypeAround(signature.NameAt)
	}
	return signature.Name
}

// A Span is a range of bytes.
type Span struct{ Start, End int }

// A List is the text between two brackets, cut at its commas.
type List struct {
	// Open and Close are the offsets of the brackets.
	Open, Close int
	// Items leaves out a parameter that callers do not pass, such as self, and the comments between items.
	Items []Span
	// Declares is set for parameters.
	Declares bool
}

// ListAt returns the list that opens at a bracket. It fails if the bracket is not closed.
func (s *Source) ListAt(open int) (List, bool) {
	l := List{Open: open, Close: s.Closing(open)}
	if s.Code[open] == '(' {
		signature, ok := s.SignatureAt(open)
		l.Declares = ok && !signature.Receiver
	}
	start, angles := open+1, 0
	for at := start; 0 <= at && at <= l.Close; at = s.UnitEnd(at) {
		switch b := s.Code[at]; {
		case at == l.Close || b == ',' && angles <= 0:
			if item := (Span{SkipSpace(s.Code, start), SkipSpaceBack(s.Code, at)}); item.Start < item.End {
				l.Items = append(l.Items, item)
			}
			start = at + 1
		case l.Declares && b == '<':
			angles++
		case l.Declares && b == '>' && angles > 0:
			angles--
		}
	}
	if l.Declares && len(l.Items) > 0 {
		if last, _ := LastToken(s.Code[l.Items[0].Start:l.Items[0].End]); last == "self" || last == "cls" || last == "void" {
			l.Items = l.Items[1:]
		}
	}
	return l, l.Close >= 0 && start > l.Close
}

// ParameterName returns the name that an item of a list of parameters declares, or "".
func (s *Source) ParameterName(item Span) string {
	for _, t := range s.Tokens(item.Start, item.End) {
		if s.Language.IsName(t.Text) && s.namesParameter(t.At) {
			return t.Text
		}
	}
	return ""
}

// namesParameter tells a parameter's name from its type and its default value.
func (s *Source) namesParameter(at int) bool {
	before, after := s.Beside(at)
	previous, _ := LastToken(strings.TrimRight(before, "*&. "))
	next, _ := FirstToken(after)
	leads, ends := previous == "" || isOneOf(previous, "({[,"), next == "" || isOneOf(next, ",)=[")
	switch {
	case s.Language.TypeFirst:
		return !leads && ends
	case s.Language.BareTypes:
		// A name that stands alone before the closing bracket is a type.
		return leads && !strings.HasPrefix(after, ".") && next != ")" && next != "]" && !strings.HasSuffix(before, "*") &&
			!strings.HasSuffix(before, ".") && (next != "," || !s.listsOnlyTypes(at))
	}
	return (leads || previous == "mut" || modifierWords[previous]) && strings.Count(before, "<") <= strings.Count(before, ">")
}

// listsOnlyTypes reports whether the Go list of parameters or results around an offset ends in a type with no name.
func (s *Source) listsOnlyTypes(at int) bool {
	end := at + max(strings.IndexByte(ahead(s.Code, at), ')'), 0)
	last := strings.TrimRight(s.Code[at:end], ", \t\n")
	return !strings.Contains(strings.TrimSpace(last[strings.LastIndexByte(last, ',')+1:]), " ")
}

// parameterOf returns the signature of which the name at an offset is a parameter, or a named result.
func (s *Source) parameterOf(at int) (Signature, bool) {
	if _, after := s.Beside(at); s.Language.ObjectLiterals && strings.HasPrefix(after, " =>") {
		before, _ := s.Beside(at)
		previous, _ := LastToken(before)
		return Signature{Start: at, End: at}, previous != ":"
	}
	if !s.namesParameter(at) {
		return Signature{}, false
	}
	open := s.Opening(at)
	if open >= 0 && s.Code[open] != '(' && s.Language.FieldShorthand && strings.IndexByte("(,", s.byteBefore(open)) >= 0 {
		open = s.Opening(open) // The parameter is destructured.
	}
	if open < 0 || s.Code[open] != '(' {
		return Signature{}, false
	}
	if s.Language.BareTypes && strings.HasSuffix(s.Code[:open], ") ") {
		open = s.Opening(open - len(") "))
	}
	if open < 0 {
		return Signature{}, false
	}
	return s.SignatureAt(open)
}

// byteBefore returns the last byte of code before an offset that is not white space, or 0.
func (s *Source) byteBefore(at int) byte {
	if at = SkipSpaceBack(s.Code, at); at > 0 {
		return s.Code[at-1]
	}
	return 0
}
