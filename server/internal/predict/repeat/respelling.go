package repeat

import (
	"slices"
	"strings"
	"unicode"

	"snek/server/internal/text"
)

// A respelling changes some parts of a name, in whatever style the name is written.
type respelling struct {
	old, parts []string
	// spelling is the name in the example, and whole is set when old is all of it.
	spelling string
	whole    bool
	// local is set when that name was a function's own.
	local bool
}

func (r respelling) key() string {
	return strings.ToLower("respell " + strings.Join(r.old, "_") + " " + strings.Join(r.parts, "_"))
}

// respellingExamples reads a rename as a change of all the name's parts, and of only those that differ.
func (h hunk) respellingExamples(r rename, e *example) (found []*example) {
	old, parts := texts(partsOf(r.old)), texts(partsOf(r.name))
	add := func(whole bool) {
		if len(old) > 0 && len(parts) > 0 && !slices.EqualFunc(old, parts, strings.EqualFold) {
			reading := *e
			reading.rule = respelling{old, parts, r.old, whole, r.role == local || r.role == argument}
			reading.key = reading.rule.key()
			found = append(found, &reading)
		}
	}
	add(true)
	count := len(old)
	for min(len(old), len(parts)) > 1 && strings.EqualFold(old[0], parts[0]) {
		old, parts = old[1:], parts[1:]
	}
	for min(len(old), len(parts)) > 1 && strings.EqualFold(old[len(old)-1], parts[len(parts)-1]) {
		old, parts = old[:len(old)-1], parts[:len(parts)-1]
	}
	if len(old) < count {
		add(false)
	}
	return found
}

// partsOf cuts a name at underscores and changes of case: parseHTTP_url has three parts.
func partsOf(name string) (parts []token) {
	start, previous := 0, '_'
	cut := func(end int) {
		if end > start {
			parts = append(parts, token{name[start:end], start})
		}
		start = end
	}
	for at, r := range name {
		switch {
		case r == '_':
			cut(at)
			start++
		case unicode.IsUpper(r) && !unicode.IsUpper(previous):
			cut(at)
		case unicode.IsLower(r) && 'A' <= previous && previous <= 'Z':
			cut(at - 1)
		}
		previous = r
	}
	cut(len(name))
	return parts
}

// needles stays empty until the parts are distinctive, or have changed in two different names.
func (r respelling) needles(h *habit, file text.File) []string {
	if !h.trail.varied && (!h.trail.forced || !r.whole || len(r.old) < 2 || h.trail.first.(respelling).local && file.URI != h.trail.home) {
		return nil
	}
	part := strings.ToLower(r.old[0])
	return slices.Compact([]string{part, capitalized(part), strings.ToUpper(part)})
}

func (r respelling) match(h *habit, p *page, at int) (match, bool) {
	seen := span{wordStart(p.text, at), wordEnd(p.text, at)}
	word := p.slice(seen)
	parts := partsOf(word)
	first := slices.IndexFunc(parts, func(part token) bool { return seen.start+part.at == at })
	if first < 0 || first+len(r.old) > len(parts) || !slices.EqualFunc(texts(parts[first:first+len(r.old)]), r.old, strings.EqualFold) {
		return match{}, false
	}
	inside := len(parts) > len(r.old)
	name, done := r.respell(word, parts[first:first+len(r.old)]), strings.ToLower(strings.Join(r.parts, ""))
	if word == h.trail.first.(respelling).spelling || inside && !h.trail.varied || p.register(at) == inString ||
		strings.Contains(strings.ToLower(strings.Join(texts(parts), "")), done) && len(done) > len(strings.Join(r.old, "")) {
		return match{}, false
	}
	m := match{edit: seen.replacedBy(name), seen: seen}
	if h.trail.forced && (!inside || r.isKin(h, parts)) {
		m.grade = likely
	}
	// Another function's local is its own affair, unless this rename is already under way there.
	if b := p.bind(seen.start, word, name); b.role == local && h.covering(p, at) == nil && !h.trail.varied {
		return m, false
	}
	return m, true
}

// isKin reports whether a longer name is like those in the examples: it starts as they do, if they agree on that.
func (r respelling) isKin(h *habit, parts []token) bool {
	start := partsOf(r.spelling)[0].text
	return strings.EqualFold(parts[0].text, start) || slices.ContainsFunc(h.examples, func(e placed) bool {
		return !strings.EqualFold(partsOf(e.rule.(respelling).spelling)[0].text, start)
	})
}

// respell puts the new parts in place of some of a word's, in the word's style.
func (r respelling) respell(word string, old []token) string {
	start, end := old[0].at, old[len(old)-1].end()
	shouts := word == strings.ToUpper(word)
	snake := shouts || strings.Contains(strings.Trim(word, "_"), "_")
	var out strings.Builder
	for i, part := range r.parts {
		model := old[min(i, len(old)-1)].text
		kept := slices.IndexFunc(old, func(t token) bool { return strings.EqualFold(t.text, part) })
		switch {
		case shouts:
			part = strings.ToUpper(part)
		case model == strings.ToLower(model) && (snake || i == 0):
			part = strings.ToLower(part)
		case kept >= 0:
			part = capitalized(old[kept].text)
		case r.spelling == strings.ToUpper(r.spelling):
			part = capitalized(strings.ToLower(part))
		default:
			part = capitalized(part)
		}
		if snake && i > 0 {
			out.WriteByte('_')
		}
		out.WriteString(part)
	}
	return word[:start] + out.String() + word[end:]
}

func capitalized(s string) string {
	for _, r := range s {
		return string(unicode.ToUpper(r)) + s[len(string(r)):]
	}
	return s
}
