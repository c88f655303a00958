// Package history merges one editor's keystrokes into meaningful edits.
package history

import (
	"slices"
	"time"

	"snek/server/internal/text"
)

const (
	maxEntries = 32
	// maxEntryBytes keeps out reloads, pastes and formatter runs, which teach nothing.
	maxEntryBytes = 8 << 10
	// mergeWindow is the longest pause inside one entry.
	mergeWindow = 30 * time.Second
)

// A Log is an immutable record of recent edits across files. The zero Log is empty.
type Log struct {
	entries []text.Change
	actions []Action
	// latest is the last change, or the last run of deletions. It survives being
	// merged or cancelled, so that Undoes still knows about it.
	latest text.Change
}

// Entries returns the merged edits, oldest first. The caller must not change the slice.
func (l Log) Entries() []text.Change { return l.entries }

// Record returns the log after a change. A change on the lines of the newest
// entry merges into it; one that reverts its file's newest entry cancels it.
func (l Log) Record(change text.Change) Log {
	if change.Edit.IsEmpty() {
		return l
	}
	if size(change) > maxEntryBytes {
		return l.Forget(change.After.URI).withAction(actionOf(change))
	}
	l = l.withAction(actionOf(change))
	if continuesDeleting(l.latest, change) {
		l.latest = merge(l.latest, change)
	} else {
		l.latest = change
	}
	if at := l.newestOf(change.After.URI); at >= 0 && sharesLines(l.entries[at], change) {
		previous := l.entries[at]
		merged := merge(previous, change)
		if merged.Edit.IsEmpty() {
			l.entries = slices.Concat(l.entries[:at], l.entries[at+1:])
			return l
		}
		if at == len(l.entries)-1 && (previous.Accepted == change.Accepted || extends(previous, change)) &&
			change.At.Sub(previous.At) <= mergeWindow && size(merged) <= maxEntryBytes {
			l.entries, change = l.entries[:at], merged
		}
	}
	l.entries = appendBounded(l.entries, change, maxEntries)
	return l
}

// Forget returns the log without any edit to a file.
func (l Log) Forget(uri string) Log {
	l.entries = slices.DeleteFunc(slices.Clone(l.entries), func(c text.Change) bool { return c.After.URI == uri })
	l.actions = slices.DeleteFunc(slices.Clone(l.actions), func(a Action) bool { return a.URI == uri })
	if l.latest.After.URI == uri {
		l.latest = text.Change{}
	}
	return l
}

func (l Log) newestOf(uri string) int {
	for at, entry := range slices.Backward(l.entries) {
		if entry.After.URI == uri {
			return at
		}
	}
	return -1
}

// appendBounded never writes to list, which older logs share.
func appendBounded[T any](list []T, item T, limit int) []T {
	return append(slices.Clip(list[max(0, len(list)+1-limit):]), item)
}

func size(c text.Change) int { return c.Edit.End - c.Edit.Start + len(c.Edit.Text) }

func continuesDeleting(earlier, later text.Change) bool {
	return earlier.After == later.Before && earlier.Edit.Text == "" && later.Edit.Text == "" &&
		(later.Edit.End == earlier.Edit.Start || later.Edit.Start == earlier.Edit.Start) &&
		size(earlier) < maxEntryBytes
}

// extends reports whether later adds to the text that earlier wrote, as accepting ghost text does.
func extends(earlier, later text.Change) bool {
	return later.Edit.Start == later.Edit.End && later.Edit.Start == earlier.Edit.Start+len(earlier.Edit.Text)
}

// sharesLines reports whether later touches a line that earlier wrote.
func sharesLines(earlier, later text.Change) bool {
	doc := later.Before.Doc
	if doc.Len() != earlier.After.Doc.Len() {
		return false // The file changed in a way that the log did not see.
	}
	first, last := doc.LineAt(earlier.Edit.Start), doc.LineAt(earlier.Edit.Start+len(earlier.Edit.Text))
	return doc.LineAt(later.Edit.Start) <= last && doc.LineAt(later.Edit.End) >= first
}

// merge returns one change with the effect of two that follow each other.
func merge(earlier, later text.Change) text.Change {
	start := min(earlier.Edit.Start, later.Edit.Start)
	end := max(earlier.Edit.Start+len(earlier.Edit.Text), later.Edit.End)
	whole := text.Edit{
		Start: start,
		End:   end - earlier.Edit.Growth(),
		Text:  later.After.Doc.Slice(start, end+later.Edit.Growth()),
	}
	later.Before, later.Edit = earlier.Before, whole.Minimal(earlier.Before.Doc)
	later.Accepted = earlier.Accepted && later.Accepted
	return later
}
