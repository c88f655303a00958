package index

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"snek/server/internal/text"
)

// A Snapshot is an immutable, searchable set of files. Its strings share large
// blocks of memory: clone one before keeping it for long.
type Snapshot struct{ segments []segment }

// A segment is a table, less the files that have changed or gone since it was built.
type segment struct {
	*table
	dead []bool // by file
}

// A Place is a position in a file.
type Place struct {
	Path string
	// Text is the whole file, as text.Decode gives it.
	Text   string
	Offset int
}

// Of returns a snapshot of one text that is not on disk. It takes longer than a keystroke for a large one.
func Of(path, text string) *Snapshot {
	return &Snapshot{[]segment{newSegment([]source{{path, text}}, nil)}}
}

func newSegment(sources []source, pause func()) segment {
	return segment{newTable(sources, pause), make([]bool, len(sources))}
}

// Text returns the file at a slash-separated path relative to the workspace.
func (s *Snapshot) Text(path string) (text string, ok bool) {
	for _, seg := range s.segments {
		if i, found := slices.BinarySearch(seg.paths, path); found && !seg.dead[i] {
			return seg.file(i), true
		}
	}
	return "", false
}

// Files yields each file's path and text, in no particular order.
func (s *Snapshot) Files() iter.Seq2[string, string] {
	return func(yield func(path, text string) bool) {
		for _, seg := range s.segments {
			for i, path := range seg.paths {
				if !seg.dead[i] && !yield(path, seg.file(i)) {
					return
				}
			}
		}
	}
}

// Places yields, in no particular order, every place where words stand as whole
// words. They must begin with an identifier, as "total" and "func total" do.
func (s *Snapshot) Places(words string) iter.Seq[Place] {
	last, _ := utf8.DecodeLastRuneInString(words)
	return func(yield func(Place) bool) {
		if words == "" {
			return
		}
		for _, seg := range s.segments {
			for _, at := range seg.starting(words) {
				after, found := strings.CutPrefix(seg.text[at:], words)
				if next, _ := utf8.DecodeRuneInString(after); !found || text.IsWordRune(last) && text.IsWordRune(next) {
					continue
				}
				if place, live := seg.place(at); live && !yield(place) {
					return
				}
			}
		}
	}
}

// Sample returns up to limit places where an identifier begins and the text
// goes on with prefix. They are spread evenly, so that common continuations
// keep their share. The time taken hardly depends on the number of matches.
func (s *Snapshot) Sample(prefix string, limit int) []Place {
	runs := make([][]uint32, len(s.segments))
	total := 0
	for i, seg := range s.segments {
		runs[i] = seg.starting(prefix)
		total += len(runs[i])
	}
	count := min(limit, total)
	places := make([]Place, 0, count)
	run, passed := 0, 0
	for n := range count {
		nth := (2*n + 1) * total / (2 * count)
		for nth >= passed+len(runs[run]) {
			passed += len(runs[run])
			run++
		}
		place, live := s.segments[run].place(runs[run][nth-passed])
		if live && strings.HasPrefix(place.Text[place.Offset:], prefix) {
			places = append(places, place)
		}
	}
	return places
}

func (seg segment) place(at uint32) (place Place, live bool) {
	i := seg.fileAt(at)
	return Place{Path: seg.paths[i], Text: seg.file(i), Offset: int(at - seg.starts[i])}, !seg.dead[i]
}
