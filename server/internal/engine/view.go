package engine

import (
	"snek/server/internal/stage"
	"snek/server/internal/text"
)

// Two views count as the same place when this much text around the cursor agrees.
const (
	matchBefore = 8 << 10
	matchAfter  = 4 << 10
)

// A View is where the user is.
type View struct {
	File     text.File
	Cursor   int
	Viewport stage.Viewport
	// Typing is set in a mode where keys insert text.
	Typing bool
	// AutoGhost and AutoEdit say what the engine may offer here unasked.
	AutoGhost, AutoEdit bool
}

// typedSince returns the text whose insertion at the cursor turned from into v.
func (v View) typedSince(from View) (typed string, ok bool) {
	n := v.Cursor - from.Cursor
	if v.File.URI != from.File.URI || n < 0 || n > matchBefore || v.File.Doc.Len()-from.File.Doc.Len() != n {
		return "", false
	}
	now, then := v.File.Doc, from.File.Doc
	if now != then && (now.Slice(v.Cursor, v.Cursor+matchAfter) != then.Slice(from.Cursor, from.Cursor+matchAfter) ||
		now.Slice(from.Cursor-matchBefore, from.Cursor) != then.Slice(from.Cursor-matchBefore, from.Cursor)) {
		return "", false
	}
	return now.Slice(from.Cursor, v.Cursor), true
}

// sameText reports whether other shows the same text, wherever its cursor is.
func (v View) sameText(other View) bool {
	other.Cursor = v.Cursor
	_, ok := v.typedSince(other)
	return ok
}

func (v View) line() int { return v.File.Doc.LineAt(v.Cursor) }
