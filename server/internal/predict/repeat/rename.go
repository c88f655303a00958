package repeat

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

// maxLookups bounds the places that are read to find a name's declaration.
const maxLookups = 48

// A rename replaces one name with another. Its role and owner are those of the name in the example.
type rename struct {
	old, name string
	role      role
	owner     string
	// declared is set when the example is the declaration, and private when other files cannot see it.
	declared, private bool
}

func (r rename) key() string { return "rename " + r.old + " " + r.name }

func (d difference) isRename() bool {
	return len(d.removed) == 1 && len(d.added) == 1 && isName(d.removed[0].text) && isName(d.added[0].text)
}

// renameExamples returns the examples for a difference that replaces one name. coverage is the fraction of the hunk
// that it explains.
func (h hunk) renameExamples(d difference, coverage float64) []*example {
	from, to := d.removed[0], d.added[0]
	r := rename{old: strings.Clone(from.text), name: strings.Clone(to.text)}
	b := h.was.bind(from.at, r.old, r.name)
	first, _ := firstToken(h.was.line(from.at))
	r.role, r.owner, r.declared = b.role, strings.Clone(b.owner), b.declares
	r.private = b.declares && (first == "local" || first == "static")

	e := h.example(r, span{from.at, from.end()}, to.at)
	if b.role == local {
		e.scope = h.was.extent(b)
		e.scope.end += h.now.file.Doc.Len() - h.was.file.Doc.Len()
	}
	switch {
	case h.was.lexicalContext(from.at) != inCode || h.was.isInUse(r.name, b, from.at):
	case b.declares:
		// If most of the line changed, it declares something else, and the old name was not renamed.
		e.breaking = coverage >= 1.0/3 && !e.changesLineCount && h.now.bind(to.at, r.name).declares
	default:
		e.breaking = coverage == 1 && (b.role == local || h.isDeclared(r.old)) && !h.isDeclared(r.name)
	}
	return append(h.subwordExamples(r, e), e)
}

// isInUse reports whether a name already refers to something else in the scope of the binding at from.
func (w *window) isInUse(name string, b binding, from int) bool {
	reach, start := w.text, 0
	if b.role == local {
		reach, start = reach[:b.end], b.start
	}
	for at, left := indexWord(reach, name, start), maxLookups; at >= 0 && left > 0; at, left = indexWord(reach, name, at+len(name)), left-1 {
		if w.lexicalContext(at) != inCode {
			continue
		}
		other := w.bind(at, name)
		if b.role == local && (other.role == global || other.role == local && other.start <= b.start) ||
			b.role != local && other.role == b.role && (!b.declares || b.role == global || other.declares && w.areSiblings(at, from)) {
			return true
		}
	}
	return false
}

// areSiblings reports whether two members are declared for the same type.
func (w *window) areSiblings(a, b int) bool {
	first, second := w.lineStart(a), w.lineStart(b)
	return w.text[first:a] == w.text[second:b] && w.parent(first) == w.parent(second)
}

// isDeclared reports whether the workspace declares a name, at the top level, as a member or as a keyword parameter.
func (h hunk) isDeclared(name string) bool {
	left := maxLookups
	declares := func(w *window, at int) bool {
		left--
		b := w.bind(at, name)
		return b.declares && (b.role != local || family(w.file.Path) == ".py" && b.owner != "") && w.lexicalContext(at) == inCode
	}
	for at := indexWord(h.was.text, name, 0); at >= 0 && left > maxLookups/2; at = indexWord(h.was.text, name, at+len(name)) {
		if declares(h.was, at) {
			return true
		}
	}
	for found := range h.index.Places(name) {
		if left--; left < -maxLookups {
			break
		}
		if family(found.Path) == family(h.was.file.Path) && found.Path != h.was.file.Path &&
			declares(&window{file: text.File{Path: found.Path}, text: found.Text}, found.Offset) {
			return true
		}
	}
	return false
}

func (r rename) needles(active *activeRule, file text.File) []string {
	origin := active.stats.first.(rename)
	own := slices.ContainsFunc(active.examples, func(e locatedExample) bool { return e.uri == file.URI })
	if active.stats.breaking && !active.stats.generalized && !own && (origin.private || origin.role == local && origin.owner == "") {
		return nil
	}
	return []string{r.old}
}

