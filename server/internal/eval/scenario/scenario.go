// Package scenario scores next-edit providers on small editing scenarios in
// cursortab.nvim's format: live, or from recorded replies through snek's own decoders.
package scenario

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

// maxFile bounds a scenario and a recording.
const maxFile = 8 << 20

// A Scenario is a buffer, what led to it, and what should follow.
type Scenario struct {
	// Name is the file's, without .txtar, and Path that of the edited file.
	Name, Path string
	// Buffer and Expected end in a newline. Without Expected, showing nothing is right.
	Buffer, Expected string
	History          []Past
	// Cursors are offsets in Buffer, the main one first. GhostCursor is the one for ghost text.
	Cursors     []int
	GhostCursor int
	// Manual is set when the user asks for the suggestion.
	Manual bool
	// untouched marks a test of when to ask, in which no provider has a part.
	untouched bool
}

// A Past edit replaced whole lines.
type Past struct{ Path, Old, New string }

// Load reads every NAME.txtar in a folder, in the order of their names.
func Load(dir string) ([]Scenario, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	var all []Scenario
	for _, entry := range entries {
		name, ok := strings.CutSuffix(entry.Name(), ".txtar")
		if !ok {
			continue
		}
		content, err := readText(filepath.Join(dir, entry.Name()))
		if err != nil {
			return nil, err
		}
		s, err := parse(content)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", filepath.Join(dir, entry.Name()), err)
		}
		if s.Name = name; !s.untouched {
			all = append(all, s)
		}
	}
	if len(all) == 0 {
		return nil, fmt.Errorf("%s holds no scenario: each is a NAME.txtar file", dir)
	}
	return all, nil
}

func readText(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", cmp.Or(err, fmt.Errorf("%s is not a regular file", path))
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	raw, err := io.ReadAll(io.LimitReader(file, maxFile+1))
	if err != nil || len(raw) > maxFile {
		return "", cmp.Or(err, fmt.Errorf("%s is over the limit of %d MiB", path, maxFile>>20))
	}
	content, ok := text.Decode(raw)
	if !ok {
		return "", fmt.Errorf("%s is not text", path)
	}
	return content, nil
}

var sectionLine = regexp.MustCompile(`^-- (\S.*) --\n`)

func parse(content string) (Scenario, error) {
	if !strings.HasSuffix(content, "\n") {
		content += "\n"
	}
	bodies, current := map[string]*strings.Builder{"": {}}, ""
	for line := range strings.Lines(content) {
		if match := sectionLine.FindStringSubmatch(line); match != nil {
			current = strings.ToLower(match[1])
			bodies[current] = &strings.Builder{}
		} else {
			bodies[current].WriteString(line)
		}
	}
	section := func(name string) string { return cmp.Or(bodies[name], &strings.Builder{}).String() }
	header := map[string]string{}
	for line := range strings.Lines(section("")) {
		key, value, _ := strings.Cut(line, ":")
		key = strings.ToLower(strings.TrimSpace(key))
		header[key] = cmp.Or(header[key], strings.TrimSpace(value))
	}
	if bodies["buffer.txt"] == nil {
		return Scenario{}, errors.New(`there is no "-- buffer.txt --" section`)
	}
	s := Scenario{
		Path: cmp.Or(header["file"], "buffer.txt"), Buffer: cmp.Or(section("buffer.txt"), "\n"), Expected: section("expected"),
		History: parseHistory(section("history")), Manual: asksManually(section("steps")),
	}
	s.untouched = strings.EqualFold(header["modified"], "false") && !s.Manual
	return s, s.placeCursors(header)
}

func asksManually(steps string) bool {
	for line := range strings.Lines(steps) {
		if rest, ok := strings.CutPrefix(line, "request-completion"); ok {
			return strings.TrimSpace(rest) == "manual"
		}
	}
	return false
}

func parseHistory(section string) []Past {
	var all []Past
	for _, entry := range strings.Split("\n"+section, "\n<|file|>")[1:] {
		path, rest, _ := strings.Cut(strings.TrimSuffix(entry, "\n")+"\n", "\n")
		old, updated, _ := strings.Cut(strings.TrimPrefix(rest, "<|old|>\n"), "<|new|>\n")
		all = append(all, Past{strings.TrimSpace(path), old, updated})
	}
	return all
}

func (s *Scenario) placeCursors(header map[string]string) error {
	places := []string{
		cmp.Or(header["fim-row"], header["row"]) + ":" + cmp.Or(header["fim-col"], header["col"]),
		header["row"] + ":" + header["col"],
	}
	if extra := header["cursor-positions"]; extra != "" {
		places = append(places, strings.Split(extra, ",")...)
	}
	doc := text.New(s.Buffer)
	var offsets []int
	for _, place := range places {
		rowText, columnText, _ := strings.Cut(strings.TrimSpace(place), ":")
		row, rowErr := strconv.Atoi(rowText)
		column, columnErr := strconv.Atoi(columnText)
		if rowErr != nil || columnErr != nil || row < 1 || row >= doc.Lines() || column < 0 {
			return fmt.Errorf("the cursor %.20q needs a row from 1 to %d and a col from 0", place, doc.Lines()-1)
		}
		offsets = append(offsets, doc.LineStart(row-1)+len(prompt.Head(doc.Line(row-1), column)))
	}
	s.GhostCursor, s.Cursors = offsets[0], offsets[1:]
	return nil
}
