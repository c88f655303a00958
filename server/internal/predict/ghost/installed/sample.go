package installed

import (
	"bytes"
	"cmp"
	"hash/crc32"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// headBytes is how much is read of each file. The starts of many files teach more than a few whole ones.
	headBytes = 12 << 10
	// These bound the names that are looked at in the standard library, and in all dependencies together.
	maxStandardEntries   = 20_000
	maxDependencyEntries = 40_000
	// A file whose lines are longer than longLine on average is minified, or is data.
	longLine = 120
)

// unusualFolders hold code that is unlike what people write in a project.
var unusualFolders = []string{"testdata", "vendor", "__pycache__"}

// unusualStandardFolders are such folders in a standard library, and those of other packages that are installed inside one.
var unusualStandardFolders = []string{"runtime", "syscall", "test", "encodings", "lib2to3", "idlelib", "stdarch", "site-packages", "dist-packages"}

// A File is the start of a source file, without the licence or other comments that head it.
type File struct {
	Language *syntax.Language
	Text     string
	// From is where the part that is of use to other projects begins.
	From int
}

// Files yields the library's files, so that wherever the caller stops, it has an even sample: half from the
// standard library, and half from the dependencies in turn. It skips the absolute paths that excludes picks.
func (l Library) Files(excludes func(path string) bool) iter.Seq[File] {
	return func(yield func(File) bool) {
		var standard, dependencies [][]string
		for _, folder := range l.Standard {
			standard = append(standard, l.list(folder, maxStandardEntries, unusualStandardFolders))
		}
		for _, folder := range l.Dependencies {
			dependencies = append(dependencies, l.list(folder, maxDependencyEntries/len(l.Dependencies), []string{"node_modules"}))
		}
		for _, path := range inTurn([][]string{inTurn(standard), inTurn(dependencies)}) {
			if excludes(path) {
				continue
			}
			if file, ok := read(path); ok && !yield(file) {
				return
			}
		}
	}
}

func inTurn(lists [][]string) (merged []string) {
	for i, more := 0, true; more; i++ {
		more = false
		for _, list := range lists {
			if i < len(list) {
				merged, more = append(merged, list[i]), true
			}
		}
	}
	return merged
}

// list returns a folder's source files in a shuffled order that is the same wherever the folder is.
func (l Library) list(folder string, maxEntries int, skipped []string) (paths []string) {
	order := map[string]uint32{}
	// Walking through the folder's own file system follows it if it is a link, and no link inside it.
	_ = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch maxEntries--; {
		case maxEntries < 0:
			return fs.SkipAll
		case err != nil || name == ".": // An unreadable folder has no files.
		case entry.IsDir() && (entry.Name()[0] == '.' || slices.Contains(unusualFolders, entry.Name()) || slices.Contains(skipped, entry.Name())):
			return fs.SkipDir
		case entry.Type().IsRegular() && filepath.Ext(name) != "" && languageOf(name).Family == l.Family:
			path := filepath.Join(folder, name)
			paths, order[path] = append(paths, path), crc32.ChecksumIEEE([]byte(name))
		}
		return nil
	})
	slices.SortFunc(paths, func(a, b string) int { return cmp.Compare(order[a], order[b]) })
	return paths
}

var packageClause = regexp.MustCompile(`^(?://.*\n|\n)*package (\w+)`)

// OwnHeaderLength returns the length of a file's start that could not be written in another project: up to the
// end of the name of a library's package. The name of a program's package is the same everywhere.
func OwnHeaderLength(content string) int {
	if at := packageClause.FindStringSubmatchIndex(content); at != nil && content[at[2]:at[3]] != "main" {
		return at[1]
	}
	return 0
}

func read(path string) (File, bool) {
	// The file may have become a link or a pipe since it was listed.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return File{}, false
	}
	defer func() { _ = f.Close() }()
	raw, isPage := make([]byte, headBytes), strings.HasSuffix(path, pageSuffix)
	if isPage {
		raw = make([]byte, headBytes*pageGrowth)
	}
	size, _ := io.ReadFull(f, raw) // a short file is no error, and an unreadable one has no text
	s, ok := text.Decode(raw[:bytes.LastIndexByte(raw[:size], '\n')+1])
	if isPage {
		s = sourceIn(s)
	}
	if !ok || len(s) >= longLine*strings.Count(s, "\n") {
		return File{}, false
	}
	language := languageOf(path)
	start := syntax.SkipSpace(language.Scan(s).Code, 0)
	if header := s[:start]; start == len(s) || strings.Contains(header, "DO NOT EDIT") || strings.Contains(header, "@generated") {
		return File{}, false
	}
	return File{Language: language, Text: s[start:], From: OwnHeaderLength(s[start:])}, true
}
