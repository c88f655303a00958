package terminal

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/privacy"
	"snek/server/internal/terminal/refs"
)

const (
	maxTargets = 20
	// maxFiles bounds the questions to the privacy gate, which may run git. Further files count as excluded.
	maxFiles = 200
	withheld = "[left out: from an excluded file]"
)

// examine finds a failed command's targets, and takes out of its text what must not reach a model.
func (f *failures) examine(ctx context.Context, failed run) Failure {
	verdicts := map[string]bool{}
	excluded := func(path string) bool {
		verdict, known := verdicts[path]
		if !known {
			verdict = len(verdicts) >= maxFiles || f.options.Excluded(ctx, path)
			verdicts[path] = verdict
		}
		return verdict
	}
	failure := Failure{Command: privacy.Mask(failed.command), ExitCode: failed.exitCode}
	lines := strings.Split(failed.output, "\n")
	secret := map[int]bool{}
	for _, ref := range refs.Find(lines, failed.cwd, f.options.Root) {
		if excluded(ref.Path) {
			secret[ref.Row] = true
			continue
		}
		path, inside := within(f.options.Root, ref.Path)
		isKnown := slices.ContainsFunc(failure.Targets, func(t Target) bool { return t.Path == path && t.Line == ref.Line })
		if inside && !isKnown && len(failure.Targets) < maxTargets {
			failure.Targets = append(failure.Targets, Target{path, ref.Line, ref.Column})
		}
	}
	for row, line := range lines {
		// This is how grep shows a match without its line number.
		if name, _, found := strings.Cut(line, ":"); found && slices.ContainsFunc(files(failed.cwd, name), excluded) {
			secret[row] = true
		}
	}
	if slices.ContainsFunc(namedFiles(failed), excluded) {
		failure.Output = withheld
	} else {
		failure.Output = privacy.Mask(strings.Join(withhold(lines, secret), "\n"))
	}
	return failure
}

// withhold drops the secret lines, and the quoted source that tools print beneath such a line.
func withhold(lines []string, secret map[int]bool) (kept []string) {
	// depth is the indentation of the secret line above, or -1.
	depth := -1
	for row, line := range lines {
		content := strings.TrimLeft(line, " ")
		indent := len(line) - len(content)
		isQuote := content == "" || indent > depth || strings.ContainsAny(content[:1], "0123456789|>")
		switch {
		case depth >= 0 && isQuote:
		case depth >= 0 && secret[row]:
			depth = indent
		case secret[row]:
			kept, depth = append(kept, withheld), indent
		default:
			kept, depth = append(kept, line), -1
		}
	}
	return kept
}

// namedFiles returns the files in a command line, apart from programs, which git often ignores.
func namedFiles(failed run) (paths []string) {
	between := func(set string) func(rune) bool { return func(r rune) bool { return strings.ContainsRune(set, r) } }
	words := strings.FieldsFunc(failed.command, between(" \t\n'\"`=<>|&;()@"))
	// A quoted name may hold spaces.
	words = append(words, strings.FieldsFunc(failed.command, between(`'"`))...)
	for _, word := range words {
		matches, _ := filepath.Glob(absolute(escapeGlob(failed.cwd), word))
		for _, path := range files(failed.cwd, append(matches, word)...) {
			if info, err := os.Stat(path); err == nil && (info.Mode()&0o111 == 0 || !isRun(failed.command, word)) {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// isRun reports whether a word is the first of the command line, or of a part of it, after any assignments.
func isRun(command, word string) bool {
	for part := range strings.FieldsFuncSeq(command, func(r rune) bool { return strings.ContainsRune("\n|&;(", r) }) {
		words := slices.DeleteFunc(strings.Fields(part), func(w string) bool { return strings.Contains(w, "=") })
		if len(words) > 0 && words[0] == word {
			return true
		}
	}
	return false
}

var escapeGlob = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `?`, `\?`, `[`, `\[`).Replace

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
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		cwd, _ = os.UserHomeDir()
		name = rest
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(cwd, name)
}
