package gather

import (
	"context"
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const (
	maxRecentFiles = 3
	viewedBytes    = 700
	maxRecentEdits = 4
	maxSideBytes   = 300
)

// recentFiles gives the code around the last cursor position in the most recently used files.
type recentFiles struct{ *Workspace }

func (recentFiles) Key(q *Query) any {
	if len(q.Others) == 0 {
		return nil
	}
	return q.Anchor
}

func (r recentFiles) Collect(_ context.Context, q *Query) (items []Item) {
	for _, other := range q.Others[:min(len(q.Others), maxRecentFiles)] {
		doc, from := other.Doc, max(other.Cursor-viewedBytes, 0)
		around := doc.Slice(from, other.Cursor+2*viewedBytes)
		start, end := paragraphs(around, min(other.Cursor-from, len(around)), viewedBytes)
		first, last := doc.LineAt(from+start), doc.LineAt(from+end-1)
		if viewed := maskedLines(doc, first, last+1, viewedBytes); !isBlank(viewed) && !r.Excludes(other.Path) {
			items = append(items, Item{Order: -len(items), Snippet: predict.Snippet{
				Path: other.Path, Language: other.Language, StartLine: first, EndLine: first + countLines(viewed), Text: viewed,
			}})
		}
	}
	return items
}

// recentEdits gives the latest edits before the Anchor, as diffs.
type recentEdits struct{ *Workspace }

func (recentEdits) Key(q *Query) any { return q.Anchor }

func (r recentEdits) Collect(_ context.Context, q *Query) (items []Item) {
	for _, change := range slices.Backward(q.History.Entries()) {
		file, edit := change.After, change.Edit
		isInPrompt := file.URI == q.URI && edit.Start == edit.End && distance(edit.Start, q.Anchor.Cursor) < 2*anchorBytes
		if isInPrompt || r.Excludes(file.Path) {
			continue
		}
		if diff := diffOf(change); diff != "" {
			items = append(items, Item{Order: -len(items), Snippet: predict.Snippet{Path: file.Path + ".diff", Language: "diff", Text: diff}})
		}
		if len(items) == maxRecentEdits {
			break
		}
	}
	return items
}

// diffOf returns the lines that a change took out and put in, or nothing when only white space changed.
func diffOf(change text.Change) string {
	side := func(doc text.Doc, end int) []string {
		return text.SplitLines(maskedLines(doc, doc.LineAt(change.Edit.Start), doc.LineAt(end)+1, maxSideBytes))
	}
	before, after := side(change.Before.Doc, change.Edit.End), side(change.After.Doc, change.Edit.Start+len(change.Edit.Text))
	var out strings.Builder
	write := func(sign string, lines, others []string) {
		for _, line := range lines {
			isKept := slices.ContainsFunc(others, func(other string) bool { return strings.TrimSpace(other) == strings.TrimSpace(line) })
			if !isKept && !isBlank(line) {
				out.WriteString(sign + strings.TrimSuffix(line, "\n") + "\n")
			}
		}
	}
	write("-", before, after)
	write("+", after, before)
	return out.String()
}
