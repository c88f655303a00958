package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"snek/server/internal/nvimui"
	"snek/server/internal/text"
)

// A gap is a paragraph that was taken out of a file, to be typed again.
type gap struct {
	file, text string
	// line is the empty line where it stood, from 1. below is the next line that has text.
	line  int
	below string
}

// cutGaps returns the plugin's own Lua, which no model has seen, with a commented paragraph taken out of count files.
func cutGaps(count int) (files map[string]string, gaps []gap, err error) {
	const leastBefore, shortest, longest = 1500, 150, 400
	paths, _ := filepath.Glob("lua/snek/*.lua")
	files = map[string]string{}
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			return nil, nil, err
		}
		paragraphs, name := strings.Split(string(content), "\n\n"), filepath.Base(path)
		for i, paragraph := range paragraphs[:len(paragraphs)-1] {
			before := strings.Join(paragraphs[:i], "\n\n")
			if len(gaps) < count && len(before) >= leastBefore && len(paragraph) >= shortest && len(paragraph) <= longest &&
				strings.HasPrefix(paragraph, "--- ") && !strings.ContainsFunc(paragraph, func(r rune) bool { return r > '~' }) {
				below, _, _ := strings.Cut(paragraphs[i+1], "\n")
				gaps, paragraphs[i] = append(gaps, gap{name, paragraph, strings.Count(before, "\n") + 3, below}), ""
				break
			}
		}
		files[name] = strings.Join(paragraphs, "\n\n")
	}
	if len(gaps) == 0 {
		return nil, nil, errors.New("lua/snek has no paragraph to type")
	}
	return files, gaps, nil
}

// ghostIn returns what a frame shows after the cursor that the buffer does not hold, whichever plugin drew it.
func (g gap) ghostIn(f *nvimui.Frame) string {
	line := f.Line(f.CursorRow)
	lines := []string{line[min(f.CursorCol, len(line)):]}
	for row := f.CursorRow + 1; row+1 < len(f.Rows) && f.Line(row+1) != g.below; row++ {
		lines = append(lines, f.Line(row))
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " \n")
}

// A retyper types gaps at a steady pace. It takes a suggestion with Tab, or else its first word with Shift-Tab, whenever that is right.
type retyper struct {
	*typist
	// word matches what the plugin's Shift-Tab takes.
	word *regexp.Regexp
	// server is set for a typist who waits, after each key, until the server is at rest.
	server *watchedServer

	// keys counts all keys, and costly those that are not white space. wanted counts the characters that are not.
	keys, costly, wanted int
	// shown counts new suggestions that were on screen at the next key, and useful those from which something was taken.
	shown, useful int
	// In milliseconds: from a key to its echo, to any suggestion, and to a new one; from opening a gap to the server's rest.
	echoes, paints, newPaints, firstAnswers []float64
}

var nextKey = regexp.MustCompile(`^(?:\n *|.)`)

func (r *retyper) saved() float64 { return 100 - 100*float64(r.costly)/float64(r.wanted) }

func (r *retyper) retype(g gap) error {
	r.press("<Esc>", keyGap)
	r.press(fmt.Sprintf(":silent hide edit +%d %s<CR>", g.line, g.file), keyGap)
	opened := r.press("i", reading)
	if time.Sleep(keyGap); r.server != nil {
		r.firstAnswers = append(r.firstAnswers, r.server.timeAnswer(opened))
	}
	r.wanted += text.NonBlankCount(g.text)
	// remainder is what the last key left of the suggestion, and used is set once something was taken from it.
	remainder, used := "", false
	for budget := 2 * len(g.text); budget > 0 && r.err == nil; budget-- {
		var typed string
		const written = `local row, col = unpack(vim.api.nvim_win_get_cursor(0))
			return table.concat(vim.api.nvim_buf_get_text(0, math.min(..., row) - 1, 0, row - 1, col, {}), "\n")`
		if err := r.Lua(written, &typed, g.line); err != nil || typed == g.text {
			return err
		}
		wanted, onTrack := strings.CutPrefix(g.text, typed)
		ghost := g.ghostIn(r.Screen())
		if ghost != "" && !continues(ghost, remainder) {
			r.shown, used = r.shown+1, false
		}
		takes := func(part string) bool { return text.NonBlankCount(part) > 1 && strings.HasPrefix(wanted, part) }
		part := nextKey.FindString(wanted)
		key := strings.NewReplacer("\n", "<CR>", "<", "<lt>").Replace(part)
		switch word := r.word.FindString(ghost); {
		case !onTrack: // An accept took more than it seemed to offer.
			key, part = "<BS>", "\b"
		case takes(ghost):
			key, part = "<Tab>", ghost
		case takes(word):
			key, part = "<S-Tab>", word
		}
		if strings.HasSuffix(key, "Tab>") && !used {
			r.useful, used = r.useful+1, true
		}
		if remainder = ""; strings.HasPrefix(ghost, part) {
			remainder = ghost[len(part):]
		}
		r.keys, r.costly = r.keys+1, r.costly+min(text.NonBlankCount(part), 1)
		r.observe(g, key, remainder)
	}
	return errors.Join(r.err, fmt.Errorf("the paragraph of %s could not be typed:\n%s", g.file, r.Screen()))
}

func continues(ghost, remainder string) bool {
	return strings.TrimSpace(remainder) != "" && (strings.HasPrefix(ghost, remainder) || strings.HasPrefix(remainder, ghost))
}

// observe presses a key, and times what is painted until the next one is due.
func (r *retyper) observe(g gap, key, remainder string) {
	sent := r.press(key, 0)
	if time.Sleep(time.Until(sent.Add(keyGap))); r.server != nil {
		r.server.awaitRest()
	}
	last := r.Screen()
	frames := slices.DeleteFunc(slices.Clone(r.Frames(sent)), func(f *nvimui.Frame) bool {
		return f.CursorRow != last.CursorRow || f.CursorCol != last.CursorCol
	})
	if len(key) == 1 && len(frames) > 0 {
		r.echoes = append(r.echoes, milliseconds(frames[0].At.Sub(sent)))
	}
	if at := slices.IndexFunc(frames, func(f *nvimui.Frame) bool { return g.ghostIn(f) != "" }); at >= 0 && g.ghostIn(last) != "" {
		wait := milliseconds(frames[at].At.Sub(sent))
		if r.paints = append(r.paints, wait); !continues(g.ghostIn(frames[at]), remainder) {
			r.newPaints = append(r.newPaints, wait)
		}
	}
}
