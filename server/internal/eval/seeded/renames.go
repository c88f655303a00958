package seeded

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"snek/server/internal/eval/replay"
	"snek/server/internal/langserver"
	"snek/server/internal/position"
	"snek/server/internal/predict/semantic/rename"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// maxLines keeps one widely used name from deciding the score.
	maxLines = 60
	// spareTabs is how far the user goes on past what the rename needs.
	spareTabs = 20
)

// A Mode is a way for an editor to have a language server.
type Mode string

// The modes.
const (
	// Early lists a name's references before the change reaches the server, as Neovim does.
	Early Mode = "server"
	// Late can ask only after the change.
	Late Mode = "late"
	// None has no server.
	None Mode = "none"
)

// A RenameScore compares the lines that Tab changed with those of the server's own rename.
type RenameScore struct {
	Mode      Mode    `json:"mode"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	Renames   int     `json:"renames"`
	// Shared counts the renames of members whose name another symbol has, and Exact those that ended as the server's did.
	Shared int `json:"shared"`
	Exact  int `json:"exact"`
	// Lines is what the server changed, Changed what Tab did, and Right where they agree.
	Lines   int          `json:"lines"`
	Changed int          `json:"changed"`
	Right   int          `json:"right"`
	Misses  []RenameMiss `json:"misses"`
}

// A RenameMiss is a rename that did not end as the server's did.
type RenameMiss struct {
	Place  string   `json:"place"`
	Name   string   `json:"name"`
	Wrong  []string `json:"wrong"`
	Missed []string `json:"missed"`
}

// A renameCase is a declaration with its new name, and the other lines that the server changes for it.
type renameCase struct {
	name
	updated string
	lines   map[changedLine]bool
}

type changedLine struct {
	path string
	line int
	text string
}

// Renames changes declared names, and takes all that is then offered, in each mode.
func Renames(ctx context.Context, options Options, modes []Mode) ([]RenameScore, error) {
	p, err := open(ctx, options, pulledDiagnostics)
	if err != nil {
		return nil, err
	}
	defer p.close()
	// Other servers list no symbols in a closed file, or rename nothing in one that no project file lists.
	p.allOpen = filepath.Base(p.server.name) != "gopls"
	scores := make([]RenameScore, len(modes))
	tried := map[name]bool{}
	play := func(n name, shared bool) bool {
		// The server's rename is slow, so it is spared the names that have no mention for a use and for another symbol.
		if tried[n] || shared && p.mentions(n.word()) < 3 {
			return false
		}
		c, ok := p.renameCase(ctx, n)
		if tried[n] = !ok; !ok || shared && !p.isShared(c) {
			return false
		}
		var changed []map[changedLine]bool
		for _, mode := range modes {
			changed = append(changed, p.playRename(ctx, c, mode))
		}
		for i := 0; i < len(modes) && p.server.failure(ctx) == nil; i++ {
			scores[i].add(c, shared, changed[i])
		}
		tried[n] = true
		return true
	}
	playDeclaration := func(mention name) bool {
		location, _ := p.definition(ctx, mention.File, mention.at)
		declaring := p.sourceAt(location.Path)
		if declaring == nil {
			return false
		}
		at, _ := location.Offsets(declaring.Doc)
		return declaring.WordAt(at) == mention.word() && !declaring.InImport(at) && play(name{declaring, at}, false)
	}
	if err := p.alternate(ctx, draw{p.members(ctx), func(n name) bool { return play(n, true) }}, draw{p.names(), playDeclaration}); err != nil {
		return nil, err
	}
	for i := range scores {
		s := &scores[i]
		s.Mode, s.Precision, s.Recall = modes[i], share(s.Right, s.Changed), share(s.Right, s.Lines)
	}
	return scores, nil
}

// members returns the declarations of methods and fields in random order.
func (p *project) members(ctx context.Context) (found []name) {
	for i := range p.sources {
		s := &p.sources[i]
		p.showOnly(s.File)
		for _, at := range slices.Sorted(slices.Values(p.server.members(ctx, s.File))) {
			if word := s.WordAt(at); s.Source.Language.IsName(word) && !strings.HasPrefix(word, "__") {
				found = append(found, name{s, at})
			}
		}
	}
	return shuffled(p.random, found)
}

// renameCase has the server rename a declaration. It fails if the server refuses, changes no other line or too
// many, goes beyond the project's sources, or makes more of the declaration's own name than a user would type.
func (p *project) renameCase(ctx context.Context, n name) (renameCase, bool) {
	c := renameCase{name: n, updated: newName(n.word()), lines: map[changedLine]bool{}}
	if location, _ := p.definition(ctx, n.File, n.at); location.Path != langserver.PathOf(n.URI) || location.Range.Start.Line != n.Doc.LineAt(n.at) {
		return c, false
	}
	edit, err := p.server.rename(ctx, n.File, n.at, c.updated)
	if err != nil || !slices.Contains(edit.In(n.File, position.UTF16), c.typed()) {
		return c, false
	}
	for _, path := range edit.Paths() {
		s := p.sourceAt(path)
		if s == nil {
			return c, false
		}
		c.noteChanges(c.lines, s.File, s.Doc.Apply(edit.In(s.File, position.UTF16)...))
	}
	return c, len(c.lines) > 0 && len(c.lines) <= maxLines
}

// newName keeps a name's case and leading underscores, which may decide who can see it.
func newName(old string) string {
	bare := strings.TrimLeft(old, "_")
	switch lead := old[:len(old)-len(bare)]; {
	case len(bare) > 1 && bare == strings.ToUpper(bare):
		return lead + "FRESH_" + bare
	case bare != "" && unicode.IsUpper([]rune(bare)[0]):
		return lead + "Fresh" + bare
	default:
		return lead + "fresh_" + bare
	}
}

func (c renameCase) typed() text.Edit {
	return text.Edit{Start: c.at, End: c.at + len(c.word()), Text: c.updated}
}

// noteChanges adds the lines in which a text differs from a file as the user's own typing left it.
func (c renameCase) noteChanges(lines map[changedLine]bool, file text.File, after text.Doc) {
	if file.Path == c.Path {
		file.Doc = file.Doc.Apply(c.typed())
	}
	for _, change := range replay.LineChanges(file.Doc.String(), after.String()) {
		// A formatter would realign the columns after either rename.
		if words := strings.Fields(change.Text); !slices.Equal(words, strings.Fields(file.Doc.Slice(change.Start, change.End))) {
			lines[changedLine{file.Path, file.Doc.LineAt(change.Start) + 1, strings.Join(words, " ")}] = true
		}
	}
}

func (p *project) mentions(word string) (count int) {
	for _, s := range p.sources {
		count += strings.Count(s.Code, word)
	}
	return count
}

// isShared reports whether code that the rename leaves alone has the same name.
func (p *project) isShared(c renameCase) bool {
	renamed := map[changedLine]bool{{path: c.Path, line: c.Doc.LineAt(c.at) + 1}: true}
	for line := range c.lines {
		renamed[changedLine{path: line.path, line: line.line}] = true
	}
	return slices.ContainsFunc(p.sources, func(s source) bool {
		for at := syntax.IndexWord(s.Code, c.word(), 0); at >= 0; at = syntax.IndexWord(s.Code, c.word(), at+1) {
			if !renamed[changedLine{path: s.Path, line: s.Doc.LineAt(at) + 1}] {
				return true
			}
		}
		return false
	})
}

// playRename types the new name over the old one, and returns the lines that Tab then changes.
func (p *project) playRename(ctx context.Context, c renameCase, mode Mode) map[changedLine]bool {
	u := p.newUser(ctx, mode != None)
	defer u.leave()
	p.showOnly(c.File)
	listed := rename.References{URI: c.URI, Version: c.Version, Position: position.UTF16.Position(c.Doc, c.at)}
	if mode == Early {
		ask := func(method string) []langserver.Answer {
			return p.server.client().Ask(ctx, langserver.Question{Method: "textDocument/" + method, Params: object{
				"textDocument": object{"uri": c.URI}, "position": listed.Position, "context": object{"includeDeclaration": true},
			}})
		}
		listed.Definition, listed.References = ask("definition"), ask("references")
	}
	u.visit(c.File, c.at)
	u.edit(text.Edit{Start: c.at, End: c.typed().End}, false, false)
	u.editor.Semantic().Listed(listed)
	u.edit(text.Insert(c.at, c.updated), false, true)
	for range 2*len(c.lines) + spareTabs {
		if !u.tab() {
			break
		}
	}
	lines := map[changedLine]bool{}
	for _, file := range u.open {
		if s := p.sourceAt(langserver.PathOf(file.URI)); s != nil {
			c.noteChanges(lines, s.File, file.Doc)
		} else if file.Version > 0 {
			lines[changedLine{path: file.Path}] = true
		}
	}
	return lines
}

func (s *RenameScore) add(c renameCase, shared bool, changed map[changedLine]bool) {
	miss := RenameMiss{Place: c.place(), Name: c.word(), Wrong: without(changed, c.lines), Missed: without(c.lines, changed)}
	s.Renames, s.Lines, s.Changed, s.Right = s.Renames+1, s.Lines+len(c.lines), s.Changed+len(changed), s.Right+len(changed)-len(miss.Wrong)
	if shared {
		s.Shared++
	}
	if len(miss.Wrong)+len(miss.Missed) == 0 {
		s.Exact++
	} else {
		s.Misses = append(s.Misses, miss)
	}
}

// without describes the lines of one set that another lacks.
func without(lines, others map[changedLine]bool) (described []string) {
	for line := range maps.Keys(lines) {
		if !others[line] {
			described = append(described, fmt.Sprintf("%s:%d: %s", line.path, line.line, line.text))
		}
	}
	slices.Sort(described)
	return described
}
