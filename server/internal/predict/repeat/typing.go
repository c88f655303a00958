package repeat

import (
	"slices"
	"unicode/utf8"

	"snek/server/internal/history"
	"snek/server/internal/predict"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// isUnfinished reports whether the user is still in the middle of their last edit.
func isUnfinished(req predict.Request, near *window, last text.Change) bool {
	actions := slices.DeleteFunc(slices.Clone(req.History.Actions()), func(a history.Action) bool { return a.Kind == history.MoveCursor })
	cursor := req.Cursor - near.Base
	if len(actions) == 0 || last.Accepted || last.After.Doc != req.File.Doc || cursor < 0 || cursor > len(near.Text) {
		return false
	}
	key := actions[len(actions)-1]
	if key.Offset != req.Cursor {
		return false
	}
	word := near.Text[syntax.WordStart(near.Text, cursor):syntax.WordEnd(near.Text, cursor)]
	switch key.Kind {
	case history.DeleteChar, history.DeleteText:
		// A name, or the end of one, was cleared to make way for another.
		removed := last.Removed()
		return removed != "" && syntax.WordEnd(removed, 0) == len(removed) && last.Edit.Text == "" && syntax.WordEnd(near.Text, cursor) == cursor &&
			(word == "" || key.Kind == history.DeleteChar)
	case history.InsertChar:
		previous := actions[max(len(actions)-2, 0)]
		inRun := len(actions) > 1 && previous.URI == key.URI && previous.Offset < key.Offset && key.Offset-previous.Offset <= utf8.UTFMax
		return isOneOf(near.Text[max(cursor-1, 0):cursor], " \n._") || inRun && isHalfTyped(word, last)
	}
	return false
}

// isHalfTyped reports whether a new name looks unfinished: it or its last subword is very short, or it is the start of
// a longer word nearby.
func isHalfTyped(word string, last text.Change) bool {
	was := last.Before.Doc.Slice(last.Edit.Start-windowRadius, last.Edit.Start+windowRadius)
	parts := subwords(word)
	if !isName(word) || len(parts) == 0 || syntax.IndexWord(was, word, 0) >= 0 {
		return false
	}
	if width(parts[len(parts)-1].Text) <= 1 || width(word) <= 2 {
		return true
	}
	return slices.ContainsFunc(hits(was, span{0, len(was)}, []string{word}, false, anywhere), func(at int) bool {
		next, _ := utf8.DecodeRuneInString(was[at+len(word):])
		return syntax.WordStart(was, at) == at && 'a' <= next && next <= 'z'
	})
}
