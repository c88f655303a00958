package repeat

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// maxEnclosingLists bounds how many brackets outward the changed list is looked for.
const maxEnclosingLists = 6

// An argumentEdit adds, removes or reorders the items of a named list: arguments, parameters or a literal's fields.
type argumentEdit struct {
	callee string
	symbol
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
	open, moved := h.was.Opening(first.old.Start), h.now.Opening(first.new.Start)
	for tries := 0; open >= 0 && h.was.Closing(open) < last.old.End; tries++ {
		if open, moved = h.was.Opening(open), h.now.Opening(moved); tries == maxEnclosingLists {
			return nil
		}
	}
	if open < 0 || moved < 0 || h.now.Text[moved] != h.was.Text[open] {
		return nil
	}
	callee := h.was.Text[syntax.WordStart(h.was.Text, open):open]
	old, wasList := h.was.listAt(open)
	updated, isList := h.now.listAt(moved)
	if !isName(callee) || syntax.IsStatementWord(callee) || !wasList || !isList || updated.Close < last.new.End {
		return nil
	}
	c, ok := h.plan(old, updated)
	if !ok {
		return nil
	}
	c.callee, c.symbol = strings.Clone(callee), h.workspace.symbolAt(h.was, open-len(callee), h.was.Bind(open-len(callee)))
	e := h.example(c, span{open - len(callee), old.Close + 1}, moved)
	e.breaking, e.result = old.Declares, fingerprint(h.now.Text[moved:updated.Close])
	return []*example{e}
}

// plan says where each item of the updated syntax.List comes from. It fails unless items were only added, only removed or only moved.
func (h hunk) plan(old, updated syntax.List) (argumentEdit, bool) {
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
			if old.Declares {
				c.plan[i].parameter = strings.Clone(h.now.slice(span(updated.Items[i])))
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
func (w *window) itemNames(l syntax.List) []string {
	names := make([]string, len(l.Items))
	for i, item := range l.Items {
		if names[i] = w.slice(span(item)); l.Declares {
			names[i] = cmp.Or(w.ParameterName(item), names[i])
		}
	}
	return names
}

func (c argumentEdit) needles(*activeRule, text.File) []string { return []string{c.callee} }

func (c argumentEdit) match(active *activeRule, w *window, at int) (match, bool) {
	open := at + len(c.callee)
	if !syntax.IsWholeToken(w.Text, at, c.callee) || open == len(w.Text) || !isOneOf(w.Text[open:open+1], "({[") || w.KindAt(at) != syntax.Code {
		return match{}, false
	}
	l, ok := w.listAt(open)
	if !ok || len(l.Items) != c.count || slices.Contains(active.stats.results, fingerprint(w.Text[open:l.Close])) {
		return match{}, false
	}
	m := match{seen: span{at, l.Close + 1}}
	if b := w.Bind(at); c.role == syntax.Local && b.Role != syntax.Local || c.role != syntax.Local && !active.refersTo(w, at, b, c.callee) {
		return m, false
	}
	if l.Declares && active.stats.first.(argumentEdit).declared && c.role != syntax.Member && !w.Language.Prototypes {
		return m, false // It is another function of the same name.
	}
	if active.stats.breaking {
		m.certainty = required
	}
	items := make([]string, len(c.plan))
	for i, s := range active.stats.first.(argumentEdit).plan {
		switch {
		case s.from >= 0:
			items[i] = w.slice(span(l.Items[s.from]))
		case !l.Declares && s.isOptional(), l.Declares && s.parameter == "" && !w.isUntyped(s.argument):
			return m, false
		case l.Declares && s.parameter != "":
			items[i] = s.parameter
		default:
			items[i] = s.argument
			if !l.Declares && s.parameter != "" && active.stats.count == 1 && !w.mentions(s.argument, at) {
				m.certainty = likely // The parameter's name is only a placeholder here.
			}
		}
	}
	m.edit = w.replaceItems(l, items)
	return m, true
}

// isUntyped reports whether an argument can also stand as a parameter.
func (w *window) isUntyped(argument string) bool {
	return w.Language.Untyped && isName(argument) && syntax.WordEnd(argument, 0) == len(argument)
}
