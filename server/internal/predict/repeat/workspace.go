package repeat

import (
	"slices"
	"strings"
	"weak"

	"snek/server/internal/index"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxLookups bounds the occurrences of a name that are read in one file to find its declarations.
	maxLookups = 96
	// maxScannedBytes bounds the indexed text that one request scans to find declarations.
	maxScannedBytes = 2 << 20
	// maxCachedNames bounds the names whose declarations are kept between requests.
	maxCachedNames = 512
)

// A declaration is a place that introduces a member, a top-level name or a parameter that calls can name.
type declaration struct {
	path string
	role syntax.Role
	// owner is a member's type.
	owner string
	// value is the type of a variable or of a function's result.
	value syntax.Type
	// isType is set for a type, whose supertypes are those that it names. methods is set for a Go interface.
	isType              bool
	supertypes, methods []string
}

// A workspace finds declarations in the index, and keeps them until the index changes.
// The nil workspace knows only the window that it is asked about.
type workspace struct {
	cache  map[familyName][]declaration
	cached weak.Pointer[index.Snapshot]

	// recent holds the windows that were last scanned around the cursor, since the text after one edit is the text before the next.
	recent []*window

	// These last for one request.
	snapshot *index.Snapshot
	scanned  map[string]*window
	budget   int
}

type familyName struct{ family, name string }

// begin starts a request, and end lets go of its text.
func (ws *workspace) begin(snapshot *index.Snapshot) {
	if now := weak.Make(snapshot); now != ws.cached || len(ws.cache) > maxCachedNames {
		ws.cache, ws.cached = map[familyName][]declaration{}, now
	}
	ws.snapshot, ws.scanned, ws.budget = snapshot, map[string]*window{}, maxScannedBytes
}

func (ws *workspace) end() { ws.snapshot, ws.scanned = nil, nil }

// windowAround returns a window whose centre is near an offset.
func (ws *workspace) windowAround(file text.File, offset int) *window {
	const maxRecent, centreStep = 3, 4 << 10
	centre := offset - offset%centreStep
	if file.Doc.Len() <= windowRadius {
		centre = 0
	}
	for _, w := range ws.recent {
		if w.centre == centre && w.file.Doc == file.Doc && w.file.URI == file.URI && w.file.Path == file.Path && w.file.Language == file.Language {
			w.file = file
			return w
		}
	}
	ws.recent = slices.Insert(ws.recent[:min(len(ws.recent), maxRecent-1)], 0, windowAround(file, centre))
	return ws.recent[0]
}

// window returns an indexed file.
func (ws *workspace) window(path string) *window {
	if ws.scanned[path] == nil {
		content, _ := ws.snapshot.Text(path)
		ws.scanned[path] = windowOnDisk(text.File{Path: path, Language: syntax.ByPath(path).ID}, content)
	}
	return ws.scanned[path]
}

// declarations returns those of a name in a window, and then those in the indexed files of its language family.
func (ws *workspace) declarations(w *window, name string) []declaration {
	own := w.declarations(name)
	if ws == nil || name == "" {
		return own
	}
	key := familyName{w.Language.Family, strings.Clone(name)}
	indexed, known := ws.cache[key]
	if !known {
		for _, path := range ws.pathsDeclaring(key) {
			if content, _ := ws.snapshot.Text(path); ws.scanned[path] == nil {
				ws.budget -= len(content)
			}
			if ws.budget < 0 {
				break
			}
			indexed = append(indexed, ws.window(path).declarations(name)...)
		}
		if ws.budget >= 0 {
			ws.cache[key] = indexed
		}
	}
	isWhole := w.onDisk || len(w.Text) == w.file.Doc.Len()
	return slices.Concat(own, slices.DeleteFunc(slices.Clone(indexed), func(d declaration) bool { return isWhole && d.path == w.file.Path }))
}

// pathsDeclaring returns the files in which a name stands where it may be declared.
func (ws *workspace) pathsDeclaring(key familyName) (paths []string) {
	count := 0
	for place := range ws.snapshot.Places(key.name) {
		if mayDeclare(place.Text, place.Offset) && syntax.ByPath(place.Path).Family == key.family {
			paths = append(paths, place.Path)
		}
		if count++; count == maxIndexHits {
			break
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// mayDeclare rules out, with no scan, most places that only use a name.
func mayDeclare(s string, at int) bool {
	before := s[max(0, at-contextBytes):at]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	if owner, ok := strings.CutSuffix(before, "."); ok {
		word, _ := syntax.LastToken(owner)
		rest := strings.TrimLeft(s[syntax.WordEnd(s, at):], " ")
		return syntax.IsSelf(word) && rest != "" && isOneOf(rest[:1], "=:") || strings.HasPrefix(before, "function ")
	}
	first, _ := syntax.FirstToken(before)
	return !strings.Contains(before, "= ") && !syntax.IsStatementWord(first) || isAlias(s, at)
}

func isAlias(s string, at int) bool { return strings.HasSuffix(s[:at], " as ") }

// declarations returns those of a name in the window. They share no memory with its text.
func (w *window) declarations(name string) (found []declaration) {
	if known, ok := w.declared[name]; ok || name == "" {
		return known
	}
	if w.declared == nil {
		w.declared = map[string][]declaration{}
	}
	w.declared[name] = nil // A value that refers to itself has no type.
	left := maxLookups
	for at := syntax.IndexWord(w.Code, name, 0); at >= 0 && left > 0; at = syntax.IndexWord(w.Code, name, at+len(name)) {
		if !mayDeclare(w.Code, at) {
			continue
		}
		left--
		if b := w.Bind(at); b.Declares && (b.Role != syntax.Local || w.Language.KeywordArguments && b.Owner != "") && (!w.InImport(at) || isAlias(w.Code, at)) ||
			w.IsReexport(at) {
			found = append(found, w.declarationAt(at, b.Role))
		}
	}
	w.declared[name] = found
	return found
}

func (w *window) declarationAt(at int, role syntax.Role) declaration {
	value := (*workspace)(nil).declaredType(w, at, maxInferences)
	d := declaration{path: w.file.Path, role: role, value: syntax.Type{
		Name: strings.Clone(value.Name), Module: strings.Clone(value.Module), Element: strings.Clone(value.Element),
	}}
	if role == syntax.Member {
		d.owner = strings.Clone(w.TypeAround(at))
	}
	if d.isType = w.DeclaresType(at); d.isType {
		d.supertypes, d.methods = cloned(w.Supertypes(at)), cloned(w.ImplicitMethods(at))
	}
	return d
}

func cloned(names []string) []string {
	for i, name := range names {
		names[i] = strings.Clone(name)
	}
	return names
}
