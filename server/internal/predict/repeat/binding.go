package repeat

import "strings"

// A role is what a name stands for at one place, as far as layout and punctuation tell.
type role uint8

const (
	global   role = iota
	local         // a parameter or a function's variable
	member        // a field or a method, or a name reached through its module
	argument      // the keyword of an argument
)

// A binding says which thing a name refers to.
type binding struct {
	role role
	// declares is set at the place that introduces the name.
	declares bool
	// start and end bound a local's function, in the window.
	start, end int
	// owner is the function that a parameter or a keyword argument belongs to.
	owner string
}

// bind resolves the word at an offset. During a rename its declaration may have either of two names.
func (w *window) bind(at int, names ...string) binding {
	if b, ok := w.bindByPunctuation(at); ok {
		return b
	}
	line, outermost := w.lineStart(at), 0
	for header := line; header >= 0; header = w.parent(header) {
		outermost = header
		s, ok := w.signatureOn(header)
		if !ok || at < s.start || s.name != "" && s.nameAt == at {
			continue
		}
		if b, ok := w.bindIn(header, s, at, names); ok {
			return b
		}
	}
	b := binding{declares: w.declares(at)}
	if s, ok := w.signatureOn(line); ok && s.name != "" && s.nameAt == at {
		if b.declares = true; s.receiver {
			b.role = member
		}
	}
	if before, _ := w.around(at); w.inType(line) && (b.declares || startsField(before)) {
		b.role, b.declares = member, true
	} else if _, function := w.signatureOn(line); b.declares && !function && w.base > 0 && depthOf(w.line(outermost)) > 0 {
		b.role = local // Its function begins above the window.
		b.end, _ = w.endOfDeeper(line, 0)
	}
	return b
}

func (w *window) bindByPunctuation(at int) (binding, bool) {
	before, after := w.around(at)
	if isAccess(before, after) {
		first, _ := firstToken(before)
		own := strings.HasSuffix(before, "self.") || strings.HasSuffix(before, "this.")
		return binding{role: member, declares: own && assigns(after) || first == "function" && !strings.Contains(before, "(")}, true
	}
	previous, _ := lastToken(before)
	if above := skipSpaceBack(w.text, at); previous == "" && above > 0 && w.lexicalContext(above) == inCode {
		previous, _ = lastToken(w.text[:above])
	}
	keyed := strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "::") && !strings.HasPrefix(after, ":=") && !callsMethod(after)
	if !keyed && !assigns(after) || previous != "" && !isOneOf(previous, "({,") {
		return binding{}, false
	}
	open := opening(w.text, at)
	if open < 0 {
		return binding{}, false
	}
	lead, _ := lastToken(w.text[w.lineStart(open):open])
	switch w.text[open] {
	case '(':
		if _, declaration := w.signatureAt(open); !declaration && isName(lead) {
			return binding{role: argument, owner: lead}, true
		}
	case '{':
		if keyed && family(w.file.Path) != ".py" || !keyed && family(w.file.Path) == ".lua" {
			untyped := family(w.file.Path) == ".lua" || family(w.file.Path) == ".js"
			assigned := lead == "=" && !strings.Contains(w.line(open), ":") || lead == "return" && depthOf(w.line(open)) == 0
			return binding{role: member, declares: w.inType(w.lineStart(at)) || untyped && assigned}, true
		}
	}
	return binding{}, false
}

// bindIn looks for the name's declaration in one function.
func (w *window) bindIn(header int, s signature, use int, names []string) (binding, bool) {
	b := binding{role: local, start: header}
	for _, name := range names {
		body := w.text[:max(w.lineEnd(use), s.end)]
		for at := indexWord(body, name, s.start); at >= 0; at = indexWord(body, name, at+len(name)) {
			parameter := at < s.end && w.isParameter(at)
			if !parameter && (at < s.end || !w.declaresIn(header, at)) {
				continue
			}
			if parameter {
				b.owner = w.callName(header, s)
			}
			b.end, b.declares = w.blockEnd(header), at == use
			return b, true
		}
	}
	return b, false
}

// declaresIn reports whether the word at an offset declares a variable of the function at header, not of an inner one.
func (w *window) declaresIn(header, at int) bool {
	if !w.declares(at) || w.lexicalContext(at) != inCode {
		return false
	}
	if _, other := w.bindByPunctuation(at); other {
		return false
	}
	for outer := w.parent(w.lineStart(at)); outer > header; outer = w.parent(outer) {
		if _, inner := w.signatureOn(outer); inner {
			return false
		}
	}
	return true
}

