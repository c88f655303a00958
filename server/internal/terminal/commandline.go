package terminal

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// isPrinter reports whether a word of a command line is one that asks for a file's text.
func isPrinter(word string) bool {
	return slices.Contains([]string{"cat", "bat", "head", "tail", "less", "more", "sed", "awk", "grep", "jq", "show"}, word)
}

// namedFiles returns the files that a command line may print, even if they have gone
// since. That leaves out the programs that it builds or runs, which git often ignores.
func namedFiles(command, cwd string) (paths []string) {
	between := func(set string) func(rune) bool { return func(r rune) bool { return strings.ContainsRune(set, r) } }
	words := strings.FieldsFunc(command, between(" \t\n'\"`=<>|&;()@:"))
	folders, prints := []string{cwd}, slices.ContainsFunc(words, isPrinter)
	for i, word := range words {
		switch before := words[max(i-1, 0)]; {
		case before == "cd", before == "pushd", before == "-C":
			folders = append(folders, absolute(folders[len(folders)-1], word))
		case before == "-o" && !prints:
			words[i] = ""
		case prints && len(filepath.Ext(word)) > 1 && filepath.IsLocal(word) && !strings.ContainsAny(word, "*?["):
			paths = append(paths, absolute(folders[len(folders)-1], word))
		}
	}
	// A quoted or escaped name may hold spaces.
	words = append(words, strings.FieldsFunc(command, between(`'"`))...)
	for word := range strings.FieldsSeq(strings.ReplaceAll(command, `\ `, "\x00")) {
		if strings.Contains(word, "\x00") {
			words = append(words, strings.ReplaceAll(word, "\x00", " "))
		}
	}
	for _, folder := range folders {
		for _, word := range words {
			matches, _ := filepath.Glob(absolute(escapeGlob(folder), word))
			for _, path := range files(folder, append(matches, word)...) {
				if info, err := os.Stat(path); err == nil && (info.Mode()&0o111 == 0 || !isRun(command, word)) {
					paths = append(paths, path)
				}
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
