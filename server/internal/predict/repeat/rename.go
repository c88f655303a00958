package repeat

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// A rename replaces one name with another.
type rename struct {
	old, name string
	symbol
}

func (r rename) key() string { return "rename " + r.old + " " + r.name }

func (d difference) isRename(language *syntax.Language) bool {
	return len(d.removed) == 1 && len(d.added) == 1 && language.IsName(d.removed[0].Text) && language.IsName(d.added[0].Text)
}

// renameExamples returns the examples for a difference that replaces one name. coverage is the fraction of the hunk
// that it explains.
func (h hunk) renameExamples(d difference, coverage float64) []*example {
	from, to := d.removed[0], d.added[0]
	r := rename{old: strings.Clone(from.Text), name: strings.Clone(to.Text)}
	var b syntax.Binding
	inCode := h.was.KindAt(from.At) == syntax.Code && !h.was.Language.Data
	if inCode {
		b = h.was.Bind(from.At, r.name)
		r.symbol = h.workspace.symbolAt(h.was, from.At, b)
	}
	e := h.example(r, span{from.At, from.End()}, to.At)
	if b.Role == syntax.Local {
		e.scope = h.was.extent(b)
		e.scope.End += h.now.file.Doc.Len() - h.was.file.Doc.Len()
	}
	switch {
	case !inCode || h.isInUse(r, b), r.untyped && !b.Declares:
	case b.Declares && b.Role == syntax.Local && h.was.Language.AssignmentDeclares && h.was.isAssignedAbove(r.old, b):
		// The value goes to a new variable, and the old one lives on.
	case b.Declares:
		// If most of the line changed, it declares something else, and the old name was not renamed.
		e.breaking = coverage >= 1.0/3 && !e.changesLineCount && h.now.Bind(to.At).Declares
	case b.Role == syntax.Global && h.was.InImport(from.At) && (h.isDeclared(r.name, r.symbol) || !h.isDeclared(r.old, r.symbol)):
		// The file imports another thing in place of the old one, whose uses in it are broken.
		r.private, r.path = true, h.was.file.Path
		e.rule, e.breaking = r, !h.was.Language.FolderScope && h.now.InImport(to.At) && h.now.importOf(r.old) == "" && h.was.importOf(r.old) != ""
	default:
		e.breaking = coverage == 1 && (b.Role == syntax.Local || h.isDeclared(r.old, r.symbol)) && !h.isDeclared(r.name, r.symbol)
	}
	return append(h.subwordExamples(r, e), e)
}

// isAssignedAbove reports whether a local is declared in its scope before the binding's own declaration.
func (w *window) isAssignedAbove(name string, b syntax.Binding) bool {
	places := hits(w.Code, span{b.Scope.Start, max(b.Scope.Start, w.LineStart(b.At))}, []string{name}, false, syntax.IsWholeToken)
	return slices.ContainsFunc(places[:min(len(places), maxLookups)], func(at int) bool {
		other := w.Bind(at)
		return other.Declares && other.Scope == b.Scope
	})
}

// isInUse reports whether the new name already refers to something else in the scope of the old one's binding.
func (h hunk) isInUse(r rename, b syntax.Binding) bool {
	w := h.was
	if r.role == syntax.Member && r.declared {
		return slices.ContainsFunc(w.declarations(r.name), func(d declaration) bool { return d.role == syntax.Member && d.owner == r.owner })
	}
	reach := span{0, len(w.Code)}
	if b.Role == syntax.Local {
		reach = span(b.Scope)
	}
	places := hits(w.Code, reach, []string{r.name}, false, syntax.IsWholeToken)
	return slices.ContainsFunc(places[:min(len(places), maxLookups)], func(at int) bool {
		other := w.Bind(at)
		if b.Role == syntax.Local {
			return other.Role == syntax.Global || other.Role == syntax.Local && other.Scope.Start <= b.Scope.Start
		}
		return other.Role == b.Role
	})
}

// isDeclared reports whether the workspace declares a name that could stand for the symbol.
func (h hunk) isDeclared(name string, s symbol) bool {
	return slices.ContainsFunc(h.workspace.declarations(h.was, name), func(d declaration) bool {
		switch s.role {
		case syntax.Member:
			return d.role == syntax.Member && (s.owner == "" || d.owner == "" || h.workspace.inherits(h.was, s.owner, d.owner, maxInheritance))
		case syntax.Argument:
			return d.role != syntax.Global
		}
		return d.role == syntax.Global
	})
}

func (r rename) needles(active *activeRule, file text.File) []string {
	origin := active.stats.first.(rename)
	if active.stats.breaking && !active.stats.generalized && !active.hasExampleIn(file) && (origin.private || origin.role == syntax.Local && origin.owner == "") {
		return nil
	}
	return []string{r.old}
}

