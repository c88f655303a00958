package terminal

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/privacy"
	"snek/server/internal/terminal/refs"
)

const (
	// maxFiles bounds the question to the privacy gate. Further files count as excluded.
	maxFiles = 2000
	withheld = "[left out: from an excluded file]"
)

// An Excluder says of each file, by its absolute path, whether no model may get its text. It may be slow.
type Excluder func(ctx context.Context, paths []string) []bool

// Excluded passes only the files that the gate clears under each of the filters.
func Excluded(ctx context.Context, gate *privacy.Gate, filters []privacy.Filter, paths []string) []bool {
	excluded := make([]bool, len(paths))
	for _, filter := range filters {
		for i, verdict := range gate.CheckAll(ctx, paths, filter) {
			excluded[i] = excluded[i] || verdict.Excluded != ""
		}
	}
	return excluded
}

// A passage is one command's output, with the files that its lines may come from.
type passage struct {
	text  string
	lines []string
	refs  []refs.Ref
	spans []span
}

// A span is the lines from first up to end, which are a file's text or are about it.
type span struct {
	path       string
	first, end int
}

func newPassage(command, cwd, output, root string) *passage {
	p := &passage{text: output, lines: strings.Split(output, "\n")}
	p.refs = refs.Find(p.lines, cwd, root)
	for _, ref := range p.refs {
		p.add(p.startOfQuote(ref.Row), p.endOfQuote(ref.Row), ref.Path)
	}
	p.add(0, len(p.lines), namedFiles(command, cwd)...)
	for row, line := range p.lines {
		// This is how grep shows a match without its line number, and the lines around a match.
		if name, _, found := strings.Cut(line, ":"); found {
			p.addQuoted(row, files(cwd, name))
		}
		p.add(row, row+1, files(cwd, contextNames(line)...)...)
		if names, isHeader := strings.CutPrefix(line, "diff "); isHeader {
			p.add(row, p.next(row, "diff "), diffedFiles(names, cwd, root)...)
		} else if name, isHeader := strings.CutPrefix(line, "==> "); isHeader {
			p.add(row, p.next(row, "==> "), files(cwd, strings.TrimSuffix(name, " <=="))...)
		} else if echoed := echoedCommand(line); echoed != "" {
			p.add(row, len(p.lines), namedFiles(echoed, cwd)...)
		} else if row+1 < len(p.lines) && isNumbered(p.lines[row+1]) {
			// ripgrep puts a file's name above its matches.
			p.addQuoted(row, files(cwd, line))
		}
	}
	return p
}

func (p *passage) add(first, end int, paths ...string) {
	for _, path := range paths {
		p.spans = append(p.spans, span{path, first, end})
	}
}

func (p *passage) addQuoted(row int, paths []string) {
	if len(paths) > 0 {
		p.add(row, p.endOfQuote(row), paths...)
	}
}

// startOfQuote returns the first row of the source that pytest and Jest quote above the line that names its place.
func (p *passage) startOfQuote(row int) int {
	if refs.IsPytestFrame(p.lines[row]) && !strings.Contains(p.lines[row], ": in ") {
		for at := row - 1; at >= 0; at-- {
			if strings.HasPrefix(p.lines[at], "_ _ ") || strings.HasPrefix(p.lines[at], "_") && strings.HasSuffix(p.lines[at], "_") {
				return at + 1
			}
		}
	}
	first := row
	for at := row - 1; at >= 0 && strings.HasPrefix(strings.TrimSpace(p.lines[row]), "at "); at-- {
		if strings.HasPrefix(strings.TrimLeft(p.lines[at], " >0123456789"), "|") {
			first = at
		} else if p.lines[at] != "" {
			break
		}
	}
	return first
}

// next returns the first row after this one that has a prefix, or the number of rows.
func (p *passage) next(row int, prefix string) int {
	for row++; row < len(p.lines) && !strings.HasPrefix(p.lines[row], prefix); {
		row++
	}
	return row
}

