package repeat

import (
	"slices"
	"strings"
	"unicode"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// A subwordRename replaces some subwords of a name, in whatever case style the name is written.
type subwordRename struct {
	old, parts []string
	// spelling is the name in the example, and whole is set when old is all of its subwords.
	spelling string
	whole    bool
	// member is set when that name was a field or a method.
	member bool
}

func (r subwordRename) key() string {
	return strings.ToLower("respell " + strings.Join(r.old, "_") + " " + strings.Join(r.parts, "_"))
}

// subwordExamples generalizes a rename in two ways: as replacing all the name's subwords, and only those that differ.
func (h hunk) subwordExamples(r rename, e *example) (found []*example) {
	old, parts := texts(subwords(r.old)), texts(subwords(r.name))
	add := func(whole bool) {
		if len(old) > 0 && len(parts) > 0 && !slices.EqualFunc(old, parts, strings.EqualFold) {
			copied := *e
			copied.rule = subwordRename{old, parts, r.old, whole, r.role == syntax.Member}
			copied.key = copied.rule.key()
			found = append(found, &copied)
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

// subwords cuts a name at underscores and changes of case: parseHTTP_url has three.
func subwords(name string) (parts []syntax.Token) {
	start, previous := 0, '_'
	cut := func(end int) {
		if end > start {
			parts = append(parts, syntax.Token{Text: name[start:end], At: start})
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

// needles is empty until the rule is safe to apply: it replaces a whole name of several subwords in the first
// example's file, or was seen in two different names.
func (r subwordRename) needles(active *activeRule, file text.File) []string {
	if !active.stats.generalized && (!active.stats.breaking || !r.whole || len(r.old) < 2 || file.URI != active.stats.firstURI) {
		return nil
	}
	part := strings.ToLower(r.old[0])
	return slices.Compact([]string{part, capitalized(part), strings.ToUpper(part)})
}

func (r subwordRename) match(active *activeRule, w *window, at int) (match, bool) {
	seen := span{syntax.WordStart(w.Text, at), syntax.WordEnd(w.Text, at)}
	word := w.slice(seen)
	parts := subwords(word)
	first := slices.IndexFunc(parts, func(part syntax.Token) bool { return seen.Start+part.At == at })
	if first < 0 || first+len(r.old) > len(parts) || !slices.EqualFunc(texts(parts[first:first+len(r.old)]), r.old, strings.EqualFold) {
		return match{}, false
	}
	inside := len(parts) > len(r.old)
	name, done := r.replaceSubwords(word, parts[first:first+len(r.old)]), strings.ToLower(strings.Join(r.parts, ""))
	if word == active.stats.first.(subwordRename).spelling || inside && !active.stats.generalized || w.KindAt(at) == syntax.String ||
		strings.Contains(strings.ToLower(strings.Join(texts(parts), "")), done) && len(done) > len(strings.Join(r.old, "")) {
		return match{}, false
	}
	m := match{edit: seen.replacedBy(name), seen: seen}
	if active.stats.breaking && (!inside || r.startsLikeExamples(active, parts)) {
		m.certainty = likely
	}
	// A local of another function is a different variable, unless the user has made this rename in several scopes.
	b := w.Bind(seen.Start, name)
	if b.Role == syntax.Local && active.covering(w, at) == nil && !active.stats.generalized {
		return m, false
	}
	// Variables and members are often named after a type or after each other, and those keep their names.
	renamedLocal, elsewhere := active.scope != (span{}), func(d declaration) bool { return d.path != w.file.Path }
	if !active.stats.generalized && (active.stats.first.(subwordRename).member || renamedLocal && b.Role != syntax.Local ||
		slices.ContainsFunc(active.workspace.declarations(w, word), elsewhere)) {
		return m, false
	}
	return m, true
}

// startsLikeExamples reports whether a name has the same first subword as the examples. Any name passes if the
// examples differ in that.
func (r subwordRename) startsLikeExamples(active *activeRule, parts []syntax.Token) bool {
	start := subwords(r.spelling)[0].Text
	return strings.EqualFold(parts[0].Text, start) || slices.ContainsFunc(active.examples, func(e locatedExample) bool {
		return !strings.EqualFold(subwords(e.rule.(subwordRename).spelling)[0].Text, start)
	})
}

// replaceSubwords puts the new subwords in place of old, in the word's case style.
func (r subwordRename) replaceSubwords(word string, old []syntax.Token) string {
	start, end := old[0].At, old[len(old)-1].End()
	upperCase := word == strings.ToUpper(word)
	snake := upperCase || strings.Contains(strings.Trim(word, "_"), "_")
	var out strings.Builder
	for i, part := range r.parts {
		model := old[min(i, len(old)-1)].Text
		kept := slices.IndexFunc(old, func(t syntax.Token) bool { return strings.EqualFold(t.Text, part) })
		switch {
		case upperCase:
			part = strings.ToUpper(part)
		case model == strings.ToLower(model) && (snake || i == 0):
			part = strings.ToLower(part)
		case kept >= 0:
			part = capitalized(old[kept].Text)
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
