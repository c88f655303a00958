package ghost

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

const (
	// Each of the two memories holds this many passages, and bytes.
	maxMemories    = 48
	maxMemoryBytes = 6 << 10
	// maxRemembered bounds one passage.
	maxRemembered = 1 << 10
	// ageDistance is how much further away a passage counts for each one after it.
	ageDistance = 100
)

// A memory is text that was typed or deleted, with what came before it.
type memory struct{ uri, lead, text string }

// recent follows what the user types and deletes.
type recent struct {
	typed, deleted []memory // oldest first
	// file is the text after the last change, which ended at offset.
	file   text.File
	offset int
	// run is how many bytes before offset were added in one go.
	run int
	// removed is what has been deleted at offset, with nothing typed since.
	removed string
	// refused is the same text, kept while only white space is changed there.
	refused string
}

func (r *recent) changed(change text.Change) {
	edit, sameFile := change.Edit, change.After.URI == r.file.URI
	if !sameFile || edit.End != r.offset {
		r.endRun()
	}
	if !r.isBeside(change.After.URI, edit.Start) {
		r.refused = ""
	}
	removed := change.Before.Doc.Slice(edit.Start, min(edit.End, edit.Start+maxRemembered))
	switch {
	case sameFile && removed != "" && edit.End == r.offset:
		r.removed = removed + r.removed
	case sameFile && removed != "" && edit.Start == r.offset:
		r.removed += removed
	default:
		r.endRemoval()
		r.removed = removed
	}
	if len(r.removed) >= maxRemembered {
		r.removed = trimCutEnd(r.removed[:maxRemembered])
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

func (r *recent) endRun() {
	doc, start := r.file.Doc, r.offset-min(r.run, maxRemembered)
	if r.run > 0 {
		rest := doc.Slice(r.offset, r.offset+maxWord)
		r.typed = remember(r.typed, memory{r.file.URI, leadIn(doc, start), doc.Slice(start, r.offset) + rest[:wordLength(rest)]})
	}
	r.run = 0
}

func (r *recent) endRemoval() {
	// A letter or two is a typing mistake.
	if len(r.removed) > 2 {
		r.deleted = remember(r.deleted, memory{r.file.URI, leadIn(r.file.Doc, r.offset), r.removed})
	}
	r.removed = ""
}

func remember(memories []memory, m memory) []memory {
	if strings.TrimSpace(m.text) == "" {
		return memories
	}
	memories = append(memories, m)
	size := 0
	for i, m := range slices.Backward(memories) {
		if size += len(m.lead) + len(m.text); size > maxMemoryBytes || len(memories)-i > maxMemories {
			return slices.Delete(memories, 0, i+1)
		}
	}
	return memories
}

func (r *recent) forget(uri string) {
	from := func(m memory) bool { return m.uri == uri }
	r.typed, r.deleted = slices.DeleteFunc(r.typed, from), slices.DeleteFunc(r.deleted, from)
	if r.file.URI == uri {
		*r = recent{typed: r.typed, deleted: r.deleted}
	}
}

func (r *recent) passages() []passage {
	found := make([]passage, 0, len(r.typed)+len(r.deleted))
	add := func(memories []memory, from origin) {
		for i, m := range memories {
			found = append(found, passage{
				text: m.lead + m.text, lead: len(m.lead), origin: from, distance: (len(memories) - 1 - i) * ageDistance,
			})
		}
	}
	add(r.typed, fromTyping)
	add(r.deleted, fromDeletion)
	return found
}

// at returns how much was just typed, and what was just deleted, at a place.
func (r *recent) at(uri string, offset int) (run int, removed string) {
	if uri != r.file.URI || offset != r.offset {
		return 0, ""
	}
	return r.run, r.removed
}

// refusedAt returns the text that must not be offered back at a place.
func (r *recent) refusedAt(uri string, offset int) string {
	if !r.isBeside(uri, offset) {
		return ""
	}
	return strings.TrimSpace(r.refused)
}

// isBeside reports whether only a little white space parts a place from the last change.
func (r *recent) isBeside(uri string, offset int) bool {
	start, end := min(offset, r.offset), max(offset, r.offset)
	return uri == r.file.URI && end-start <= leadBytes && text.NonBlankCount(r.file.Doc.Slice(start, end)) == 0
}