func (r rename) match(active *activeRule, w *window, at int) (match, bool) {
	seen := span{at, at + len(r.old)}
	m := match{edit: seen.replacedBy(r.name), seen: seen}
	if !syntax.IsWholeToken(w.Text, at, r.old) {
		return m, false
	}
	origin, kind := active.stats.first.(rename), w.KindAt(at)
	switch {
	case !active.stats.breaking && origin.untyped && kind != syntax.Code:
		return m, false
	case !active.stats.breaking:
		return m, kind != syntax.Code || r.mayReplace(active, origin, w, at)
	case w.IsFormatCapture(at) && active.covering(w, at) != nil:
		m.certainty = required
		return m, true
	case kind != syntax.Code:
		m.certainty = likely
		return m, r.isMentioned(active, origin, w, at)
	}
	b := w.Bind(at, r.name)
	if origin.role == syntax.Local || origin.role == syntax.Argument {
		m.certainty = r.certaintyAsLocal(active, origin, w, at, b)
	} else if active.refersTo(w, at, b, r.old, r.name) {
		m.certainty = required
	}
	if m.certainty == required && (!origin.declared || active.coverage < 1) && active.stats.count == 1 {
		m.certainty = likely // Only a use was changed, or more than the name was, so it may not be a rename.
	}
	if w.IsReexport(at) { // It keeps its name for the module's users.
		m.edit.Text = r.name + " as " + r.old
	}
	if w.IsShorthand(at) { // The name is both a field and a variable, and only one of them changes.
		if m.edit.Text = r.old + ": " + r.name; origin.role == syntax.Member {
			m.edit.Text = r.name + ": " + r.old
		}
	}
	return m, m.certainty != guessed
}

// mayReplace judges a place where the user switched to another thing that already exists. The old thing keeps its
// declaration, and another type's member of the same name is not meant.
func (r rename) mayReplace(active *activeRule, origin rename, w *window, at int) bool {
	b := w.Bind(at)
	if origin.role == syntax.Member && b.Role == syntax.Member && syntax.IsLibraryMember(r.old) && !active.refersTo(w, at, b, r.old, r.name) {
		return false
	}
	return origin.declared || !b.Declares
}

// isMentioned reports whether a word in a comment or a string can mean nothing but the renamed symbol. Other
// files may speak of it under its old name on purpose, so there it takes a call, as in a test's message, and a renamed use.
func (r rename) isMentioned(active *activeRule, origin rename, w *window, at int) bool {
	below, inComment := w.NextLine(at), w.KindAt(at) == syntax.Comment
	for inComment && below < len(w.Text) && w.KindAt(syntax.SkipSpace(w.Text, below)) == syntax.Comment {
		below = w.NextLine(below)
	}
	defined, _ := w.Language.Defined(w.CodeLine(below))
	if before := w.Text[w.LineStart(at):at]; inComment && defined == r.name && !strings.ContainsFunc(before, text.IsWordRune) {
		return true
	}
	isCall, isHome := strings.HasPrefix(w.Text[at+len(r.old):], "("), w.file.Path == origin.path
	return (inComment && isHome || isCall && (isHome || active.hasExampleIn(w.file))) && len(subwords(r.old)) > 1 && defined != r.old &&
		(origin.role != syntax.Local || active.covering(w, at) != nil) &&
		(origin.role != syntax.Member || !active.workspace.isCommon(origin.symbol, w, []string{r.old, r.name}))
}

func (active *activeRule) hasExampleIn(file text.File) bool {
	return slices.ContainsFunc(active.examples, func(e locatedExample) bool { return e.uri == file.URI })
}

// covering returns the example that renamed a local whose scope holds an offset, or nil.
func (active *activeRule) covering(w *window, at int) *locatedExample {
	if i := slices.IndexFunc(active.examples, func(e locatedExample) bool { return e.covers(w.file.URI, w.Base+at) }); i >= 0 {
		return &active.examples[i]
	}
	return nil
}

func (r rename) certaintyAsLocal(active *activeRule, origin rename, w *window, at int, b syntax.Binding) certainty {
	within := active.covering(w, at)
	switch {
	case b.Role == syntax.Member:
	case b.Role == syntax.Argument:
		if b.Owner == origin.owner {
			return required
		}
	case within != nil && (b.Role != syntax.Local || b.Scope.Start == 0 || w.Base+b.Scope.Start <= within.scope.Start):
		return required
	case b.Role == syntax.Local && b.Owner != "" && b.Owner == origin.owner && w.continuesRename(b, r, origin):
		return required
	case b.Role == syntax.Local && active.stats.generalized:
		return likely
	}
	return guessed
}

// continuesRename reports whether a binding is in the function whose parameter is being renamed, and not in another
// function of the same name.
func (w *window) continuesRename(b syntax.Binding, r, origin rename) bool {
	return origin.role == syntax.Argument || w.WordAt(b.At) == r.name || w.Language.Prototypes
}

// localScope returns the only range that can hold matches, when the rule renames a local that no caller can name.
func (active *activeRule) localScope() (span, bool) {
	origin, renames := active.stats.first.(rename)
	return active.examples[0].scope, renames && active.stats.breaking && !active.stats.generalized &&
		origin.role == syntax.Local && origin.owner == "" && active.scope != (span{})
}
