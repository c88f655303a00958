// Package refs finds the places in files that compilers, interpreters and test runners print.
package refs

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A Ref is a place in a file that exists.
type Ref struct {
	// Path is absolute.
	Path string
	// Line and Column count from 1. Column is 0 when none was given.
	Line, Column int
	// Row is the index of the line of output that names the place.
	Row int
	// end is where the place ends in that line.
	end int
	// aside is set for a warning or a note.
	aside bool
}

// Each pattern gives a name, a line and perhaps a column. They are compiled on first use, to keep start-up quick.
var patterns = sync.OnceValue(func() []*regexp.Regexp {
	return []*regexp.Regexp{
		// Python.
		regexp.MustCompile(`File "([^"]+)", line (\d{1,9})()`),
		// Go, Rust, C, pytest, Node and tsc --pretty.
		regexp.MustCompile(`([^\s:"'=]+):(\d{1,9})(?::(\d{1,9}))?`),
		// tsc.
		regexp.MustCompile(`([^\s:"'=]+)\((\d{1,9}),(\d{1,9})\)`),
	}
})

// maxSpaces is the most that a file's name may hold, unless it is quoted.
const maxSpaces = 4

// Find returns the places that a command's output names, the likeliest cause first: errors before
// warnings, and a Python traceback from its innermost call. Cwd is the command's, inside root.
func Find(lines []string, cwd, root string) []Ref {
	var found []Ref
	folders := newFolders(lines, cwd, root)
	// traceback is the index in found of the current traceback's first frame.
	traceback, inWarning, inPytestReport := 0, false, false
	for row, line := range lines {
		folders.follow(line)
		if strings.HasPrefix(line, "Traceback") || strings.HasPrefix(line, "__") {
			traceback, inPytestReport = len(found), line[0] == '_'
		}
		// Rust names the place on the line after the message.
		if !strings.HasPrefix(strings.TrimSpace(line), "--> ") {
			inWarning = isAside(line)
		}
		for kind, pattern := range patterns() {
			for _, at := range pattern.FindAllStringSubmatchIndex(line, -1) {
				ref := Ref{Row: row, end: at[1], aside: inWarning}
				ref.Line, _ = strconv.Atoi(line[at[4]:at[5]])
				if at[6] >= 0 {
					ref.Column, _ = strconv.Atoi(line[at[6]:at[7]])
				}
				if ref.Path = folders.resolve(names(line[:at[3]], at[2]), row); ref.Path == "" || ref.Line == 0 {
					continue
				}
				if kind == 0 || inPytestReport && IsPytestFrame(line) {
					found = slices.Insert(found, traceback, ref)
				} else {
					found = append(found, ref)
					traceback = len(found)
				}
			}
		}
	}
	rank := map[bool]int{true: 1}
	slices.SortStableFunc(found, func(a, b Ref) int { return cmp.Compare(rank[a.aside], rank[b.aside]) })
	return found
}

// IsPytestFrame reports whether a line names one call of a pytest report: "a.py:3:", "a.py:3: in f" or "a.py:3: KeyError".
func IsPytestFrame(line string) bool {
	place, rest, _ := strings.Cut(line+" ", ": ")
	return strings.Contains(place, ".py:") && !strings.Contains(strings.TrimSpace(strings.TrimPrefix(rest, "in ")), " ")
}

func isAside(line string) bool {
	line = strings.ToLower(line)
	return slices.ContainsFunc([]string{"warning:", "warning[", "note:", "help:", "included from"}, func(word string) bool {
		return strings.Contains(line, word) && !strings.Contains(line, "error")
	})
}

// names returns what the file's name might be, the longest first. It ends text, and its last word begins at start.
func names(text string, start int) (names []string) {
	for range maxSpaces + 1 {
		name := text[start:]
		// A bracket may be the sentence's or, as in app/(shop)/page.tsx, the name's.
		if open := strings.IndexAny(name, "([<`"); open >= 0 {
			names = append(names, name[open+1:])
		}
		if strings.HasSuffix(text[:start], "file:") {
			name, _ = url.PathUnescape(name)
		}
		names = append(names, name)
		if !strings.HasSuffix(text[:start], " ") {
			break
		}
		start = strings.LastIndexByte(text[:start-1], ' ') + 1
	}
	slices.Reverse(names)
	return names
}
