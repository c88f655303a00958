package ghost

import (
	"slices"
	"strings"

	"snek/server/internal/predict/ghost/lex"
	"snek/server/internal/text"
)

const (
	// The typed and the deleted fragments are each limited to this number and total size.
	maxFragments   = 48
	maxRecentBytes = 6 << 10
	// maxFragmentBytes bounds one fragment.
	maxFragmentBytes = 1 << 10
	// ageDistance is added to a fragment's distance from the cursor for each newer fragment.
	ageDistance = 100
	// maxGapBytes is how much white space may separate two places that count as the same.
	maxGapBytes = 64
)

// A fragment is text that was typed or deleted. lead is the text that came before it.
type fragment struct{ uri, lead, text string }

// recentEdits records what the user has recently typed and deleted.
type recentEdits struct {
	typed, deleted []fragment // oldest first
	// file is the text after the last change, which ended at offset.
	file   text.File
	offset int
	// run is how many bytes before offset were typed without moving the cursor.
	run int
	// removed is what has been deleted at offset, with nothing typed since.
	removed string
	// refused is the deleted text too, but it is kept until something other than white space is typed there.
	refused string
}

func (r *recentEdits) changed(change text.Change) {
	edit, sameFile := change.Edit, change.After.URI == r.file.URI
	if !sameFile || edit.End != r.offset {
		r.endRun()
	}
	if !r.isBeside(change.After.URI, edit.Start) {
		r.refused = ""
	}
	removed := change.Before.Doc.Slice(edit.Start, min(edit.End, edit.Start+maxFragmentBytes))
	switch {
	case sameFile && removed != "" && edit.End == r.offset:
		r.removed = removed + r.removed
	case sameFile && removed != "" && edit.Start == r.offset:
		r.removed += removed
	default:
		r.endRemoval()
		r.removed = removed
	}
	if len(r.removed) >= maxFragmentBytes {
		r.removed = trimCutEnd(r.removed[:maxFragmentBytes])
	}
	r.file, r.offset, r.run = change.After, edit.Start, max(0, r.run-(edit.End-edit.Start))
	if text.NonBlankCount(edit.Text) > 0 {
		r.refused = ""
	} else if text.NonBlankCount(r.removed) > 0 {
		r.refused = r.removed
	}
	if edit.Text != "" {
		r.endRemoval()
		r.offset, r.run = r.offset+len(edit.Text), r.run+len(edit.Text)
	}
}

func (r *recentEdits) endRun() {
	doc, start := r.file.Doc, r.offset-min(r.run, maxFragmentBytes)
	if r.run > 0 {
		rest := doc.Slice(r.offset, r.offset+lex.MaxWord)
		r.typed = appendFragment(r.typed, fragment{r.file.URI, contextBefore(doc, start), doc.Slice(start, r.offset) + rest[:lex.WordLength(rest)]})
	}
	r.run = 0
}

func (r *recentEdits) endRemoval() {
	// A letter or two is a typing mistake.
	if len(r.removed) > 2 {
		r.deleted = appendFragment(r.deleted, fragment{r.file.URI, contextBefore(r.file.Doc, r.offset), r.removed})
	}
	r.removed = ""
}

func appendFragment(fragments []fragment, m fragment) []fragment {
	if strings.TrimSpace(m.text) == "" {
		return fragments
	}
	fragments = append(fragments, m)
	size := 0
	for i, m := range slices.Backward(fragments) {
		if size += len(m.lead) + len(m.text); size > maxRecentBytes || len(fragments)-i > maxFragments {
			return slices.Delete(fragments, 0, i+1)
		}
	}
	return fragments
}

func (r *recentEdits) forget(uri string) {
	from := func(m fragment) bool { return m.uri == uri }
	r.typed, r.deleted = slices.DeleteFunc(r.typed, from), slices.DeleteFunc(r.deleted, from)
	if r.file.URI == uri {
		*r = recentEdits{typed: r.typed, deleted: r.deleted}
	}
}

func (r *recentEdits) passages() []passage {
	found := make([]passage, 0, len(r.typed)+len(r.deleted))
	add := func(fragments []fragment, from origin) {
		for i, m := range fragments {
			found = append(found, passage{
				text: m.lead + m.text, lead: len(m.lead), origin: from, distance: (len(fragments) - 1 - i) * ageDistance,
			})
		}
	}
	add(r.typed, fromTyping)
	add(r.deleted, fromDeletion)
	return found
}

// endsAt reports whether the last change ended at a place.
func (r *recentEdits) endsAt(uri string, offset int) bool {
	return uri == r.file.URI && offset == r.offset
}

// refusedAt returns the text that must not be offered back at a place.
func (r *recentEdits) refusedAt(uri string, offset int) string {
	if !r.isBeside(uri, offset) {
		return ""
	}
	return strings.TrimSpace(r.refused)
}

// isBeside reports whether there is only a little white space between a place and the last change.
func (r *recentEdits) isBeside(uri string, offset int) bool {
	start, end := min(offset, r.offset), max(offset, r.offset)
	return uri == r.file.URI && end-start <= maxGapBytes && text.NonBlankCount(r.file.Doc.Slice(start, end)) == 0
}
