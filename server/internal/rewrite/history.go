package rewrite

import (
	"fmt"
	"slices"
	"strings"

	"snek/server/internal/history"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

const (
	contextLines = 3
	// maxMargin bounds the unchanged text shown on each side of a past edit.
	maxMargin = 240
)

// An Event is one past edit, masked and escaped. Its texts exclude their final newline.
type Event struct {
	Path string
	// Old and New are the lines that changed, and Hunk their unified diff with some context.
	Old, New, Hunk string
	// First and Last are the lines of New, counting from 1.
	First, Last int
	Accepted    bool
}

// History renders the newest edits, at most limit of them, that fit in room bytes. The oldest comes first.
func History(log history.Log, limit, room int, render func(Event) string) string {
	var rendered []string
	for _, change := range slices.Backward(log.Entries()) {
		if len(rendered) == limit {
			break
		}
		event, changed := eventOf(change)
		if !changed {
			continue
		}
		s := render(event)
		if room -= len(s); room < 0 {
			break
		}
		rendered = append(rendered, s)
	}
	slices.Reverse(rendered)
	return strings.Join(rendered, "")
}

// eventOf reports false for a change that a mask hides entirely.
func eventOf(change text.Change) (Event, bool) {
	doc, edit := change.Before.Doc, change.Edit
	start, end := margins(doc, edit)
	old := linesOf(Masked(doc, start, end))
	updated := linesOf(Masked(change.After.Doc, start, end+edit.Growth()))

	head, tail := 0, 0
	for head < min(len(old), len(updated)) && old[head] == updated[head] {
		head++
	}
	for head+tail < min(len(old), len(updated)) && old[len(old)-1-tail] == updated[len(updated)-1-tail] {
		tail++
	}
	removed, added := old[head:len(old)-tail], updated[head:len(updated)-tail]
	line := doc.LineAt(start) + 1
	hunk := fmt.Sprintf("@@ -%d,%d +%d,%d @@\n", line, len(old), line, len(updated)) +
		signed(" ", old[:head]) + signed("-", removed) + signed("+", added) + signed(" ", old[len(old)-tail:])
	return Event{
		Path: Escape(prompt.Label(change.After.Path)), Accepted: change.Accepted,
		Old: Chomp(signed("", removed)), New: Chomp(signed("", added)), Hunk: Chomp(hunk),
		First: line + head, Last: line + head + max(len(added)-1, 0),
	}, len(removed)+len(added) > 0
}

// margins widens an edit by whole lines where they are short, and otherwise by part of its own.
func margins(doc text.Doc, edit text.Edit) (start, end int) {
	start = edit.Start - len(prompt.Tail(doc.Slice(edit.Start-2*maxMargin, edit.Start), maxMargin))
	end = edit.End + len(prompt.Head(doc.Slice(edit.End, edit.End+2*maxMargin), maxMargin))
	first, last := doc.LineAt(edit.Start), doc.LineAt(edit.End)
	for line := first - contextLines; line <= first; line++ {
		if at := doc.LineStart(line); at >= start {
			start = at
			break
		}
	}
	for line := last + contextLines; line >= last; line-- {
		if at := doc.LineStart(line + 1); at <= end {
			end = at
			break
		}
	}
	return start, end
}

// linesOf gives every line its newline.
func linesOf(s string) []string {
	if s != "" && !strings.HasSuffix(s, "\n") {
		s += "\n"
	}
	return text.SplitLines(s)
}

func signed(sign string, lines []string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(sign + Escape(line))
	}
	return out.String()
}

// Chomp drops one final newline.
func Chomp(s string) string { return strings.TrimSuffix(s, "\n") }

// original returns the region as it was before the latest edit, escaped. It is the
// region as it is now if that edit lies elsewhere, or the result would exceed room.
func (r Region) original(room int) string {
	entries := r.history.Entries()
	if len(entries) == 0 {
		return r.Shown("")
	}
	latest := entries[len(entries)-1]
	edit := latest.Edit
	if latest.After.URI != r.file.URI || latest.After.Doc.Len() != r.file.Doc.Len() || edit.Start < r.Start || edit.Start+len(edit.Text) > r.End {
		return r.Shown("")
	}
	if before := Escape(Chomp(Masked(latest.Before.Doc, r.Start, r.End-edit.Growth())) + "\n"); len(before) <= room {
		return before
	}
	return r.Shown("")
}
