package gather

import (
	"strings"

	"snek/server/internal/text"
)

// An identifier is a name in the current file.
type identifier struct {
	name string
	// qualifier is the "store" of "store.Open" and "store::open".
	qualifier string
	// called is set before a bracket, and typing at the very end of the text.
	called, typing bool
}

// isPlainWord reports whether it is a lower-case word that stands alone. Those are mostly locals, keywords, prose or half-typed names.
func (m identifier) isPlainWord() bool {
	return !m.called && !m.typing && m.qualifier == "" && m.name == strings.ToLower(m.name) && !strings.Contains(m.name, "_")
}

// A mention is an identifier at an offset.
type mention struct {
	identifier
	offset int
}

// identifiers returns the identifiers in s, the last first.
func identifiers(s string) (found []mention) {
	isOther := func(r rune) bool { return !text.IsWordRune(r) }
	for whole := s; ; {
		s = strings.TrimRightFunc(s, isOther)
		before := strings.TrimRightFunc(s, text.IsWordRune)
		if s == "" {
			return found
		}
		m := identifier{name: s[len(before):], typing: len(s) == len(whole)}
		m.called = !m.typing && strings.IndexByte("({<[", whole[len(s)]) >= 0
		if owner := strings.TrimRight(before, ".:"); owner != before {
			m.qualifier = owner[len(strings.TrimRightFunc(owner, text.IsWordRune)):]
		}
		if s = before; len(m.name) > 1 && m.name[0] > '9' {
			found = append(found, mention{m, len(before)})
		}
	}
}

// linesBefore returns at most limit bytes up to an offset, from the start of a line where there is one.
func linesBefore(doc text.Doc, offset, limit int) string {
	s := doc.Slice(offset-limit, offset)
	if offset > limit {
		return s[strings.IndexByte(s, '\n')+1:]
	}
	return s
}