func (r rename) match(active *activeRule, w *window, at int) (match, bool) {
	seen := span{at, at + len(r.old)}
	m := match{edit: seen.replacedBy(r.name), seen: seen}
	if !isWholeToken(w.text, at, r.old) {
		return m, false
	}
	origin, lexicalContext := active.stats.first.(rename), w.lexicalContext(at)
	if !active.stats.breaking {
		// The user switched to another thing that already exists, so the old one keeps its declaration.
		return m, origin.declared || !w.bind(at, r.old).declares
	}
	if lexicalContext != inCode {
		// A word in a comment or string is renamed only where it can mean nothing else.
		m.certainty = likely
		first, _ := firstToken(w.line(w.nextLine(at)))
		documents := lexicalContext == inComment && (functionWords[first] || typeWords[first]) && indexWord(w.line(w.nextLine(at)), r.name, 0) >= 0
		return m, documents || (lexicalContext == inComment || strings.HasPrefix(w.text[seen.end:], "(")) && len(subwords(r.old)) > 1 && (origin.role != local || active.covering(w, at) != nil)
	}
	if origin.role == local || origin.role == argument {
		m.certainty = r.certaintyAsLocal(active, origin, w, at)
	} else {
		m.certainty = r.certaintyAsShared(active, origin, w, at)
	}
	if m.certainty == required && (!origin.declared || active.coverage < 1) && active.stats.count == 1 {
		m.certainty = likely // Only a use was changed, or more than the name was, so it may not be a rename.
	}
	return m, m.certainty != guessed
}

// covering returns the example that renamed a local of the function around an offset, or nil.
func (active *activeRule) covering(w *window, at int) *locatedExample {
	if i := slices.IndexFunc(active.examples, func(e locatedExample) bool { return e.covers(w.file.URI, w.base+at) }); i >= 0 {
		return &active.examples[i]
	}
	return nil
}

func (r rename) certaintyAsLocal(active *activeRule, origin rename, w *window, at int) certainty {
	within := active.covering(w, at)
	if within == nil && !active.stats.generalized && (origin.owner == "" || !w.mentions(origin.owner, at)) {
		return guessed
	}
	switch b := w.bind(at, r.old, r.name); {
	case b.role == member:
	case b.role == argument:
		if b.owner == origin.owner {
			return required
		}
	case within != nil && (b.role != local || b.start == 0 || w.base+b.start <= within.scope.start):
		return required
	case b.role == local && b.owner != "" && b.owner == origin.owner && w.continuesRename(b, r, origin):
		return required
	case b.role == local && active.stats.generalized:
		return likely
	}
	return guessed
}

// mentionBytes is how far before a place mentions looks.
const mentionBytes = 2048

// mentions reports whether a word stands shortly before a place.
func (w *window) mentions(word string, at int) bool {
	return strings.Contains(w.text[max(0, at-mentionBytes):at], word)
}

// continuesRename reports whether a binding is in the function whose parameter is being renamed, and not in another
// function of the same name.
func (w *window) continuesRename(b binding, r, origin rename) bool {
	return origin.role == argument || indexWord(w.line(b.start), r.name, 0) >= 0 || family(w.file.Path) == ".c"
}

func (r rename) certaintyAsShared(active *activeRule, origin rename, w *window, at int) certainty {
	b := w.bind(at, r.old, r.name)
	own := slices.ContainsFunc(active.examples, func(e locatedExample) bool { return e.uri == w.file.URI })
	language := family(w.file.Path)
	switch {
	case b.role == local:
		return guessed
	case b.role == argument:
		if origin.role == member && b.owner != strings.ToLower(b.owner) {
			return required // a field, given to its type's constructor
		}
		return guessed
	case origin.role == member && b.role == global:
		// Some languages reach a member without naming its owner; elsewhere the example reached it through a module.
		_, after := w.around(at)
		if language == ".java" || language == ".cs" || b.declares && !origin.declared || strings.HasPrefix(after, "(") && !origin.declared {
			return required
		}
		return guessed
	case origin.role == global && b.role == member:
		if before, _ := w.around(at); b.declares || !isAccess(before, "") || strings.HasSuffix(before, "self.") ||
			strings.HasSuffix(before, "this.") || w.file.URI == active.stats.firstURI {
			return guessed
		}
	case origin.role == global && origin.declared && !own && w.declaresAtTopLevel(r.old):
		return guessed
	}
	return required
}

// declaresAtTopLevel reports whether a file has its own top-level declaration of a name.
func (w *window) declaresAtTopLevel(name string) bool {
	for at, left := indexWord(w.text, name, 0), maxLookups; at >= 0 && left > 0; at, left = indexWord(w.text, name, at+len(name)), left-1 {
		line := w.line(at)
		first, _ := firstToken(line)
		if depthOf(line) != 0 || strings.Contains(line, "require") || first == "import" || first == "from" {
			continue
		}
		if b := w.bind(at, name); b.declares && b.role == global {
			return family(w.file.Path) != ".c" || first == "static"
		}
	}
	return false
}

// localScope returns the only range that can hold matches, when the rule renames a local that no caller can name.
func (active *activeRule) localScope() (span, bool) {
	origin, renames := active.stats.first.(rename)
	return active.examples[0].scope, renames && active.stats.breaking && !active.stats.generalized && origin.role == local && origin.owner == "" && active.scope != (span{})
}
