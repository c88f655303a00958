package repeat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxNearbyLines bounds the lines that are read on each side of a place to see whether it already has the added lines.
const maxNearbyLines = 48

// An addition inserts lines next to a line that is similar to anchor. Where the lines use a name of the anchor, they
// get the corresponding name of the similar line.
type addition struct {
	lines  string
	anchor []syntax.Token
	indent string
	// below is set when the lines go under the anchor.
	below bool
	// verbatim is set when the lines are inserted with no name replaced.
	verbatim bool
}

func (a addition) key() string {
	key, names := fmt.Sprint("add ", a.below), texts(a.anchor)
	for _, t := range syntax.Tokenize(a.lines, 0) {
		if !a.verbatim && isName(t.Text) && slices.Contains(names, t.Text) {
			t.Text = "\x00"
		}
		key += " " + t.Text
	}
	return key
}

func (h hunk) additionExamples() (found []*example) {
	lines := h.now.slice(h.new)
	if text.NonBlankCount(lines) < 2 || !h.now.isBalanced(h.new) || !strings.HasSuffix(lines, "\n") {
		return nil
	}
	for _, at := range []int{h.old.Start, h.old.Start - 1} {
		if at < 0 || len(h.was.Line(at)) > syntax.MaxLineBytes {
			continue
		}
		anchor := strings.Clone(h.was.Line(at))
		a := addition{lines: strings.Clone(lines), anchor: syntax.Tokenize(anchor, 0), indent: text.Indentation(anchor), below: at < h.old.Start}
		for _, a.verbatim = range []bool{true, false} {
			e := h.example(a, h.old, h.new.Start)
			if e.line = a.anchor; len(searchWords(a.anchor)) > 0 && (a.verbatim || e.key != found[len(found)-1].key) {
				found = append(found, e)
			}
		}
	}
	return found
}

// searchWords picks what to search for to find lines like this one: its first word, and its longest.
func searchWords(line []syntax.Token) []string {
	words := slices.DeleteFunc(texts(line), func(s string) bool { return !syntax.IsWord(s) })
	if len(words) > 1 {
		slices.SortStableFunc(words[1:], func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	}
	return words[:min(len(words), 2)]
}

func (a addition) needles(active *activeRule, _ text.File) []string {
	if words := searchWords(a.anchor); active.stats.count == 1 {
		return words[len(words)-1:]
	}
	return searchWords(a.anchor)
}

func (a addition) match(active *activeRule, w *window, at int) (match, bool) {
	line := w.Line(at)
	tokens, start := syntax.Tokenize(line, 0), w.LineStart(at)
	if a.below {
		start = w.LineEnd(at) + 1
	}
	if start > len(w.Text) || !areSimilarLines(a.anchor, tokens) || slices.Contains(active.stats.results, fingerprint(line)) ||
		active.uri == w.file.URI && active.examples[0].written.End == w.Base+start {
		return match{}, false
	}
	lines, ok := a.adapted(tokens, text.Indentation(line))
	m := match{edit: text.Insert(start, lines), seen: span{start, start}, anchor: tokens}
	return m, ok && !w.containsNearby(start, lines)
}

// adapted returns the lines for another anchor. It fails when they use a name that has no counterpart there.
func (a addition) adapted(anchor []syntax.Token, indent string) (string, bool) {
	var out strings.Builder
	for line := range strings.Lines(a.lines) {
		if line != "\n" {
			line = indent + strings.TrimPrefix(line, a.indent)
		}
		out.WriteString(line)
	}
	if a.verbatim {
		return out.String(), true
	}
	_, names := align(a.anchor, anchor)
	return substitute(out.String(), names)
}

// containsNearby reports whether lines already stand in the paragraph or block around an offset.
func (w *window) containsNearby(at int, lines string) bool {
	longest := slices.MaxFunc(text.SplitLines(lines), func(a, b string) int { return cmp.Compare(text.NonBlankCount(a), text.NonBlankCount(b)) })
	depth, wanted := len(text.Indentation(lines)), strings.Fields(longest)
	for _, step := range []int{-1, 1} {
		next := at + min(step, 0)
		for range maxNearbyLines {
			if next < 0 || next >= len(w.Text) {
				break
			}
			line := w.Line(next)
			if slices.Equal(strings.Fields(line), wanted) {
				return true
			}
			if w.Depth(next) < depth && line != "" || line == "" && !strings.Contains(lines, "\n\n") {
				break
			}
			if next = w.NextLine(next); step < 0 {
				next = w.LineStart(next-1) - 1
			}
		}
	}
	return false
}

// A removal deletes lines like those of its example.
type removal struct{ lines [][]syntax.Token }

func (r removal) key() string { return "remove " + strings.Join(texts(slices.Concat(r.lines...)), " ") }

func (h hunk) removalExamples() []*example {
	var r removal
	for line := range strings.Lines(strings.Clone(h.was.slice(h.old))) {
		r.lines = append(r.lines, syntax.Tokenize(line, 0))
	}
	if len(searchWords(r.lines[0])) == 0 {
		return nil
	}
	e := h.example(r, h.old, h.new.Start)
	e.result = 0
	return []*example{e}
}

func (r removal) needles(*activeRule, text.File) []string { return searchWords(r.lines[0]) }

func (r removal) match(_ *activeRule, w *window, at int) (match, bool) {
	seen := span{w.LineStart(at), w.LineStart(at)}
	for _, wanted := range r.lines {
		if line := w.Line(seen.End); len(line) > syntax.MaxLineBytes || !areSimilarLines(wanted, syntax.Tokenize(line, 0)) {
			return match{}, false
		}
		seen.End = w.NextLine(seen.End)
	}
	return match{edit: seen.replacedBy(""), seen: seen}, true
}
