package privacy

import "strings"

var (
	// nameFields and valueFields are the two halves of a record such as {name: DB_PASSWORD, value: …}.
	nameFields  = newWordSet(`name key id variable parameterkey parametername param-name env-entry-name`)
	valueFields = newWordSet(`value default defaultvalue parametervalue param-value env-entry-value`)
)

// element hides the text of <name>…</name>, if the name is a tag's.
func (m *masker) element(n secretName) bool {
	start := spanBack(m.text, n.start, name|dot)
	if isAt(m.text, start-1, ":") { // a namespace
		start = spanBack(m.text, start-1, name)
	}
	return isAt(m.text, start-1, "<") && isAt(m.text, n.end, "> ") && m.elementText(n)
}

// elementText hides the text after the tag that the name is in.
func (m *masker) elementText(n secretName) bool {
	s := m.text[:min(n.end+MaskReach, len(m.text))]
	tagEnd := n.end + len(upTo(s[n.end:], "<>"))
	if !isAt(s, tagEnd, ">") || s[tagEnd-1] == '/' {
		return false
	}
	start := skip(s, tagEnd+1, " \t\r\n")
	if data, ok := strings.CutPrefix(s[start:], "<![CDATA["); ok {
		value, _, _ := strings.Cut(data, "]]>")
		return m.lines(n, len(s)-len(data), len(s)-len(data)+len(value))
	}
	end := start + len(upTo(s[start:], "<"))
	// Without a closing tag this is a type's parameter or a placeholder.
	return strings.HasPrefix(s[end:], "</") && m.lines(n, start, end)
}

// valueField hides the value that a record gives beside a name, as Kubernetes, Terraform and XML settings do.
func (m *masker) valueField(n secretName) {
	s := m.text[:min(n.end+maxBinding, len(m.text))]
	before := strings.TrimRight(lineBefore(s, spanBack(s, n.start, name|dot)), " \"'=:>")
	isNamed := nameFields.has(before[spanBack(before, len(before), name):])
	opensBlock := isAt(s, skip(s, n.end, "\"' =:\r"), "{\n") && !isAt(s, n.end, "\r\n") && m.startsLine(n)
	if n.level < likely || !isNamed && !opensBlock || isNamed && isAt(s, n.end, `"'`) && isAt(s, n.end+1, "> ") && m.elementText(n) {
		return
	}
	from := n.end
	if line := lineBefore(s, n.start); isNamed && strings.ContainsAny(line, "<{") { // The value may come first.
		if open := strings.LastIndexAny(line, "<{"); strings.Contains(strings.ToLower(line[open:]), "value") {
			from = n.start - len(line) + open + 1
		}
	}
	for at := from; at < len(s); at++ {
		end := span(s, at, name)
		word := s[at:end]
		switch isField := !isAt(s, at-1, "/.") && isAt(s, skip(s, end, "\"' "), "=:>"); {
		case word == "" && (s[at] == '}' || strings.HasPrefix(s[at:], "/>") || strings.HasPrefix(s[at:], "\n\n")),
			isField && nameFields.has(word), opensBlock && s[at] == '\n' && skip(s, at+1, " \t")-at-1 <= len(lineBefore(s, n.start)):
			return
		case isField && (valueFields.has(word) || word == "string" && s[at-1] == '<'):
			m.bound(secretName{at, end, n.text, n.level})
			return
		}
		at = max(at, end-1)
	}
}
