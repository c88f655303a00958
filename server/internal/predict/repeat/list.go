package repeat

import (
	"strings"

	"snek/server/internal/text"
)

// A list is the text between two brackets, cut at its commas.
type list struct {
	open, end int
	// items leaves out a parameter that callers do not pass, such as self.
	items    []span
	declares bool
}

func (w *window) listAt(open int) (list, bool) {
	l := list{open: open, end: closing(w.text, open)}
	if w.text[open] == '(' {
		s, ok := w.signatureAt(open)
		l.declares = ok && !s.receiver
	}
	start, angles := open+1, 0
	for at := start; at <= l.end; at = unitEnd(w.text, at) {
		switch b := w.text[at]; {
		case at == l.end || b == ',' && angles <= 0:
			if item := (span{skipSpace(w.text, start), skipSpaceBack(w.text, at)}); item.start < item.end {
				l.items = append(l.items, item)
			}
			start = at + 1
		case startsComment(w.text, at):
			return l, false
		case l.declares && b == '<':
			angles++
		case l.declares && b == '>' && angles > 0:
			angles--
		}
		if at == l.end || unitEnd(w.text, at) < 0 {
			break
		}
	}
	if l.declares && len(l.items) > 0 {
		if last, _ := lastToken(w.slice(l.items[0])); last == "self" || last == "cls" || last == "void" {
			l.items = l.items[1:]
		}
	}
	return l, l.end >= 0 && start > l.end
}

// replaceItems returns the edit that gives a list new items, keeping its layout.
func (w *window) replaceItems(l list, items []string) text.Edit {
	if len(l.items) == 0 {
		edit := text.Edit{Start: l.open + 1, End: l.end, Text: strings.Join(items, ", ")}
		if own := strings.TrimSpace(w.text[edit.Start:edit.End]); own != "" && own != "void" {
			edit.Text = own + ", " + edit.Text
		}
		return edit
	}
	gaps := make([]string, 0, len(l.items))
	for i := 1; i < len(l.items); i++ {
		gaps = append(gaps, w.text[l.items[i-1].end:l.items[i].start])
	}
	if lead := w.text[l.open+1 : l.items[0].start]; len(gaps) == 0 && strings.HasPrefix(lead, "\n") {
		gaps = append(gaps, ","+lead)
	} else if len(gaps) == 0 {
		gaps = append(gaps, ", ")
	}
	edit := text.Edit{Start: l.items[0].start, End: l.items[len(l.items)-1].end}
	for i, item := range items {
		if i > 0 {
			edit.Text += gaps[min(i, len(gaps))-1]
		}
		edit.Text += item
	}
	if len(items) == 0 {
		if edit.Start = skipSpaceBack(w.text, edit.Start); w.text[edit.Start-1] == ',' {
			edit.Start--
		}
		edit.End = l.end
	}
	return edit
}
