package repeat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"snek/server/internal/text"
)

// A call rule adds, removes or reorders the items of a named list: arguments, parameters or a literal's fields.
type call struct {
	callee string
	// count is how many items the list has before the edit.
	count int
	plan  []slot
}

// A slot is an item after the edit: the old one at from, or a new one when from is -1.
type slot struct {
	from int
	// argument is the new item as a call has it, and parameter as a declaration does, if that is known.
	argument, parameter string
}

func (c call) key() string {
	key := fmt.Sprint("call ", c.callee, " ", c.count)
	for _, s := range c.plan {
		key += fmt.Sprint(" ", s.from, s.argument)
	}
	return key
}

// callExamples reads the hunk as a change to the innermost list that holds all of its differences.
func (h hunk) callExamples(differences []difference) []*example {
	if len(differences) == 0 {
		return nil
	}
	first, last := differences[0], differences[len(differences)-1]
	open := opening(h.was.text, first.old.start)
	for tries := 0; open >= 0 && closing(h.was.text, open) < last.old.end; tries++ {
		if open = opening(h.was.text, open); tries == maxLessonHunks {
			return nil
		}
	}
	moved := open + first.new.start - first.old.start
	if open < 0 || moved < 0 || moved >= len(h.now.text) || h.now.text[moved] != h.was.text[open] {
		return nil
	}
	callee := h.was.text[wordStart(h.was.text, open):open]
	old, wasList := h.was.listAt(open)
	updated, isList := h.now.listAt(moved)
	if !isName(callee) || statementWords[callee] || !wasList || !isList || updated.end < last.new.end {
		return nil
	}
	c, ok := h.plan(old, updated)
	if !ok {
		return nil
	}
	c.callee = strings.Clone(callee)
	e := h.example(c, span{open - len(callee), old.end + 1}, moved)
	e.forced, e.result = old.declares, fingerprint(h.now.text[moved:updated.end])
	return []*example{e}
}

// plan says where each item of the updated list comes from. It fails unless items were only added, only removed or only moved.
func (h hunk) plan(old, updated list) (call, bool) {
	was, now := h.was.itemNames(old), h.now.itemNames(updated)
	c := call{count: len(was), plan: make([]slot, len(now))}
	if len(was) == len(now) {
		moved := !slices.Equal(was, now)
		for i, name := range now {
			if c.plan[i].from = slices.Index(was, name); c.plan[i].from < 0 {
				return c, false
			}
			was[c.plan[i].from] = ""
		}
		return c, moved
	}
	for i := range c.plan {
		c.plan[i].from = i
	}
	for _, d := range lcs.DiffLines(was, now) {
		if len(now) > len(was) && d.End > d.Start || len(now) < len(was) && d.ReplEnd > d.ReplStart {
			return c, false
		}
		for i := d.ReplEnd; i < len(now); i++ {
			c.plan[i].from = d.End + i - d.ReplEnd
		}
		for i := d.ReplStart; i < d.ReplEnd; i++ {
			c.plan[i] = slot{from: -1, argument: strings.Clone(now[i])}
			if old.declares {
				c.plan[i].parameter = strings.Clone(h.now.slice(updated.items[i]))
			}
		}
	}
	return c, true
}

// isOptional reports whether calls can leave out a new parameter.
func (s slot) isOptional() bool {
	return strings.ContainsAny(s.parameter, "=?") || strings.Contains(s.parameter, "...") || strings.HasPrefix(s.parameter, "*")
}

// itemNames returns a call's arguments, or the names of a declaration's parameters.
func (p *page) itemNames(l list) []string {
	names := make([]string, len(l.items))
	for i, item := range l.items {
		if names[i] = p.slice(item); l.declares {
			names[i] = p.parameterName(item)
		}
	}
	return names
}

func (p *page) parameterName(item span) string {
	for _, t := range tokenize(p.slice(item), item.start) {
		if isName(t.text) && !variableWords[t.text] && p.isParameter(t.at) {
			return t.text
		}
	}
	return p.slice(item)
}

func (c call) needles(*habit, text.File) []string { return []string{c.callee} }

func (c call) match(h *habit, p *page, at int) (match, bool) {
	open := at + len(c.callee)
	if !standsWhole(p.text, at, c.callee) || open == len(p.text) || !isOneOf(p.text[open:open+1], "({[") || p.register(at) != inCode {
		return match{}, false
	}
	l, ok := p.listAt(open)
	if !ok || len(l.items) != c.count || slices.Contains(h.trail.results, fingerprint(p.text[open:l.end])) {
		return match{}, false
	}
	m := match{seen: span{at, l.end + 1}}
	if h.trail.forced {
		m.grade = required
	}
	items := make([]string, len(c.plan))
	for i, s := range h.trail.first.(call).plan {
		switch {
		case s.from >= 0:
			items[i] = p.slice(l.items[s.from])
		case !l.declares && s.isOptional(), l.declares && s.parameter == "" && !isUntyped(p.file.Path, s.argument):
			return m, false
		case l.declares && s.parameter != "":
			items[i] = s.parameter
		default:
			items[i] = s.argument
			if !l.declares && s.parameter != "" && h.trail.count == 1 && !p.mentions(s.argument, at) {
				m.grade = likely // The parameter's name is only a placeholder here.
			}
		}
	}
	m.edit = p.relist(l, items)
	return m, true
}

func isUntyped(path, argument string) bool {
	return isName(argument) && wordEnd(argument, 0) == len(argument) && slices.Contains([]string{".py", ".lua", ".rb"}, family(path))
}