// endOfQuote returns the row after the source that tools quote beneath a line.
func (p *passage) endOfQuote(row int) int {
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }
	depth := indent(p.lines[row])
	for row++; row < len(p.lines); row++ {
		line := p.lines[row]
		if at := indent(line); at < len(line) && at <= depth && !strings.ContainsAny(line[at:at+1], "0123456789|>") && line != "--" {
			break
		}
	}
	return row
}

func isNumbered(line string) bool { return line != "" && line[0] >= '0' && line[0] <= '9' }

// contextNames returns what the file may be called on a line of grep's that has the form NAME-TEXT.
func contextNames(line string) (names []string) {
	word, _, _ := strings.Cut(line, " ")
	for at := 1; at < min(len(word), 255); at++ {
		if word[at] == '-' && word[at-1] != '-' {
			names = append(names, word[:at])
		}
	}
	return names
}

// diffedFiles returns the files in a diff's header, which need not exist. git counts from the repository's root.
func diffedFiles(header, cwd, root string) (paths []string) {
	if names, isGit := strings.CutPrefix(header, "--git "); isGit {
		old, renamed, _ := strings.Cut(strings.ReplaceAll(names, `"`, ""), " b/")
		header = old + " " + renamed
		paths = []string{filepath.Join(root, strings.TrimPrefix(old, "a/")), filepath.Join(root, renamed)}
	}
	for _, name := range strings.Fields(header) {
		_, unprefixed, _ := strings.Cut(name, "/")
		paths = slices.Concat(paths, files(cwd, name), files(root, name, unprefixed))
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == root })
}

// echoedCommand returns a command that prints files, where an output shows one: from make, `set -x` or an inner shell.
func echoedCommand(line string) string {
	words := strings.Fields(line)
	for i, word := range words {
		if isPrinter(word) && (i == 0 || strings.ContainsAny(words[i-1][len(words[i-1])-1:], "$#%>+")) {
			return strings.Join(words[i:], " ")
		}
	}
	return ""
}

// judge asks once about all the files of some passages, and returns those that are excluded.
func judge(ctx context.Context, excluder Excluder, passages ...*passage) map[string]bool {
	excluded := map[string]bool{}
	for _, p := range passages {
		for _, s := range p.spans {
			excluded[s.path] = true
		}
	}
	if paths := slices.Sorted(maps.Keys(excluded)); len(paths) > 0 {
		for i, verdict := range excluder(ctx, paths[:min(len(paths), maxFiles)]) {
			excluded[paths[i]] = verdict
		}
	}
	return excluded
}

// redact returns the text that a model may get, and the same with one line for each of the passage's, empty if withheld.
func (p *passage) redact(excluded map[string]bool) (text string, lines []string) {
	// opened counts the excluded spans that begin at a row, less those that end there.
	lines = strings.Split(privacy.Mask(p.text), "\n")
	opened := make([]int, len(lines)+1)
	for _, s := range p.spans {
		if excluded[s.path] {
			opened[s.first]++
			opened[s.end]--
		}
	}
	var kept []string
	depth := 0
	for row := range lines {
		before := depth
		if depth += opened[row]; depth == 0 {
			kept = append(kept, lines[row])
		} else if lines[row] = ""; before == 0 {
			kept = append(kept, withheld)
		}
	}
	return strings.Join(kept, "\n"), lines
}

// files returns the absolute paths of those names that are regular files.
func files(cwd string, names ...string) (paths []string) {
	for _, name := range names {
		if path := absolute(cwd, name); refs.IsFile(path) {
			paths = append(paths, path)
		}
	}
	return paths
}

func absolute(cwd, name string) string {
	for _, home := range []string{"~/", "$HOME/"} {
		if rest, ok := strings.CutPrefix(name, home); ok {
			cwd, _ = os.UserHomeDir()
			name = rest
		}
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(cwd, name)
}
