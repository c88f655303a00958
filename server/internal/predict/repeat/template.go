package repeat

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
)

// A piece is literal text, or a hole that stands for text that varies from place to place.
type piece struct {
	literal string
	hole    holeKind
	// id ties a hole in a replacement to its hole in the pattern.
	id int
}

type holeKind uint8

const (
	noHole      holeKind = iota
	operandHole          // a.b(c)
	itemHole             // anything up to a comma
	listHole             // anything up to the closing bracket
)

// A template turns text that fits its pattern into its replacement. White space between the pattern's pieces is free.
type template struct {
	pattern, replacement []piece
	// fills holds each hole's text in the example.
	fills []string
}

// cut adds old to the pattern. Text that is also in updated becomes a hole, if the hole's kind is from or a wider one.
func (t *template) cut(source *syntax.Source, updated string, from holeKind) {
	old := source.Text
	for at := syntax.SkipSpace(old, 0); at < len(old); at = syntax.SkipSpace(old, at) {
		kind, end := t.holeAt(source, at, updated, from)
		if kind == noHole {
			end = at + len(syntax.Tokenize(old[at:min(len(old), max(syntax.WordEnd(old, at), at+4))], 0)[0].Text)
			t.pattern = append(t.pattern, piece{literal: strings.Clone(old[at:end])})
		} else {
			id := slices.Index(t.fills, old[at:end])
			if id < 0 {
				id, t.fills = len(t.fills), append(t.fills, strings.Clone(old[at:end]))
			}
			t.pattern = append(t.pattern, piece{hole: kind, id: id})
		}
		at = end
	}
}

func (t *template) holeAt(source *syntax.Source, at int, updated string, from holeKind) (holeKind, int) {
	old := source.Text
	if from == noHole {
		return noHole, at
	}
	kept := func(end int) bool { return end > at && syntax.IndexWord(updated, old[at:end], 0) >= 0 }
	previous, _ := syntax.LastToken(old[:syntax.SkipSpaceBack(old, at)])
	if open := source.Opening(at); open >= 0 && source.Closing(open) >= 0 && (previous == "," || syntax.SkipSpace(old, open+1) == at) {
		if ends := holeEnds(source, at, listHole); previous != "," && len(ends) > 0 && kept(ends[len(ends)-1]) {
			return listHole, ends[len(ends)-1]
		}
		if ends := holeEnds(source, at, itemHole); len(ends) > 0 && kept(ends[len(ends)-1]) {
			return itemHole, ends[len(ends)-1]
		}
	}
	if from == operandHole && previous != "." && !anyLanguage.IsKeyword(source.WordAt(at)) {
		for _, end := range slices.Backward(operandEnds(source, at)) {
			if kept(end) {
				return operandHole, end
			}
		}
	}
	return noHole, at
}

// holeEnds returns where a hole that starts at an offset could end, shortest first.
func holeEnds(s *syntax.Source, at int, kind holeKind) (ends []int) {
	if kind == operandHole {
		return operandEnds(s, at)
	}
	for limit := min(len(s.Code), at+syntax.MaxLineBytes); at < limit && (kind == listHole || s.Code[at] != ','); at = syntax.SkipSpace(s.Code, at) {
		if at = s.UnitEnd(at); at < 0 {
			break
		}
		ends = append(ends, at)
	}
	return ends
}

// operandEnds returns where an operand such as a.b(c)[d] that starts at an offset could end, shortest first.
func operandEnds(source *syntax.Source, at int) (ends []int) {
	s := source.Code
	if at >= len(s) || !syntax.IsWord(s[at:]) && s[at] != '"' || syntax.IsStatementWord(source.WordAt(at)) {
		return nil
	}
	for at = source.UnitEnd(at); at >= 0; at = source.UnitEnd(at) {
		ends = append(ends, at)
		for _, access := range []string{".", "->", "::"} {
			if strings.HasPrefix(s[at:], access) && syntax.IsWord(s[at+len(access):]) {
				at += len(access)
			}
		}
		if at == len(s) || at == ends[len(ends)-1] && s[at] != '(' && s[at] != '[' {
			break
		}
	}
	return ends
}

// fill sets the replacement to updated, with holes where the pattern's stand.
func (t *template) fill(updated string) {
	start := 0
	for at := 0; at < len(updated); at++ {
		longest := -1
		for id, fill := range t.fills {
			if strings.HasPrefix(updated[at:], fill) && syntax.IsWholeToken(updated, at, fill) && (longest < 0 || len(fill) > len(t.fills[longest])) {
				longest = id
			}
		}
		if longest >= 0 {
			t.replacement = append(t.replacement, piece{literal: strings.Clone(updated[start:at])}, piece{hole: listHole, id: longest})
			start = at + len(t.fills[longest])
			at = start - 1
		}
	}
	t.replacement = append(t.replacement, piece{literal: strings.Clone(updated[start:])})
}

// maxMatchSteps bounds the backtracking of one match.
const maxMatchSteps = 2048

// A patternMatcher is one attempt to match a pattern.
type patternMatcher struct {
	*syntax.Source
	fills []string
	// stepCount counts towards maxMatchSteps.
	stepCount int
}

// end returns where the pattern ends when it starts at an offset, or -1.
func (f *patternMatcher) end(pattern []piece, at int) int {
	if len(pattern) == 0 {
		return at
	}
	if f.stepCount++; f.stepCount > maxMatchSteps {
		return -1
	}
	at = syntax.SkipSpace(f.Text, at)
	next, literal := pattern[0], pattern[0].literal
	if next.hole != noHole {
		literal = f.fills[next.id]
	}
	if literal != "" {
		if !strings.HasPrefix(f.Text[at:], literal) || !syntax.IsWholeToken(f.Text, at, literal) {
			return -1
		}
		return f.end(pattern[1:], at+len(literal))
	}
	for _, end := range slices.Backward(holeEnds(f.Source, at, next.hole)) {
		f.fills[next.id] = f.Text[at:end]
		if end = f.end(pattern[1:], end); end >= 0 {
			return end
		}
	}
	f.fills[next.id] = ""
	return -1
}

// render joins pieces, with indent after each literal line break.
func render(pieces []piece, fills []string, indent func(string) string) string {
	var out strings.Builder
	for _, p := range pieces {
		if p.hole == noHole {
			out.WriteString(indent(p.literal))
		} else {
			out.WriteString(fills[p.id])
		}
	}
	return out.String()
}
