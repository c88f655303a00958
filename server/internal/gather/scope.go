package gather

import (
	"context"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const maxScopeBytes = 600

// A Scope is the syntax around the cursor in one version of a file. It is immutable.
type Scope struct {
	Doc text.Doc
	// Enclosing and Siblings are signatures. Each list is in the file's order.
	Enclosing, Siblings, Imports []Lines
}

// Lines are a first line, counted from 0, and the one after the last.
type Lines [2]int

// scope gives the parts of the Scope that are too far from the cursor to be in the prompt anyway.
type scope struct{}

func (scope) Key(q *Query) any {
	if q.Scope == nil {
		return nil
	}
	return struct {
		*Anchor
		*Scope
	}{q.Anchor, q.Scope}
}

func (scope) Collect(_ context.Context, q *Query) (items []Item) {
	visible := q.Anchor.Doc.Slice(alwaysInPrompt(q))
	for _, part := range []struct {
		description string
		ranges      []Lines
		order       int
	}{
		{"The cursor is inside", q.Scope.Enclosing, 2},
		{"Imports", q.Scope.Imports, 0},
		{"Also defined here", q.Scope.Siblings, 1},
	} {
		var out strings.Builder
		for _, lines := range part.ranges {
			if out.Len() >= maxScopeBytes {
				break
			}
			if code := maskedLines(q.Scope.Doc, lines[0], lines[1], maxScopeBytes); !strings.Contains(visible, code) {
				out.WriteString(strings.TrimSuffix(code, "\n") + "\n")
			}
		}
		if out.Len() > 0 {
			snippet := predict.Snippet{Path: q.Path, Language: q.Language, Description: part.description, Text: clip(out.String(), maxScopeBytes)}
			items = append(items, Item{Snippet: snippet, Order: part.order})
		}
	}
	return items
}
