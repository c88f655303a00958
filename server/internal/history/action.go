package history

import (
	"time"
	"unicode/utf8"

	"snek/server/internal/text"
)

const maxActions = 16

// ActionKind says what a user did.
type ActionKind uint8

// The kinds of action.
const (
	InsertChar ActionKind = iota
	InsertText
	DeleteChar
	DeleteText
	MoveCursor
)

// An Action is one raw thing that the user did. Line counts from 0.
type Action struct {
	Kind         ActionKind
	URI, Path    string
	Line, Offset int
	At           time.Time
}

// Actions returns the last 16 actions, oldest first. The caller must not change the slice.
func (l Log) Actions() []Action { return l.actions }

// Move returns the log after the cursor moved. A run of moves counts as one action.
func (l Log) Move(file text.File, cursor int, at time.Time) Log {
	if last := len(l.actions) - 1; last >= 0 && l.actions[last].Kind == MoveCursor {
		l.actions = l.actions[:last]
	}
	return l.withAction(actionAt(MoveCursor, file, cursor, at))
}

func (l Log) withAction(action Action) Log {
	l.actions = appendBounded(l.actions, action, maxActions)
	return l
}

func actionAt(kind ActionKind, file text.File, offset int, at time.Time) Action {
	return Action{Kind: kind, URI: file.URI, Path: file.Path, Line: file.Doc.LineAt(offset), Offset: offset, At: at}
}

func actionOf(change text.Change) Action {
	edit, kind := change.Edit, DeleteText
	switch {
	case len(edit.Text) <= utf8.UTFMax && utf8.RuneCountInString(edit.Text) == 1:
		kind = InsertChar
	case edit.Text != "":
		kind = InsertText
	case edit.End-edit.Start <= utf8.UTFMax && utf8.RuneCountInString(change.Removed()) == 1:
		kind = DeleteChar
	}
	return actionAt(kind, change.After, edit.Start+len(edit.Text), change.At)
}
