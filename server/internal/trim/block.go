package trim

import (
	"slices"
	"strings"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	maxBlankRun = 2
	// maxPeriod is the longest group of lines whose repetition counts as a loop.
	maxPeriod = 6
)

// block fits a reply at the end of a line, where it may add more lines.
func (s Site) block(d draft) (insert string, enough bool) {
	if d.text == "" {
		return "", false
	}
	typed := lastLine(s.Before)
	// The first line is made whole, so that every rule sees lines as they would stand in the file.
	lines := strings.SplitN(strings.TrimSuffix(d.text, "\n"), "\n", s.MaxLines+2*maxPeriod)
	indenter := s.indenter()
	lines[0] = typed + indenter.first(typed, lines[0])
	for i := 1; i < len(lines); i++ {
		lines[i] = indenter.next(lines[i-1], lines[i])
	}

	keep, enough := s.blockEnd(lines, len(typed))
	if start, certain := loopStart(lines); start < keep && (certain || !d.whole) {
		keep, enough = start, certain
	}
	for keep > 0 && isBlank(lines[keep-1]) {
		keep--
	}
	if keep == 0 {
		return "", enough
	}
	return strings.Join(lines[:keep], "\n")[len(typed):], enough
}

// blockEnd returns how many lines belong at the cursor, and whether a rule ended them.
func (s Site) blockEnd(lines []string, typed int) (keep int, ended bool) {
	next := nextLine(s.After)
	base, blanks := -1, 0
	source, end := s.language().Scan(strings.Join(lines, "\n")), 0
	for i, line := range lines[:min(len(lines), s.MaxLines)] {
		start := max(end, typed)
		if end += len(line) + 1; isBlank(line) {
			if blanks++; blanks > maxBlankRun {
				return i, true
			}
			continue
		}
		blanks = 0
		if base < 0 {
			base = depth(line)
			if i == 0 && syntax.OpensBlock(line) {
				base = max(base, depth(next)) // the block has a body already, which the reply must not close
			}
		}
		untouched := i == 0 && len(line) == typed
		opened, _ := source.Unmatched(typed, start) // by the reply alone
		switch {
		case !untouched && len(opened) == 0 && depth(line) <= depth(next) && strings.TrimSpace(line) == strings.TrimSpace(next):
			return i, true
		case i > 0 && depth(line) < base && len(opened) == 0:
			if s.isMissingCloser(line, next) {
				return i + 1, true
			}
			return i, true
		}
	}
	return min(len(lines), s.MaxLines), len(lines) >= s.MaxLines
}

// nextLine returns the first line with text after the cursor's.
func nextLine(after string) string {
	for line := range strings.SplitSeq(after, "\n") {
		if !isBlank(line) {
			return line
		}
	}
	return ""
}

func depth(line string) int {
	indent := text.Indentation(line)
	return len(indent) + 3*strings.Count(indent, "\t")
}

// isMissingCloser reports whether line closes the cursor's block and the file does not do so already.
func (s Site) isMissingCloser(line, next string) bool {
	if !closesBlock(line) || s.unclosed(line) > 0 {
		return false
	}
	return depth(next) < depth(line) || depth(next) == depth(line) && !closesBlock(next)
}

func closesBlock(line string) bool {
	line = strings.TrimSpace(line)
	switch strings.TrimRight(line, ",;)") {
	case "end", "fi", "done", "esac":
		return true
	}
	return line != "" && syntax.IsCloser(line[0])
}

// loopStart returns the first line from which the reply repeats the lines just
// before. A repetition that the reply's end interrupts is not certain.
func loopStart(lines []string) (start int, certain bool) {
	start = len(lines)
	for i := 1; i < len(lines); i++ {
		for period := 1; period <= min(i, maxPeriod); period++ {
			group, again := lines[i-period:i], lines[i:min(i+period, len(lines))]
			if !slices.Equal(group[:len(again)], again) || !slices.ContainsFunc(group, hasWord) {
				continue
			}
			if len(again) == period {
				return i, true
			}
			start = min(start, i)
		}
	}
	return start, false
}

func hasWord(line string) bool { return countLetters(line) > 0 && !closesBlock(line) }
