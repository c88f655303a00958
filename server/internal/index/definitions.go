package index

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"snek/server/internal/syntax"
)

// maxHeading is the length past which a line is not taken for a definition.
const maxHeading = 400

// A span is a part of a table's text.
type span struct{ start, end uint32 }

// Outlined is Of for a text whose Definitions are wanted too.
func Outlined(path, text string) *Snapshot { return (&Snapshot{}).with([]source{{path, text}}, nil) }

// Definitions yields, in no particular order, the places where a name is defined.
func (s *Snapshot) Definitions(name string) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		for _, seg := range s.segments {
			first, _ := slices.BinarySearchFunc(seg.defined, name, func(d span, name string) int { return strings.Compare(seg.name(d), name) })
			for _, d := range seg.defined[first:] {
				if seg.name(d) != name {
					break
				}
				if place, live := seg.place(d.start); live && !yield(place) {
					return
				}
			}
		}
	}
}

func (t *table) name(d span) string { return t.text[d.start:d.end] }

// outline finds the definitions in a table that is not yet shared.
func (t *table) outline(pause func()) {
	step := every(256, pause)
	for i, path := range t.paths {
		language, offset := syntax.ByPath(path), int(t.starts[i])
		for line := range strings.Lines(t.file(i)) {
			if len(line) <= maxHeading {
				if name, at := language.Defined(line); name != "" {
					t.defined = append(t.defined, span{uint32(offset + at), uint32(offset + at + len(name))})
				}
			}
			offset += len(line)
			step()
		}
	}
	slices.SortFunc(t.defined, func(a, b span) int {
		step()
		return cmp.Or(strings.Compare(t.name(a), t.name(b)), cmp.Compare(a.start, b.start))
	})
}
