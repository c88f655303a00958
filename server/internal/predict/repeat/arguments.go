package repeat

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"snek/server/internal/text"
)

// maxEnclosingLists bounds how many brackets outward the changed list is looked for.
const maxEnclosingLists = 6

// An argumentEdit adds, removes or reorders the items of a named list: arguments, parameters or a literal's fields.
type argumentEdit struct {
	callee string
	// count is how many items the list has before the edit.
	count int
	plan  []plannedItem
}

// A plannedItem is an item of the list after the edit: the old item at index from, or a new one when from is -1.
type plannedItem struct {
	from int
	// argument is the new item's text in a call, and parameter is its text in a declaration, if that is known.
	argument, parameter string
}

func (c argumentEdit) key() string {
	key := fmt.Sprint("call ", c.callee, " ", c.count)
	for _, s := range c.plan {
		key += fmt.Sprint(" ", s.from, s.argument)
	}
	return key
}

// argumentExamples reads the hunk as a change to the innermost list that holds all of its differences.
func (h hunk) argumentExamples(differences []difference) []*example {
	if len(differences) == 0 {
		return nil
	}
	first, last := differences[0], differences[len(differences)-1]
	open := opening(h.was.text, first.old.start)
	for tries := 0; open >= 0 && closing(h.was.text, open) < last.old.end; tries++ {
		if open = opening(h.was.text, open); tries == maxEnclosingLists {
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
	e.breaking, e.result = old.declares, fingerprint(h.now.text[moved:updated.end])
	return []*example{e}
}

// plan says where each item of the updated list comes from. It fails unless items were only added, only removed or only moved.
func (h hunk) plan(old, updated list) (argumentEdit, bool) {
	was, now := h.was.itemNames(old), h.now.itemNames(updated)
	c := argumentEdit{count: len(was), plan: make([]plannedItem, len(now))}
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
			c.plan[i] = plannedItem{from: -1, argument: strings.Clone(now[i])}
			if old.declares {
				c.plan[i].parameter = strings.Clone(h.now.slice(updated.items[i]))
			}
		}
	}
	return c, true
}

// isOptional reports whether calls can leave out a new parameter.
func (s plannedItem) isOptional() bool {
	return strings.ContainsAny(s.parameter, "=?") || strings.Contains(s.parameter, "...") || strings.HasPrefix(s.parameter, "*")
}

// itemNames returns a call's arguments, or the names of a declaration's parameters.
func (w *window) itemNames(l list) []string {
	names := make([]string, len(l.items))
	for i, item := range l.items {
		if names[i] = w.slice(item); l.declares {
			names[i] = w.parameterName(item)
		}
	}
	return names
}

func (w *window) parameterName(item span) string {
	for _, t := range tokenize(w.slice(item), item.start) {
		if isName(t.text) && !variableWords[t.text] && w.isParameter(t.at) {
			return t.text
		}
	}
	return w.slice(item)
}

func (c argumentEdit) needles(*activeRule, text.File) []string { return []string{c.callee} }

func (c argumentEdit) match(active *activeRule, w *window, at int) (match, bool) {
	open := at + len(c.callee)
	if !isWholeToken(w.text, at, c.callee) || open == len(w.text) || !isOneOf(w.text[open:open+1], "({[") || w.lexicalContext(at) != inCode {
		return match{}, false
	}
	l, ok := w.listAt(open)
	if !ok || len(l.items) != c.count || slices.Contains(active.stats.results, fingerprint(w.text[open:l.end])) {
		return match{}, false
	}
	m := match{seen: span{at, l.end + 1}}
	if active.stats.breaking {
		m.certainty = required
	}
	items := make([]string, len(c.plan))
	for i, s := range active.stats.first.(argumentEdit).plan {
		switch {
		case s.from >= 0:
			items[i] = w.slice(l.items[s.from])
		case !l.declares && s.isOptional(), l.declares && s.parameter == "" && !isUntyped(w.file.Path, s.argument):
			return m, false
		case l.declares && s.parameter != "":
			items[i] = s.parameter
		default:
			items[i] = s.argument
			if !l.declares && s.parameter != "" && active.stats.count == 1 && !w.mentions(s.argument, at) {
				m.certainty = likely // The parameter's name is only a placeholder here.
			}
		}
	}
	m.edit = w.replaceItems(l, items)
	return m, true
}

func isUntyped(path, argument string) bool {
	return isName(argument) && wordEnd(argument, 0) == len(argument) && slices.Contains([]string{".py", ".lua", ".rb"}, family(path))
}
