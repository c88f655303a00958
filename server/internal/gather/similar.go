package gather

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"math"
	"slices"
	"unicode/utf8"

	"snek/server/internal/index"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

const (
	// The names in similarBytes before the Anchor are looked for, unless they occur commonCount times.
	similarBytes    = 800
	maxSimilarNames = 32
	minSimilarName  = 4
	commonCount     = 64
	// A passage must have minShared of those names in passageBytes.
	passageBytes = 600
	minShared    = 2
	maxPassages  = 3
)

// similar finds the passages that share the most rare names with the code before the cursor.
type similar struct{ overlay *overlay }

func (s similar) Key(q *Query) any { return s.overlay.key(q) }

type passageID struct {
	path   string
	number int
}

// A passage is a stretch of a file that holds some of the names. Offset is the sum of their offsets, to find their centre.
type passage struct {
	index.Place
	weight   float64
	shared   int
	lastName string
}

func (s similar) Collect(_ context.Context, q *Query) (items []Item) {
	search, passages := s.overlay.newSearch(q), map[passageID]*passage{}
	for _, name := range distinctNames(linesBefore(q.Anchor.Doc, q.Anchor.Cursor, similarBytes)) {
		places := slices.Collect(search.places(func(s *index.Snapshot) iter.Seq[index.Place] { return rarePlaces(s, name) }))
		for _, place := range places {
			// Skip the saved copy of the text around the cursor, which would always match best.
			drift := distance(len(place.Text), q.Anchor.Doc.Len())
			if place.Path == q.Anchor.Path && distance(place.Offset, q.Anchor.Cursor) < prompt.Bytes(q.Tokens)+drift {
				continue
			}
			id := passageID{place.Path, place.Offset / passageBytes}
			if passages[id] == nil {
				passages[id] = &passage{Place: index.Place{Path: place.Path, Text: place.Text}}
			}
			if p := passages[id]; p.lastName != name {
				p.Offset, p.shared, p.lastName = p.Offset+place.Offset, p.shared+1, name
				p.weight += math.Log(1 + commonCount/float64(len(places)))
			}
		}
	}
	for _, p := range slices.SortedFunc(maps.Values(passages), func(a, b *passage) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Offset, b.Offset))
	}) {
		if p.shared < minShared || slices.ContainsFunc(items, func(item Item) bool { return item.Path == p.Path }) || s.overlay.Excludes(p.Path) {
			continue
		}
		if start, end := paragraphs(p.Text, p.Offset/p.shared, passageBytes); start < end {
			items = append(items, Item{Snippet: excerpt(p.Path, p.Text, start, end), Order: -len(items)})
		}
		if len(items) == maxPassages {
			break
		}
	}
	return items
}

func distinctNames(s string) (names []string) {
	for _, m := range identifiers(s) {
		if len(names) < maxSimilarNames && len(m.name) >= minSimilarName && !slices.Contains(names, m.name) {
			names = append(names, m.name)
		}
	}
	return names
}

// rarePlaces yields every place of a name, or none if it is common.
func rarePlaces(s *index.Snapshot, name string) iter.Seq[index.Place] {
	places := s.Sample(name, commonCount)
	if len(places) == commonCount {
		places = nil
	}
	return slices.Values(slices.DeleteFunc(places, func(p index.Place) bool {
		next, _ := utf8.DecodeRuneInString(p.Text[p.Offset+len(name):])
		return text.IsWordRune(next)
	}))
}