// callName returns the name by which a function is called: for a constructor, that of its class.
func (w *window) callName(header int, s signature) string {
	if class := w.parent(header); class >= 0 && s.name == "__init__" {
		_, rest := firstToken(w.line(class))
		name, _ := firstToken(rest)
		return name
	}
	return s.name
}

// isParameter tells a parameter's name from its type and its default value.
func (w *window) isParameter(at int) bool {
	before, after := w.around(at)
	previous, _ := lastToken(strings.TrimRight(before, "*&. "))
	next, _ := firstToken(after)
	leads, ends := previous == "" || isOneOf(previous, "({,"), next == "" || isOneOf(next, ",)=[")
	switch family(w.file.Path) {
	case ".c", ".java", ".cs":
		return !leads && ends
	case ".go":
		word := w.text[at:wordEnd(w.text, at)]
		return leads && next != "." && !strings.HasSuffix(before, "*") && (next != ")" || word == strings.ToLower(word))
	}
	return leads || variableWords[previous]
}

// declares reports whether the statement around the word at an offset introduces it.
func (w *window) declares(at int) bool {
	before, after := w.around(at)
	previous, earlier := lastToken(before)
	if functionWords[previous] || variableWords[previous] && previous != "const" && previous != "static" {
		return true
	}
	next, _ := firstToken(after)
	if typeWords[previous] || previous == "const" || previous == "static" {
		// In C these words also come before a type that is only used.
		return family(w.file.Path) != ".c" || next == "{" || next == ""
	}
	// The name may be one of a list.
	lead, _ := lastToken(strings.TrimRightFunc(before, func(r rune) bool { return r != ';' && r != '=' && r != ':' && r != '.' }))
	first, rest := firstToken(before)
	afterList := strings.TrimLeftFunc(after, isListRune)
	inList := previous == "" || isOneOf(previous, ",({")
	switch {
	case strings.HasPrefix(afterList, ":=") && (inList || statementWords[previous]):
		return true
	case inList && lead == "" && variableWords[first] && !strings.Contains(rest, " in "):
		return true
	case inList && assigns(afterList) && strings.TrimLeftFunc(before, isListRune) == "":
		return family(w.file.Path) == ".py" || family(w.file.Path) == ".rb"
	}
	if previous == "*" {
		previous, earlier = lastToken(strings.TrimRight(earlier, "*"))
	}
	typed := isName(previous) && !statementWords[previous] && !strings.ContainsAny(earlier, "=.") && first != "return"
	return typed && (assigns(after) || next == ";" || next == "[" || next == ",") && family(w.file.Path) != ".go"
}

// inType reports whether the line at start lies directly in the definition of a type.
func (w *window) inType(start int) bool {
	header := w.parent(start)
	if header < 0 {
		return false
	}
	if _, function := w.signatureOn(header); function {
		return false
	}
	for _, t := range tokenize(w.line(header), 0) {
		if t.text == "=" && family(w.file.Path) == ".c" {
			return false
		}
		if typeWords[t.text] && t.text != "mod" && t.text != "namespace" && t.text != "module" {
			return !strings.Contains(w.line(header), "switch")
		}
	}
	return false
}

func startsField(before string) bool {
	first, rest := firstToken(before)
	return first == "" || strings.TrimSpace(rest) == "" && (first == "pub" || first == "private" || first == "public" || first == "readonly")
}

func isListRune(r rune) bool { return r == ',' || r == ' ' || r == '\t' || isWord(string(r)) }

func assigns(after string) bool {
	after = strings.TrimLeft(after, " ")
	return strings.HasPrefix(after, "=") && !strings.HasPrefix(after, "==") && !strings.HasPrefix(after, "=>")
}

// isAccess reports whether a name is reached through another, as in a.b, a->b, a::b and a:b().
func isAccess(before, after string) bool {
	if owner, ok := strings.CutSuffix(before, ":"); ok {
		return strings.HasSuffix(owner, ":") || wordStart(owner, len(owner)) < len(owner) && strings.HasPrefix(after, "(")
	}
	return strings.HasSuffix(before, "->") || strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "..")
}

// callsMethod reports whether after starts like Lua's :name().
func callsMethod(after string) bool {
	end := wordEnd(after, 1)
	return end > 1 && strings.HasPrefix(after[end:], "(")
}
