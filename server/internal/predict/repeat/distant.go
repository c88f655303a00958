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
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// blockSize is the middle part of a window that is searched. The text around it is there to resolve names.
	blockSize = windowRadius
	// These bound one rule's search outside the cursor's window.
	maxDistantBytes   = 16 << 20
	maxDistantWindows = 64
	maxIndexHits      = 4096
	// guessBudgetDivisor divides those bounds for a rule that is not breaking.
	guessBudgetDivisor = 16
	// sharedFolderWeight makes a folder shared with the current file count for more than any usual depth.
	sharedFolderWeight = 12
)

// A distantSearchKey identifies a distant search, so that one that found nothing is not repeated at every key.
type distantSearchKey struct {
	uri                  string
	manual, thisFileOnly bool
	open, block          int
	indexed              index.Status
}

// A distantSearch is one rule's search outside the cursor's window.
type distantSearch struct {
	*search
	active *activeRule
	buffer []byte
	// bytes and windows are how much may still be read.
	bytes, windows int
}

// searchDistant returns a rule's best candidate in the first block or file that has one.
func (p *Predictor) searchDistant(ctx context.Context, s *search, active *activeRule, searched span) *candidate {
	t := distantSearch{search: s, active: active, bytes: maxDistantBytes, windows: maxDistantWindows}
	if !active.stats.breaking {
		t.bytes, t.windows = maxDistantBytes/guessBudgetDivisor, maxDistantWindows/guessBudgetDivisor
	}
	for window, part := range t.regions(p, searched) {
		from := part.Start
		if window.file.URI == s.File.URI && window.Base+part.End <= searched.Start {
			from = part.End
		}
		if c := s.choose(s.candidates([]*activeRule{active}, window, part, from)); c != nil {
			return c
		}
		if t.windows--; t.windows == 0 || ctx.Err() != nil {
			break
		}
	}
	return nil
}

// regions yields the parts of windows that hold a needle: below and above in this file, then in open files, then on
// disk.
func (t *distantSearch) regions(p *Predictor, searched span) iter.Seq2[*window, span] {
	return func(yield func(*window, span) bool) {
		if !t.scan(t.File, span{searched.End, t.File.Doc.Len()}, false, yield) ||
			!t.scan(t.File, span{0, searched.Start}, true, yield) || t.ThisFileOnly {
			return
		}
		for _, file := range t.Open {
			if syntax.Of(file).Family == t.active.stats.family && !t.scan(file, span{0, file.Doc.Len()}, false, yield) {
				return
			}
		}
		for _, name := range t.paths(p) {
			uri := url.URL{Scheme: "file", Path: filepath.ToSlash(filepath.Join(p.root, name))}
			onDisk := p.workspace.window(name)
			onDisk.file.URI = uri.String()
			if !yield(onDisk, span{0, len(onDisk.Text)}) {
				return
			}
		}
	}
}

// scan goes through a part of a file block by block, and reports whether to go on.
func (t *distantSearch) scan(file text.File, rest span, back bool, yield func(*window, span) bool) bool {
	needles := t.active.rule.needles(t.active, file)
	if scope, confined := t.active.localScope(); confined {
		rest = span{max(rest.Start, scope.Start), min(rest.End, scope.End)}
	}
	for rest.Start < rest.End && len(needles) > 0 && t.bytes > 0 {
		block := span{rest.Start, min(rest.End, rest.Start+blockSize)}
		if back {
			block = span{max(rest.Start, rest.End-blockSize), rest.End}
			rest.End = block.Start
		} else {
			rest.Start = block.End
		}
		t.buffer, t.bytes = t.buffer[:0], t.bytes-blockSize
		for chunk := range file.Doc.Chunks(block.Start, block.End+contextBytes) {
			t.buffer = append(t.buffer, chunk...)
		}
		if slices.ContainsFunc(needles, func(needle string) bool { return bytes.Contains(t.buffer, []byte(needle)) }) &&
			(t.active.overlaps(file.URI, block) || bytes.Contains(t.buffer, []byte(t.requiredWord()))) {
			w := windowAround(file, (block.Start+block.End)/2)
			if !yield(w, span{block.Start - w.Base, min(len(w.Text), block.End+contextBytes-w.Base)}) {
				return false
			}
		}
	}
	return true
}

// requiredWord returns a word that must stand near any match, or "". Outside its function, a renamed parameter can
// only be a keyword argument in a call of that function.
func (t *distantSearch) requiredWord() string {
	if r, ok := t.active.stats.first.(rename); ok && r.role != syntax.Member && t.active.stats.breaking && !t.active.stats.generalized {
		return r.owner
	}
	return ""
}

// overlaps reports whether a part of a file holds some of a function whose local is being renamed.
func (active *activeRule) overlaps(uri string, part span) bool {
	return slices.ContainsFunc(active.examples, func(e locatedExample) bool {
		return e.uri == uri && e.scope.Start < part.End && part.Start < e.scope.End
	})
}

// paths returns the indexed files that may hold a match and are not open, the nearest folders first.
func (t *distantSearch) paths(p *Predictor) []string {
	needles := t.active.rule.needles(t.active, text.File{})
	if requiredWord := t.requiredWord(); requiredWord != "" && len(needles) > 0 {
		needles = []string{requiredWord}
	}
	found, snapshot := map[string]bool{}, p.workspace.snapshot
	_, partial := t.active.rule.(subwordRename)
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
	maps.DeleteFunc(found, func(name string, _ bool) bool { return syntax.ByPath(name).Family != t.active.stats.family })
	here := path.Dir(t.File.Path) + "/"
	nearness := func(name string) int {
		folder := path.Dir(name) + "/"
		return strings.Count(here[:text.CommonPrefix(here, folder)], "/")*sharedFolderWeight - strings.Count(folder, "/")
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(cmp.Compare(nearness(b), nearness(a)), cmp.Compare(a, b))
	})
}
