package gather

import (
	"cmp"
	"context"
	"iter"
	"path"
	"slices"
	"strings"

	"snek/server/internal/index"
	"snek/server/internal/langserver"
	"snek/server/internal/prompt"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// Up to maxFocus names in the focusBytes before the cursor are looked up at every key, and up to
	// maxNearby names in the nearbyBytes before the Anchor whenever that moves.
	focusBytes  = 160
	maxFocus    = 3
	nearbyBytes = 600
	maxNearby   = 32
	// maxSelected is more definitions than a usual budget takes.
	maxSelected = 12
	// maxCandidates bounds the work for a name such as "String".
	maxCandidates      = 1000
	maxDefinitionBytes = 360
)

// definitions finds where the names near the cursor are defined. One that is in the
// prompt keeps its place until a newer one needs the room.
type definitions struct {
	overlay *overlay
	search  *overlaySearch
	// visible is the text that the prompt holds anyway.
	visible string
	// selected holds the definitions for the prompt, the most recently mentioned first. added counts
	// all that were ever selected, which gives each a stable Order.
	selected []Item
	added    int
	found    map[identifier][]Item
	// asked holds the questions to the language servers, and resolved those whose answers are in found.
	asked    map[question]*langserver.Future[[]langserver.Location]
	resolved map[identifier]question
}

func (d *definitions) Key(q *Query) any {
	return struct {
		overlayKey
		focus string
	}{d.overlay.key(q), focus(q)}
}

// focus returns the text before the cursor, through the end of a name that the cursor is in.
func focus(q *Query) string {
	const longName = 64
	after := q.Doc.Slice(q.Cursor, q.Cursor+longName)
	return linesBefore(q.Doc, q.Cursor, focusBytes) + after[:len(after)-len(strings.TrimLeftFunc(after, text.IsWordRune))]
}

func (d *definitions) Collect(ctx context.Context, q *Query) []Item {
	if d.search == nil || d.search.overlayKey != d.overlay.key(q) {
		d.search, d.selected, d.found = d.overlay.newSearch(q), nil, map[identifier][]Item{}
		d.resolved = map[identifier]question{}
		start, end := alwaysInPrompt(q)
		d.visible = q.Anchor.Doc.Slice(start, end)
		d.promote(identifiers(linesBefore(q.Anchor.Doc, q.Anchor.Cursor, nearbyBytes)), maxNearby)
	}
	near := identifiers(focus(q))
	d.resolve(ctx, q, near[:min(len(near), maxFocus)])
	d.promote(near, maxFocus)
	return d.selected
}

// alwaysInPrompt returns a range of the Anchor's file that is in every prompt made while that Anchor lasts.
func alwaysInPrompt(q *Query) (start, end int) {
	share := prompt.Bytes(q.Tokens) - prompt.ContextRoom(q.Tokens, q.Anchor.Doc)
	if q.Anchor.Doc.Len() < share*2/3 {
		return 0, q.Anchor.Doc.Len()
	}
	return max(q.Anchor.Cursor-share/3, 0), q.Anchor.Cursor + share/16
}

// promote moves the definitions of the first count names to the front.
func (d *definitions) promote(names []mention, count int) {
	var front []Item
	for _, m := range names[:min(len(names), count)] {
		items, known := d.found[m.identifier]
		if !known {
			items = d.lookUp(m.identifier)
			if len(d.found) > maxCandidates {
				clear(d.found)
			}
			d.found[m.identifier] = items
		}
		front = append(front, items...)
	}
	var selected []Item
	for _, item := range slices.Concat(front, d.selected) {
		same := func(other Item) bool { return other.Snippet == item.Snippet }
		if len(selected) == maxSelected || slices.ContainsFunc(selected, same) {
			continue
		}
		if at := slices.IndexFunc(d.selected, same); at >= 0 {
			item.Order = d.selected[at].Order
		} else {
			d.added++
			item.Order = d.added
		}
		selected = append(selected, item)
	}
	d.selected = selected
}

type candidate struct {
	index.Place
	score int
}

// lookUp returns a name's likeliest definition, and for a call a second one that is as likely.
func (d *definitions) lookUp(m identifier) (items []Item) {
	if m.isPlainWord() {
		return nil
	}
	var candidates []candidate
	for place := range d.search.places(func(s *index.Snapshot) iter.Seq[index.Place] { return s.Definitions(m.name) }) {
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
		if d.overlay.Excludes(c.Path) {
			continue
		}
		if d.isVisible(c.Place) {
			break
		}
		items, best = append(items, definitionAt(c.Place)), c.score
	}
	return items
}

// isVisible reports whether the prompt holds a definition's line anyway.
func (d *definitions) isVisible(place index.Place) bool {
	start := lineStart(place.Text, place.Offset)
	return place.Path == d.search.anchor.Path && strings.Contains(d.visible, place.Text[start:lineEnd(place.Text, start)])
}

// score is higher for a definition that the name more likely means.
func (d *definitions) score(m identifier, place index.Place) (score int) {
	here := d.search.anchor.Path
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
	// Each folder that the two paths share adds to the score, and each other folder takes from it.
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
	language := syntax.ByPath(place.Path)
	start, signature := commentStart(language, s, line), signatureEnd(language, s, line)
	item := Item{Snippet: excerpt(place.Path, s, start, blockEnd(s, signature, indentOf(s[line:signature]), start+maxDefinitionBytes))}
	item.Brief = item.Text[line-start : signature-start]
	return item
}
