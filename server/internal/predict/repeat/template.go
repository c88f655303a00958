package repeat

import (
	"slices"
	"strings"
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
func (t *template) cut(old, updated string, from holeKind) {
	for at := skipSpace(old, 0); at < len(old); at = skipSpace(old, at) {
		kind, end := t.holeAt(old, at, updated, from)
		if kind == noHole {
			end = at + len(tokenize(old[at:min(len(old), max(wordEnd(old, at), at+4))], 0)[0].text)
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

func (t *template) holeAt(old string, at int, updated string, from holeKind) (holeKind, int) {
	if from == noHole {
		return noHole, at
	}
	kept := func(end int) bool { return end > at && indexWord(updated, old[at:end], 0) >= 0 }
	previous, _ := lastToken(old[:skipSpaceBack(old, at)])
	if open := opening(old, at); open >= 0 && closing(old, open) >= 0 && (previous == "," || skipSpace(old, open+1) == at) {
		if ends := holeEnds(old, at, listHole); previous != "," && len(ends) > 0 && kept(ends[len(ends)-1]) {
			return listHole, ends[len(ends)-1]
		}
		if ends := holeEnds(old, at, itemHole); len(ends) > 0 && kept(ends[len(ends)-1]) {
			return itemHole, ends[len(ends)-1]
		}
	}
	if from == operandHole && previous != "." && !reserved[old[at:wordEnd(old, at)]] {
		for _, end := range slices.Backward(operandEnds(old, at)) {
			if kept(end) {
				return operandHole, end
			}
		}
	}
	return noHole, at
}

// holeEnds returns where a hole that starts at an offset could end, shortest first.
func holeEnds(s string, at int, kind holeKind) (ends []int) {
	if kind == operandHole {
		return operandEnds(s, at)
	}
	for limit := min(len(s), at+maxLineBytes); at < limit && (kind == listHole || s[at] != ','); at = skipSpace(s, at) {
		if at = unitEnd(s, at); at < 0 {
			break
		}
		ends = append(ends, at)
	}
	return ends
}

// fill sets the replacement to updated, with holes where the pattern's stand.
func (t *template) fill(updated string) {
	start := 0
	for at := 0; at < len(updated); at++ {
		longest := -1
		for id, fill := range t.fills {
			if strings.HasPrefix(updated[at:], fill) && isWholeToken(updated, at, fill) && (longest < 0 || len(fill) > len(t.fills[longest])) {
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
	text  string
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
	at = skipSpace(f.text, at)
	next, literal := pattern[0], pattern[0].literal
	if next.hole != noHole {
		literal = f.fills[next.id]
	}
	if literal != "" {
		if !strings.HasPrefix(f.text[at:], literal) || !isWholeToken(f.text, at, literal) {
			return -1
		}
		return f.end(pattern[1:], at+len(literal))
	}
	for _, end := range slices.Backward(holeEnds(f.text, at, next.hole)) {
		f.fills[next.id] = f.text[at:end]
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
