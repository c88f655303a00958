package repeat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"snek/server/internal/text"
)

// maxParagraph bounds the lines read on each side of a place to see whether it is done.
const maxParagraph = 48

// An addition puts lines beside a line like its anchor. Names that they share with the anchor vary with it.
type addition struct {
	lines  string
	anchor []token
	indent string
	// below is set when the lines go under the anchor.
	below bool
	// verbatim is set when nothing varies.
	verbatim bool
}

func (a addition) key() string {
	key, names := fmt.Sprint("add ", a.below), texts(a.anchor)
	for _, t := range tokenize(a.lines, 0) {
		if !a.verbatim && isName(t.text) && slices.Contains(names, t.text) {
			t.text = "\x00"
		}
		key += " " + t.text
	}
	return key
}

func (h hunk) additionExamples() (found []*example) {
	lines := h.now.slice(h.new)
	if text.NonBlankCount(lines) < 2 || !isBalanced(lines) || !strings.HasSuffix(lines, "\n") {
		return nil
	}
	for _, at := range []int{h.old.start, h.old.start - 1} {
		if at < 0 || len(h.was.line(at)) > maxLine {
			continue
		}
		anchor := strings.Clone(h.was.line(at))
		a := addition{lines: strings.Clone(lines), anchor: tokenize(anchor, 0), indent: text.Indentation(anchor), below: at < h.old.start}
		for _, a.verbatim = range []bool{true, false} {
			e := h.example(a, h.old, h.new.start)
			if e.line = a.anchor; len(keyWords(a.anchor)) > 0 && (a.verbatim || e.key != found[len(found)-1].key) {
				found = append(found, e)
			}
		}
	}
	return found
}

// keyWords picks what to search for to find lines like this one: its first word, and its longest.
func keyWords(line []token) []string {
	words := slices.DeleteFunc(texts(line), func(s string) bool { return !isWord(s) })
	if len(words) > 1 {
		slices.SortStableFunc(words[1:], func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	}
	return words[:min(len(words), 2)]
}

func (a addition) needles(h *habit, _ text.File) []string {
	if words := keyWords(a.anchor); h.trail.count == 1 {
		return words[len(words)-1:]
	}
	return keyWords(a.anchor)
}

func (a addition) match(h *habit, p *page, at int) (match, bool) {
	line := p.line(at)
	tokens, start := tokenize(line, 0), p.lineStart(at)
	if a.below {
		start = p.lineEnd(at) + 1
	}
	if start > len(p.text) || !areParallel(a.anchor, tokens) || slices.Contains(h.trail.results, fingerprint(line)) ||
		h.uri == p.file.URI && h.examples[0].written.end == p.base+start {
		return match{}, false
	}
	lines, ok := a.adapted(tokens, text.Indentation(line))
	m := match{edit: text.Insert(start, lines), seen: span{start, start}, anchor: tokens}
	return m, ok && !p.hasNear(start, lines)
}

// adapted returns the lines for another anchor. It fails when they use a name that has no counterpart there.
func (a addition) adapted(anchor []token, indent string) (string, bool) {
	names := map[string]string{}
	for _, d := range diffTokens(a.anchor, anchor) {
		for i, t := range a.anchor[d.Start:d.End] {
			if _, known := names[t.text]; !known && !a.verbatim && isName(t.text) && !slices.Contains(texts(anchor), t.text) {
				names[t.text] = ""
				if d.ReplStart+i < d.ReplEnd && isName(anchor[d.ReplStart+i].text) && (i == 0 || d.End-d.Start == d.ReplEnd-d.ReplStart) {
					names[t.text] = anchor[d.ReplStart+i].text
				}
			}
		}
	}
	var out strings.Builder
	for line := range strings.Lines(a.lines) {
		if line != "\n" {
			line = indent + strings.TrimPrefix(line, a.indent)
		}
		end := 0
		for _, t := range tokenize(line, 0) {
			name, varies := names[t.text]
			if varies && name == "" {
				return "", false
			}
			if varies {
				out.WriteString(line[end:t.at] + name)
				end = t.end()
			}
		}
		out.WriteString(line[end:])
	}
	return out.String(), true
}

// hasNear reports whether lines already stand in the paragraph or block around an offset.
func (p *page) hasNear(at int, lines string) bool {
	longest := slices.MaxFunc(text.SplitLines(lines), func(a, b string) int { return cmp.Compare(text.NonBlankCount(a), text.NonBlankCount(b)) })
	depth, wanted := len(text.Indentation(lines)), strings.Fields(longest)
	for _, step := range []int{-1, 1} {
		next := at + min(step, 0)
		for range maxParagraph {
			if next < 0 || next >= len(p.text) {
				break
			}
			line := p.line(next)
			if slices.Equal(strings.Fields(line), wanted) {
				return true
			}
			if depthOf(line) < depth && line != "" || line == "" && !strings.Contains(lines, "\n\n") {
				break
			}
			if next = p.nextLine(next); step < 0 {
				next = p.lineStart(next-1) - 1
			}
		}
	}
	return false
}

// A removal deletes lines like those of its example.
type removal struct{ lines [][]token }

func (r removal) key() string { return "remove " + strings.Join(texts(slices.Concat(r.lines...)), " ") }

func (h hunk) removalExamples() []*example {
	var r removal
	for line := range strings.Lines(strings.Clone(h.was.slice(h.old))) {
		r.lines = append(r.lines, tokenize(line, 0))
	}
	if len(keyWords(r.lines[0])) == 0 {
		return nil
	}
	e := h.example(r, h.old, h.new.start)
	e.result = 0
	return []*example{e}
}

func (r removal) needles(*habit, text.File) []string { return keyWords(r.lines[0]) }

func (r removal) match(_ *habit, p *page, at int) (match, bool) {
	seen := span{p.lineStart(at), p.lineStart(at)}
	for _, wanted := range r.lines {
		if line := p.line(seen.end); len(line) > maxLine || !areParallel(wanted, tokenize(line, 0)) {
			return match{}, false
		}
		seen.end = p.nextLine(seen.end)
	}
	return match{edit: seen.replacedBy(""), seen: seen}, true
}
