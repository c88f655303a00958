package repeat

import (
	"bytes"
	"cmp"
	"context"
	"iter"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/index"
	"snek/server/internal/text"
)

const (
	// blockSize is the part of a page that is searched. The rest gives its places their scope.
	blockSize = pageReach
	// These bound one habit's search beyond the cursor's page.
	maxFarBytes  = 16 << 20
	maxFarPages  = 64
	maxIndexHits = 4096
	// A habit that scope does not force gets only a part of that.
	guessShare = 16
)

// A quest is a search beyond the cursor's page, named so that a fruitless one is not repeated at every key.
type quest struct {
	uri                  string
	manual, thisFileOnly bool
	open, block          int
	indexed              index.Status
}

// A tour is one habit's search beyond the cursor's page.
type tour struct {
	*search
	habit  *habit
	buffer []byte
	// bytes and pages are what may still be read.
	bytes, pages int
}

// far returns a habit's best place in the first block or file that has one.
func (p *Predictor) far(ctx context.Context, s *search, h *habit, searched span) (candidate, bool) {
	t := tour{search: s, habit: h, bytes: maxFarBytes, pages: maxFarPages}
	if !h.trail.forced {
		t.bytes, t.pages = maxFarBytes/guessShare, maxFarPages/guessShare
	}
	for page, part := range t.stops(p, searched) {
		from := part.start
		if page.file.URI == s.File.URI && page.base+part.end <= searched.start {
			from = part.end
		}
		if c := s.best([]*habit{h}, page, part, from); c.habit != nil {
			return c, true
		}
		if t.pages--; t.pages == 0 || ctx.Err() != nil {
			break
		}
	}
	return candidate{}, false
}

// stops yields the parts of pages that hold a needle: below and above in this file, in open files, then on disk.
func (t *tour) stops(p *Predictor, searched span) iter.Seq2[*page, span] {
	return func(yield func(*page, span) bool) {
		if !t.scan(t.File, span{searched.end, t.File.Doc.Len()}, false, yield) ||
			!t.scan(t.File, span{0, searched.start}, true, yield) || t.ThisFileOnly {
			return
		}
		for _, file := range t.Open {
			if family(file.Path) == t.habit.trail.family && !t.scan(file, span{0, file.Doc.Len()}, false, yield) {
				return
			}
		}
		snapshot := p.index.Snapshot()
		for _, name := range t.paths(p) {
			uri := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(p.root, name))}
			content, _ := snapshot.Text(name)
			onDisk := &page{file: text.File{URI: uri.String(), Path: name, Language: text.LanguageOf(name)}, text: content, onDisk: true}
			if !yield(onDisk, span{0, len(content)}) {
				return
			}
		}
	}
}

// scan goes through a part of a file block by block, and reports whether to go on.
func (t *tour) scan(file text.File, rest span, back bool, yield func(*page, span) bool) bool {
	needles := t.habit.rule.needles(t.habit, file)
	if scope, confined := t.habit.confinement(); confined {
		rest = span{max(rest.start, scope.start), min(rest.end, scope.end)}
	}
	for rest.start < rest.end && len(needles) > 0 && t.bytes > 0 {
		block := span{rest.start, min(rest.end, rest.start+blockSize)}
		if back {
			block = span{max(rest.start, rest.end-blockSize), rest.end}
			rest.end = block.start
		} else {
			rest.start = block.end
		}
		t.buffer, t.bytes = t.buffer[:0], t.bytes-blockSize
		for chunk := range file.Doc.Chunks(block.start, block.end+contextBytes) {
			t.buffer = append(t.buffer, chunk...)
		}
		if slices.ContainsFunc(needles, func(needle string) bool { return bytes.Contains(t.buffer, []byte(needle)) }) &&
			(t.habit.overlaps(file.URI, block) || bytes.Contains(t.buffer, []byte(t.landmark()))) {
			p := pageAround(file, (block.start+block.end)/2)
			if !yield(p, span{block.start - p.base, min(len(p.text), block.end+contextBytes-p.base)}) {
				return false
			}
		}
	}
	return true
}

// landmark returns a word that must stand near a place, or "". Outside its function, a parameter needs that function's name.
func (t *tour) landmark() string {
	if r, ok := t.habit.trail.first.(rename); ok && t.habit.trail.forced && !t.habit.trail.varied {
		return r.owner
	}
	return ""
}

// overlaps reports whether a part of a file holds some of a function whose local is being renamed.
func (h *habit) overlaps(uri string, part span) bool {
	return slices.ContainsFunc(h.examples, func(e placed) bool { return e.uri == uri && e.scope.start < part.end && part.start < e.scope.end })
}

// paths returns the indexed files that may hold a place and are not open, the nearest folders first.
func (t *tour) paths(p *Predictor) []string {
	needles := t.habit.rule.needles(t.habit, text.File{})
	if landmark := t.landmark(); landmark != "" && len(needles) > 0 {
		needles = []string{landmark}
	}
	found, snapshot := map[string]bool{}, p.index.Snapshot()
	_, partial := t.habit.rule.(respelling)
	for _, needle := range needles {
		if partial {
			for _, place := range snapshot.Sample(needle, maxIndexHits/len(needles)) {
				found[place.Path] = true
			}
			continue
		}
		count := 0
		for place := range snapshot.Places(needle) {
			if found[place.Path], count = true, count+1; count == maxIndexHits {
				break
			}
		}
	}
	delete(found, t.File.Path)
	for _, file := range t.Open {
		delete(found, file.Path)
	}
	maps.DeleteFunc(found, func(name string, _ bool) bool { return family(name) != t.habit.trail.family })
	here := path.Dir(t.File.Path) + "/"
	nearness := func(name string) int {
		folder := path.Dir(name) + "/"
		return strings.Count(here[:text.CommonPrefix(here, folder)], "/")*maxAge - strings.Count(folder, "/")
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(cmp.Compare(nearness(b), nearness(a)), cmp.Compare(a, b))
	})
}
