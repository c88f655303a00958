package repeat

import (
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// listAt returns the list that opens at a bracket. It fails if a comment stands between its items.
func (w *window) listAt(open int) (syntax.List, bool) {
	l, ok := w.ListAt(open)
	for at := open + 1; ok && at < l.Close; at = max(at+1, w.UnitEnd(at)) {
		ok = w.Code[at] != ' ' || w.Text[at] == ' '
	}
	return l, ok
}

// replaceItems returns the edit that gives a list new items, keeping its layout.
func (w *window) replaceItems(l syntax.List, items []string) text.Edit {
	if len(l.Items) == 0 {
		edit := text.Edit{Start: l.Open + 1, End: l.Close, Text: strings.Join(items, ", ")}
		if own := strings.TrimSpace(w.Text[edit.Start:edit.End]); own != "" && own != "void" {
			edit.Text = own + ", " + edit.Text
		}
		return edit
	}
	gaps := make([]string, 0, len(l.Items))
	for i := 1; i < len(l.Items); i++ {
		gaps = append(gaps, w.Text[l.Items[i-1].End:l.Items[i].Start])
	}
	if lead := w.Text[l.Open+1 : l.Items[0].Start]; len(gaps) == 0 && strings.HasPrefix(lead, "\n") {
		gaps = append(gaps, ","+lead)
	} else if len(gaps) == 0 {
		gaps = append(gaps, ", ")
	}
	edit := text.Edit{Start: l.Items[0].Start, End: l.Items[len(l.Items)-1].End}
	for i, item := range items {
		if i > 0 {
			edit.Text += gaps[min(i, len(gaps))-1]
		}
		edit.Text += item
	}
	if len(items) == 0 {
		if edit.Start = syntax.SkipSpaceBack(w.Text, edit.Start); w.Text[edit.Start-1] == ',' {
			edit.Start--
		}
		edit.End = l.Close
	}
	return edit
}
