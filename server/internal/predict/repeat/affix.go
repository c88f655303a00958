package repeat

import (
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// An affixEdit changes how a line starts or ends, whatever else is on it: a comment mark, a comma, the indentation. It
// applies to the line after its newest example.
type affixEdit struct {
	old, updated string
	atEnd        bool
}

func (m affixEdit) isIndentation() bool { return !m.atEnd && strings.TrimSpace(m.old+m.updated) == "" }

func (m affixEdit) key() string {
	if m.atEnd {
		return "end " + m.old + "\x00" + m.updated
	}
	return "start " + m.old + "\x00" + m.updated
}

func (h hunk) affixExamples() []*example {
	was, now := strings.TrimSuffix(h.was.slice(h.old), "\n"), strings.TrimSuffix(h.now.slice(h.new), "\n")
	if strings.Contains(was+now, "\n") || strings.TrimSpace(was) == "" {
		return nil
	}
	if old, updated := text.Indentation(was), text.Indentation(now); old != updated && was[len(old):] != now[len(updated):] && updated != now {
		// The line also changed in another way, which is for other rules.
		shared := text.CommonPrefix(old, updated)
		e := h.example(affixEdit{old: strings.Clone(old[shared:]), updated: strings.Clone(updated[shared:])},
			span{h.old.Start + shared, h.old.Start + len(old)}, h.new.Start)
		e.coverage = 0.5
		return []*example{e}
	}
	head := text.CommonPrefix(was, now)
	tail := text.CommonSuffix(was[head:], now[head:])
	m := affixEdit{strings.Clone(was[head : len(was)-tail]), strings.Clone(now[head : len(now)-tail]), tail == 0}
	seen := span{h.old.Start + head, h.old.Start + len(was) - tail}
	if !m.atEnd && head > len(text.Indentation(was)) || !syntax.IsWholeToken(was, head, m.old) || !syntax.IsWholeToken(now, head, m.updated) {
		return nil
	}
	return []*example{h.example(m, seen, h.new.Start)}
}

func (m affixEdit) needles(active *activeRule, file text.File) []string {
	if active.uri != file.URI {
		return nil
	}
	return []string{"\n"}
}

func (m affixEdit) match(active *activeRule, w *window, at int) (match, bool) {
	previous := active.examples[0].offset - w.Base
	if previous < 0 || previous > at || at+1 >= len(w.Text) || strings.TrimSpace(w.Text[w.LineEnd(previous):at]) != "" {
		return match{}, false
	}
	line := w.Line(at + 1)
	indent := text.Indentation(line)
	start, rest := len(indent), line[len(indent):]
	fits := strings.HasPrefix(rest, m.old) && (m.old != "" || !strings.HasPrefix(rest, m.updated))
	if m.atEnd {
		start, fits = len(line)-len(m.old), strings.HasSuffix(line, m.old) && (m.old != "" || !strings.HasSuffix(line, m.updated))
	} else if m.isIndentation() {
		// A line further left than any that was moved lies outside their block.
		start, fits = len(indent)-len(m.old), strings.HasSuffix(indent, m.old) && len(indent) >= active.stats.leastIndent
	}
	seen := span{at + 1 + start, at + 1 + start + len(m.old)}
	return match{edit: seen.replacedBy(m.updated), seen: seen}, fits && rest != "" && syntax.IsWholeToken(line, start, m.old)
}
