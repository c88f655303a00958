package gather

import (
	"iter"
	"path"
	"slices"
	"strings"
	"sync"

	"snek/server/internal/index"
	"snek/server/internal/text"
)

// Unsaved text is searched in the most recently used files, up to a size. The others count as saved.
const (
	maxUnsavedFiles = 8
	maxUnsavedBytes = 256 << 10
)

// A library is the workspace's text as one editor has it: the index, under the editor's unsaved changes.
type library struct {
	*Workspace
	mu      sync.Mutex // guards unsaved
	unsaved map[text.Doc]*index.Snapshot
}

// An edition is the library at one step. Two are equal when they hold the same text.
type edition struct {
	step  *Step
	saved *index.Snapshot
}

func (l *library) edition(q *Query) edition { return edition{q.Step, l.Index.Snapshot()} }

// A shelf searches an edition.
type shelf struct {
	edition
	unsaved      []*index.Snapshot
	unsavedPaths []string
}

func (l *library) shelf(q *Query) *shelf {
	l.mu.Lock()
	defer l.mu.Unlock()
	s, kept := &shelf{edition: l.edition(q)}, map[text.Doc]*index.Snapshot{}
	for _, other := range q.Others {
		if other.Doc.Len() > maxUnsavedBytes || len(s.unsaved) == maxUnsavedFiles {
			continue
		}
		if saved, ok := s.saved.Text(other.Path); ok && isText(other.Doc, saved) {
			continue
		}
		if kept[other.Doc] = l.unsaved[other.Doc]; kept[other.Doc] == nil {
			kept[other.Doc] = index.Outlined(other.Path, other.Doc.String())
		}
		s.unsaved, s.unsavedPaths = append(s.unsaved, kept[other.Doc]), append(s.unsavedPaths, other.Path)
	}
	l.unsaved = kept
	return s
}

// isText allows for the final newline that an editor adds.
func isText(doc text.Doc, s string) bool {
	if doc.Len() != len(s) && (doc.Len() != len(s)+1 || doc.Slice(len(s), doc.Len()) != "\n") {
		return false
	}
	for chunk := range doc.Chunks(0, len(s)) {
		if !strings.HasPrefix(s, chunk) {
			return false
		}
		s = s[len(chunk):]
	}
	return true
}

// search yields what find gives in each file that is in the current file's family of languages.
func (s *shelf) search(find func(*index.Snapshot) iter.Seq[index.Place]) iter.Seq[index.Place] {
	own := family(s.step.Path)
	return func(yield func(index.Place) bool) {
		for _, snapshot := range append(slices.Clip(s.unsaved), s.saved) {
			for place := range find(snapshot) {
				if snapshot == s.saved && slices.Contains(s.unsavedPaths, place.Path) || own != "" && family(place.Path) != own {
					continue
				}
				if !yield(place) {
					return
				}
			}
		}
	}
}

// family is the same for files that can use each other's code, and empty for a name with no extension.
func family(name string) string {
	switch extension := strings.ToLower(path.Ext(name)); extension {
	case ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".cu", ".m", ".mm":
		return ".c"
	case ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".vue", ".svelte", ".astro":
		return ".js"
	case ".kt", ".kts", ".scala", ".groovy":
		return ".java"
	case ".pyi":
		return ".py"
	case ".exs":
		return ".ex"
	default:
		return extension
	}
}

// A mention is an identifier in the current file.
type mention struct {
	name string
	// qualifier is the "store" of "store.Open" and "store::open".
	qualifier string
	// called is set before a bracket, and typing at the very end of the text.
	called, typing bool
}

// mentions returns the identifiers in s, the last first.
func mentions(s string) (found []mention) {
	isOther := func(r rune) bool { return !text.IsWordRune(r) }
	for whole := s; ; {
		s = strings.TrimRightFunc(s, isOther)
		before := strings.TrimRightFunc(s, text.IsWordRune)
		if s == "" {
			return found
		}
		m := mention{name: s[len(before):], typing: len(s) == len(whole)}
		m.called = !m.typing && strings.IndexByte("({<[", whole[len(s)]) >= 0
		if owner := strings.TrimRight(before, ".:"); owner != before {
			m.qualifier = owner[len(strings.TrimRightFunc(owner, text.IsWordRune)):]
		}
		if s = before; len(m.name) > 1 && m.name[0] > '9' {
			found = append(found, m)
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
