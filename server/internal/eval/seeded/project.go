// Package seeded scores renames and fixes on a repository, by changes that are drawn at random and judged by its language server.
// The repository's files are only read.
package seeded

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rs/zerolog"

	"snek/server/internal/config"
	"snek/server/internal/editor"
	"snek/server/internal/index"
	"snek/server/internal/langserver"
	"snek/server/internal/model"
	"snek/server/internal/privacy"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

// defaultServers has a command for each family of languages.
var defaultServers = map[string]string{
	"go": "gopls", "python": "pyright-langserver --stdio", "javascript": "typescript-language-server --stdio",
}

// Options say what to measure.
type Options struct {
	// Root is the repository's absolute path, without links.
	Root    string
	Privacy config.Privacy
	// Language is an LSP identifier, and Server a command. By default they are those of most of the repository's code.
	Language, Server string
	Count            int
	Seed             uint64
	// Progress is told how many of the changes have been scored.
	Progress func(done, total int)
}

// A project is a repository with its language server running.
type project struct {
	Options
	shared editor.Shared
	server *server
	random *rand.Rand
	// sources holds the files of the language, sorted by path.
	sources []source
	// allOpen is set if the server is shown every one of them.
	allOpen bool
}

type source struct {
	text.File
	*syntax.Source
}

// A name is a word of code in one of the project's sources.
type name struct {
	*source
	at int
}

func (n name) word() string { return n.WordAt(n.at) }

func (n name) place() string { return fmt.Sprintf("%s:%d", n.Path, n.Doc.LineAt(n.at)+1) }

// open reads a repository and starts its server. The caller must call close.
func open(ctx context.Context, options Options, diagnostics string) (*project, error) {
	p := &project{Options: options, random: rand.New(rand.NewPCG(options.Seed, 0))} //nolint:gosec // The draw must repeat.
	p.shared = editor.Shared{Root: p.Root, Gate: privacy.NewGate(p.Root), Log: zerolog.Nop()}
	rules := p.shared.Gate.Rules(p.Privacy)
	p.shared.Index = index.New(index.Options{Root: p.Root, MaxBytes: config.Defaults().Daemon.IndexMiB << 20, Excludes: rules.Excludes})
	p.shared.Index.Build(ctx)
	family := syntax.ByID(p.Language).Family
	if p.Language == "" {
		family = p.mainFamily()
	}
	for path, content := range p.shared.Index.Snapshot().Files() {
		if language := syntax.ByPath(path); language.Family == family && family != "" {
			file := text.File{URI: langserver.URIOf(filepath.Join(p.Root, path)), Path: path, Language: language.ID, Doc: text.New(content)}
			p.sources = append(p.sources, source{file, language.Scan(content)})
		}
	}
	slices.SortFunc(p.sources, func(a, b source) int { return cmp.Compare(a.Path, b.Path) })
	command := strings.Fields(cmp.Or(p.Server, defaultServers[family]))
	switch {
	case len(p.sources) == 0:
		return nil, fmt.Errorf("%s has no %s files", p.Root, cmp.Or(p.Language, "source"))
	case len(command) == 0:
		return nil, errors.New("name a language server for " + family + " with --server")
	}
	var err error
	if p.server, err = startServer(ctx, p.Root, command, diagnostics); err != nil {
		return nil, err
	}
	p.shared.Pool = model.NewPool()
	p.awaitServer(ctx)
	return p, nil
}

// awaitServer returns once the server resolves a name of the longest source, or has had time to. Until it has
// listed the workspace, a server may answer at once that it knows nothing.
func (p *project) awaitServer(ctx context.Context) {
	const patience, tried = 20 * time.Second, 200
	s := slices.MaxFunc(p.sources, func(a, b source) int { return cmp.Compare(len(a.Text), len(b.Text)) })
	tokens := slices.DeleteFunc(syntax.Tokenize(s.Code, 0), func(t syntax.Token) bool { return !s.Source.Language.IsName(t.Text) })
	for deadline := time.Now().Add(patience); time.Now().Before(deadline) && p.server.failure(ctx) == nil; time.Sleep(100 * time.Millisecond) {
		for _, token := range tokens[:min(len(tokens), tried)] {
			if _, resolves := p.definition(ctx, s.File, token.At); resolves {
				return
			}
		}
	}
}

func (p *project) close() {
	p.server.stop()
	p.shared.Pool.Close()
}

// mainFamily returns the family of programming languages with the most bytes.
func (p *project) mainFamily() (main string) {
	bytes := map[string]int{}
	for path, content := range p.shared.Index.Snapshot().Files() {
		if language := syntax.ByPath(path); language.Family != "" && !language.Data {
			if bytes[language.Family] += len(content); bytes[language.Family] > bytes[main] {
				main = language.Family
			}
		}
	}
	return main
}

func (p *project) sourceAt(path string) *source {
	at := slices.IndexFunc(p.sources, func(s source) bool { return langserver.PathOf(s.URI) == path })
	if at < 0 {
		return nil
	}
	return &p.sources[at]
}

// names returns one mention of each name in each file, outside its imports, in random order.
func (p *project) names() (names []name) {
	for i := range p.sources {
		s, seen := &p.sources[i], map[string]bool{}
		for _, token := range shuffled(p.random, syntax.Tokenize(s.Code, 0)) {
			if !seen[token.Text] && s.Source.Language.IsName(token.Text) && s.KindAt(token.At) == syntax.Code && !s.InImport(token.At) {
				seen[token.Text], names = true, append(names, name{s, token.At})
			}
		}
	}
	return shuffled(p.random, names)
}

// A draw is one kind of change. Play tries it on a name, and reports whether it was scored.
type draw struct {
	names []name
	play  func(name) bool
}

// alternate scores two kinds of change in turn, and goes on with one when the other runs out. An interrupt ends it with the scores so far.
func (p *project) alternate(ctx context.Context, first, second draw) error {
	done := 0
	for done < p.Count && len(first.names)+len(second.names) > 0 && p.server.failure(ctx) == nil {
		played := len(first.names) > 0 && first.play(first.names[0])
		if first.names = first.names[min(1, len(first.names)):]; played {
			done++
			p.Progress(done, p.Count)
		}
		if played || len(first.names) == 0 {
			first, second = second, first
		}
	}
	if err := p.server.failure(ctx); err != nil && ctx.Err() == nil || done == 0 {
		return errors.Join(err, fmt.Errorf("%s could judge %d of %d changes", p.server.name, done, p.Count))
	}
	return nil
}

func shuffled[T any](random *rand.Rand, list []T) []T {
	random.Shuffle(len(list), func(i, j int) { list[i], list[j] = list[j], list[i] })
	return list
}

// showOnly has the server see one text, and every other file as it is on disk.
func (p *project) showOnly(file text.File) {
	p.server.closeAll()
	for i := 0; p.allOpen && i < len(p.sources); i++ {
		p.server.show(p.sources[i].File)
	}
	if file.Doc != p.sourceAt(langserver.PathOf(file.URI)).Doc || !p.server.readsDisk() {
		p.server.show(file)
	}
}

// definition returns where the name at an offset of a text is declared.
func (p *project) definition(ctx context.Context, file text.File, at int) (langserver.Location, bool) {
	p.showOnly(file)
	found, _ := p.server.client().Definitions(ctx, file.URI, file, at)
	if len(found) == 0 {
		return langserver.Location{}, false
	}
	return found[0], true
}

func share(part, whole int) float64 { return float64(part) / float64(max(whole, 1)) }
