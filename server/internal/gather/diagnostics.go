package gather

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

const (
	maxDiagnostics = 6
	maxQuoteBytes  = 200
)

// Diagnostics are what other language servers say about one version of a file. They are immutable.
type Diagnostics struct {
	Doc  text.Doc
	List []Diagnostic
}

// A Diagnostic is about a Line that counts from 0. Severity is LSP's: 1 for an error, up to 4 for a hint.
type Diagnostic struct {
	Line     int    `json:"line"`
	Severity int    `json:"severity"`
	Message  string `json:"message"`
}

var severities = [...]string{"error", "warning", "note", "hint"}

// diagnostics are the nearest problems in the current file. One whose line has changed since is
// left out, so the complaints about a half-typed line do not reach the prompt.
type diagnostics struct {
	anchor  *Anchor
	report  *Diagnostics
	nearest []problem
}

// A problem is a diagnostic as the prompt has it. It quotes the line instead of giving its number, which would change as lines are added.
type problem struct {
	line       int
	code, text string
}

func (*diagnostics) Key(q *Query) any {
	if q.Diagnostics == nil || len(q.Diagnostics.List) == 0 {
		return nil
	}
	return struct {
		*Anchor
		*Diagnostics
		text.Doc
	}{q.Anchor, q.Diagnostics, q.Doc}
}

func (d *diagnostics) Collect(_ context.Context, q *Query) []Item {
	if d.anchor != q.Anchor || d.report != q.Diagnostics {
		d.anchor, d.report, d.nearest = q.Anchor, q.Diagnostics, nearestProblems(q.Diagnostics, q.Anchor.Doc.LineAt(q.Anchor.Cursor))
	}
	var out strings.Builder
	for _, p := range d.nearest {
		if quote(q.Doc, p.line) == p.code || quote(q.Doc, p.line+q.Doc.Lines()-d.report.Doc.Lines()) == p.code {
			out.WriteString(p.text)
		}
	}
	if out.Len() == 0 {
		return nil
	}
	return []Item{{Snippet: predict.Snippet{Path: "DIAGNOSTICS.md", Language: prompt.Prose, Text: out.String()}}}
}

func quote(doc text.Doc, line int) string {
	return doc.Slice(doc.LineStart(line), min(doc.LineEnd(line), doc.LineStart(line)+maxQuoteBytes))
}

func nearestProblems(report *Diagnostics, line int) (nearest []problem) {
	// Errors and warnings come before any hint.
	isHint := func(d Diagnostic) int { return min(max(d.Severity-2, 0), 1) }
	sorted := slices.SortedStableFunc(slices.Values(report.List), func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(isHint(a), isHint(b)), cmp.Compare(distance(a.Line, line), distance(b.Line, line)))
	})
	for _, d := range sorted[:min(len(sorted), maxDiagnostics)] {
		code := maskedLines(report.Doc, d.Line, d.Line+1, maxQuoteBytes)
		// A message about a line with a secret may quote it, without the name by which masking recognises it.
		if !privacy.HasMask(code) {
			severity := severities[min(max(d.Severity, 1), len(severities))-1]
			note := fmt.Sprintf("%s: %s\n    %s\n", severity, prompt.Label(d.Message), strings.TrimSpace(code))
			nearest = append(nearest, problem{line: d.Line, code: quote(report.Doc, d.Line), text: note})
		}
	}
	return nearest
}
