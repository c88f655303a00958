package gather

import (
	"cmp"
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"snek/server/internal/index"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

const (
	// The names in focusBytes before the cursor are followed key by key, and those in nearbyBytes at each step.
	focusBytes  = 160
	maxFocus    = 3
	nearbyBytes = 600
	maxNearby   = 32
	// maxHeld is more definitions than a usual budget takes.
	maxHeld = 12
	// maxCandidates bounds the work for a name such as "String".
	maxCandidates      = 1000
	maxDefinitionBytes = 360
)

// definitions finds where the names near the cursor are defined. One that is in the
// prompt keeps its place until a newer one needs the room.
type definitions struct {
	library *library
	shelf   *shelf
	// visible is the text that the prompt holds anyway.
	visible string
	// held has the most recently wanted first, and added counts all that it ever took.
	held  []Item
	added int
	found map[mention][]Item
}

func (d *definitions) Key(q *Query) any {
	return struct {
		edition
		focus string
	}{d.library.edition(q), focus(q)}
}

// focus returns the text before the cursor, through the end of a name that the cursor is in.
func focus(q *Query) string {
	const longName = 64
	after := q.Doc.Slice(q.Cursor, q.Cursor+longName)
	return linesBefore(q.Doc, q.Cursor, focusBytes) + after[:len(after)-len(strings.TrimLeftFunc(after, text.IsWordRune))]
}

func (d *definitions) Collect(_ context.Context, q *Query) []Item {
	if d.shelf == nil || d.shelf.edition != d.library.edition(q) {
		d.shelf, d.held, d.found = d.library.shelf(q), nil, map[mention][]Item{}
		start, end := surelyVisible(q)
		d.visible = q.Step.Doc.Slice(start, end)
		d.want(mentions(linesBefore(q.Step.Doc, q.Step.Cursor, nearbyBytes)), maxNearby)
	}
	d.want(mentions(focus(q)), maxFocus)
	return d.held
}

// surelyVisible returns a range of the step's file that every prompt of the step holds.
func surelyVisible(q *Query) (start, end int) {
	share := prompt.Bytes(q.Tokens) - prompt.ContextRoom(q.Tokens, q.Step.Doc)
	if q.Step.Doc.Len() < share*2/3 {
		return 0, q.Step.Doc.Len()
	}
	return max(q.Step.Cursor-share/3, 0), q.Step.Cursor + share/16
}

// want moves the definitions of the first count names to the front.
func (d *definitions) want(names []mention, count int) {
	var front []Item
	for _, m := range names[:min(len(names), count)] {
		items, known := d.found[m]
		if !known {
			items = d.lookUp(m)
			if len(d.found) > maxCandidates {
				clear(d.found)
			}
			d.found[m] = items
		}
		front = append(front, items...)
	}
	var held []Item
	for _, item := range slices.Concat(front, d.held) {
		same := func(other Item) bool { return other.Snippet == item.Snippet }
		if len(held) == maxHeld || slices.ContainsFunc(held, same) {
			continue
		}
		if at := slices.IndexFunc(d.held, same); at >= 0 {
			item.Order = d.held[at].Order
		} else {
			d.added++
			item.Order = d.added
		}
		held = append(held, item)
	}
	d.held = held
}

type candidate struct {
	index.Place
	score int
}

// lookUp returns a name's likeliest definition, and for a call a second one that is as likely.
func (d *definitions) lookUp(m mention) (items []Item) {
	// Lower-case words that stand alone are mostly locals, keywords, prose or half-typed names.
	if !m.called && !m.typing && m.qualifier == "" && m.name == strings.ToLower(m.name) && !strings.Contains(m.name, "_") {
		return nil
	}
	var candidates []candidate
	for place := range d.shelf.search(func(s *index.Snapshot) iter.Seq[index.Place] { return s.Definitions(m.name) }) {
		if candidates = append(candidates, candidate{place, d.score(m, place)}); len(candidates) == maxCandidates {
			break
		}
	}
	slices.SortFunc(candidates, func(a, b candidate) int {
		return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Offset, b.Offset))
	})
	best := 0
	for _, c := range candidates {
		if len(items) == 2 || len(items) == 1 && (c.score < best || !m.called) {
			break
		}
		if d.library.Excludes(c.Path) {
			continue
		}
		start := lineStart(c.Text, c.Offset)
		if c.Path == d.shelf.step.Path && strings.Contains(d.visible, c.Text[start:lineEnd(c.Text, start)]) {
			break
		}
		items, best = append(items, definitionAt(c.Place)), c.score
	}
	return items
}

// score is higher for a definition that the name more likely means.
func (d *definitions) score(m mention, place index.Place) (score int) {
	here := d.shelf.step.Path
	folder, file := path.Split(place.Path)
	before := place.Text[lineStart(place.Text, place.Offset):place.Offset]
	isMember := indentOf(before) > 0 || strings.ContainsAny(before, ".:") || strings.HasPrefix(before, "func (")
	module, _, _ := strings.Cut(file, ".")
	switch {
	case m.qualifier == "" && !isMember:
		score += 40
	case m.qualifier == "":
	case strings.EqualFold(m.qualifier, module) && place.Path != here, m.qualifier == path.Base(folder) && !isMember:
		score += 80
	case isMember:
		score += 40
	}
	if place.Path == here && (m.qualifier == "" || m.qualifier == "self" || m.qualifier == "this") {
		score += 10
	}
	if isTest(place.Path) && !isTest(here) {
		score -= 30
	}
	// Nearer folders count for more: each one shared, and each one not left.
	shared := strings.LastIndexByte(folder[:text.CommonPrefix(folder, here)], '/') + 1
	return score + 2*strings.Count(folder[:shared], "/") - strings.Count(folder[shared:], "/")
}

func isTest(name string) bool {
	return strings.Contains(name, "_test.") || strings.Contains(name, "test_") || strings.Contains(name, ".test.") ||
		strings.Contains(name, ".spec.") || strings.Contains(name, "tests/") || strings.Contains(name, "testdata/")
}

// definitionAt returns a definition with its comment and the start of its body. The signature is its Brief.
func definitionAt(place index.Place) Item {
	s, line := place.Text, lineStart(place.Text, place.Offset)
	start, signature := commentStart(s, line), signatureEnd(s, line)
	item := Item{Snippet: excerpt(place.Path, s, start, blockEnd(s, signature, indentOf(s[line:signature]), start+maxDefinitionBytes))}
	item.Brief = item.Text[line-start : signature-start]
	return item
}
