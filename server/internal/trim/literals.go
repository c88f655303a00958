package trim

import "strings"

// beforeOpenLiteral drops the lines from the one that opens a string or block comment, if insert
// ends before its closer: accepted, it would swallow the rest of the file.
func (s Site) beforeOpenLiteral(insert string) string {
	for strings.ContainsAny(insert, "\"'`*[<%=") {
		source := s.language().Scan(s.Before + insert)
		last := source.RegionAt(len(source.Text) - 1)
		if last.Start < len(s.Before) || !last.Unclosed || !last.Multiline || s.closesLater(source.Text[last.Start:], last.Closer) {
			break
		}
		insert = strings.TrimRight(insert[:max(strings.LastIndexByte(insert[:last.Start-len(s.Before)], '\n'), 0)], " \t\n")
	}
	return insert
}

// closesLater reports whether the text after the cursor has a closer for an unclosed literal, which nothing there opens.
func (s Site) closesLater(literal, closer string) bool {
	if strings.HasPrefix(literal, closer) {
		return strings.Count(firstLine(s.After), closer)%2 == 1
	}
	at := strings.Index(s.After, closer)
	return at >= 0 && s.language().Scan(s.After[:at+len(closer)]).RegionAt(at).Closer != closer
}
