package repeat

import (
	"slices"
	"strings"

	"snek/server/internal/text"
)

// maxLookups bounds the places that are read to find a name's declaration.
const maxLookups = 48

// A rename gives a name another one. Its binding is that of the example.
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

// renameExamples reads one of the hunk's differences as a rename. share is the part of the hunk that it explains.
func (h hunk) renameExamples(d difference, share float64) []*example {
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
	case h.was.register(from.at) != inCode || h.was.isTaken(r.name, b, from.at):
	case b.declares:
		// A line that was rewritten declares something else.
		e.forced = share >= 1.0/3 && !e.reshapes && h.now.bind(to.at, r.name).declares
	default:
		e.forced = share == 1 && (b.role == local || h.isOwn(r.old)) && !h.isOwn(r.name)
	}
	return append(h.respellingExamples(r, e), e)
}

// isTaken reports whether a name already means something for the binding at an offset.
func (p *page) isTaken(name string, b binding, from int) bool {
	reach, start := p.text, 0
	if b.role == local {
		reach, start = reach[:b.end], b.start
	}
	for at, left := indexWord(reach, name, start), maxLookups; at >= 0 && left > 0; at, left = indexWord(reach, name, at+len(name)), left-1 {
		if p.register(at) != inCode {
			continue
		}
		other := p.bind(at, name)
		if b.role == local && (other.role == global || other.role == local && other.start <= b.start) ||
			b.role != local && other.role == b.role && (!b.declares || b.role == global || other.declares && p.areSiblings(at, from)) {
			return true
		}
	}
	return false
}

// areSiblings reports whether two members are declared for the same type.
func (p *page) areSiblings(a, b int) bool {
	first, second := p.lineStart(a), p.lineStart(b)
	return p.text[first:a] == p.text[second:b] && p.parent(first) == p.parent(second)
}

// isOwn reports whether the workspace declares a name, or takes it as a parameter that has a keyword.
func (h hunk) isOwn(name string) bool {
	left := maxLookups
	declares := func(p *page, at int) bool {
		left--
		b := p.bind(at, name)
		return b.declares && (b.role != local || family(p.file.Path) == ".py" && b.owner != "") && p.register(at) == inCode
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
			declares(&page{file: text.File{Path: found.Path}, text: found.Text}, found.Offset) {
			return true
		}
	}
	return false
}

func (r rename) needles(h *habit, file text.File) []string {
	origin := h.trail.first.(rename)
	own := slices.ContainsFunc(h.examples, func(e placed) bool { return e.uri == file.URI })
	if h.trail.forced && !h.trail.varied && !own && (origin.private || origin.role == local && origin.owner == "") {
		return nil
	}
	return []string{r.old}
}

func (r rename) match(h *habit, p *page, at int) (match, bool) {
	seen := span{at, at + len(r.old)}
	m := match{edit: seen.replacedBy(r.name), seen: seen}
	if !standsWhole(p.text, at, r.old) {
		return m, false
	}
	origin, register := h.trail.first.(rename), p.register(at)
	if !h.trail.forced {
		// One thing was used in place of another, so the other's declaration stays.
		return m, origin.declared || !p.bind(at, r.old).declares
	}
	if register != inCode {
		// Prose follows only where the word can mean nothing else.
		m.grade = likely
		first, _ := firstToken(p.line(p.nextLine(at)))
		documents := register == inComment && (functionWords[first] || typeWords[first]) && indexWord(p.line(p.nextLine(at)), r.name, 0) >= 0
		return m, documents || (register == inComment || strings.HasPrefix(p.text[seen.end:], "(")) && len(partsOf(r.old)) > 1 && (origin.role != local || h.covering(p, at) != nil)
	}
	if origin.role == local || origin.role == argument {
		m.grade = r.gradeAsLocal(h, origin, p, at)
	} else {
		m.grade = r.gradeAsShared(h, origin, p, at)
	}
	if m.grade == required && (!origin.declared || h.share < 1) && h.trail.count == 1 {
		m.grade = likely // One use has changed, or more than the name: it may mean some other thing.
	}
	return m, m.grade != guessed
}

// covering returns the example whose function holds a place.
func (h *habit) covering(p *page, at int) *placed {
	if i := slices.IndexFunc(h.examples, func(e placed) bool { return e.covers(p.file.URI, p.base+at) }); i >= 0 {
		return &h.examples[i]
	}
	return nil
}

func (r rename) gradeAsLocal(h *habit, origin rename, p *page, at int) grade {
	within := h.covering(p, at)
	if within == nil && !h.trail.varied && (origin.owner == "" || !p.mentions(origin.owner, at)) {
		return guessed
	}
	switch b := p.bind(at, r.old, r.name); {
	case b.role == member:
	case b.role == argument:
		if b.owner == origin.owner {
			return required
		}
	case within != nil && (b.role != local || b.start == 0 || p.base+b.start <= within.scope.start):
		return required
	case b.role == local && b.owner != "" && b.owner == origin.owner && p.continuesRename(b, r, origin):
		return required
	case b.role == local && h.trail.varied:
		return likely
	}
	return guessed
}

// mentions reports whether a word stands shortly before a place.
func (p *page) mentions(word string, at int) bool {
	return strings.Contains(p.text[max(0, at-maxBracket):at], word)
}

// continuesRename tells the function whose parameter is being renamed from a namesake.
func (p *page) continuesRename(b binding, r, origin rename) bool {
	return origin.role == argument || indexWord(p.line(b.start), r.name, 0) >= 0 || family(p.file.Path) == ".c"
}

func (r rename) gradeAsShared(h *habit, origin rename, p *page, at int) grade {
	b := p.bind(at, r.old, r.name)
	own := slices.ContainsFunc(h.examples, func(e placed) bool { return e.uri == p.file.URI })
	language := family(p.file.Path)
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
		_, after := p.around(at)
		if language == ".java" || language == ".cs" || b.declares && !origin.declared || strings.HasPrefix(after, "(") && !origin.declared {
			return required
		}
		return guessed
	case origin.role == global && b.role == member:
		if before, _ := p.around(at); b.declares || !isAccess(before, "") || strings.HasSuffix(before, "self.") ||
			strings.HasSuffix(before, "this.") || p.file.URI == h.trail.home {
			return guessed
		}
	case origin.role == global && origin.declared && !own && p.declaresItsOwn(r.old):
		return guessed
	}
	return required
}

// declaresItsOwn reports whether a file has a different thing of the same name at its top level.
func (p *page) declaresItsOwn(name string) bool {
	for at, left := indexWord(p.text, name, 0), maxLookups; at >= 0 && left > 0; at, left = indexWord(p.text, name, at+len(name)), left-1 {
		line := p.line(at)
		first, _ := firstToken(line)
		if depthOf(line) != 0 || strings.Contains(line, "require") || first == "import" || first == "from" {
			continue
		}
		if b := p.bind(at, name); b.declares && b.role == global {
			return family(p.file.Path) != ".c" || first == "static"
		}
	}
	return false
}

// confinement returns the function of a local that nothing else can name.
func (h *habit) confinement() (span, bool) {
	origin, renames := h.trail.first.(rename)
	return h.examples[0].scope, renames && h.trail.forced && !h.trail.varied && origin.role == local && origin.owner == "" && h.scope != (span{})
}
