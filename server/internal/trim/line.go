package trim

import (
	"strings"

	"snek/server/internal/text"
)

// withinLine fits a reply between the cursor and the rest of its line.
func (s Site) withinLine(d draft, rest string) (insert string, enough bool) {
	insert, _, multiline := strings.Cut(d.text, "\n")
	line := lastLine(s.Before)
	kept := beforeDoubledCloser(line, insert, rest)
	kept = beforeOverlap(line, kept, rest)
	// The rest of the line cannot stand in for the lines that close what the reply opened.
	if multiline && scan(line+kept+rest).open > scan(line+rest).open {
		return "", true
	}
	if isBlank(line) {
		kept = s.indenter().first(line, kept)
	}
	return kept, multiline
}

// beforeDoubledCloser cuts insert at a quote or bracket that the rest of the line already closes.
func beforeDoubledCloser(line, insert, rest string) string {
	before := scan(line)
	closesQuote := before.quote != 0 && scan(line+rest).quote == 0 && scan(line+insert+rest).quote != 0
	after := nesting{quote: before.quote}
	if after.feed(rest); after.quote != 0 {
		after = scan(rest) // the string ends in the reply
	}
	spare := max(before.open-after.stray, 0)

	state := nesting{quote: before.quote, escaped: before.escaped}
	for at := range len(insert) {
		state.step(insert, at)
		if closesQuote && state.quote == 0 || after.stray > 0 && state.stray > spare {
			return insert[:at]
		}
	}
	return insert
}

// beforeOverlap cuts insert where it starts to retype the rest of the line.
func beforeOverlap(line, insert, rest string) string {
	const minRetyped, minReworded = 4, 10
	rest = strings.TrimRight(rest, " \t")
	flaws := scan(line + insert + rest).flaws()
	// Each candidate costs a scan, so a line that repeats one character gets only a few.
	for at, tries := 0, 8; at < len(insert) && tries > 0; at++ {
		overlap := strings.TrimRight(insert[at:], " \t")
		retypesAll := overlap == rest || len(rest) >= minRetyped && strings.HasPrefix(overlap, rest)
		retypesStart := overlap != "" && overlap == insert[at:] && len(overlap) < len(rest) &&
			strings.HasPrefix(rest, overlap) && !splitsWord(rest, len(overlap))
		shared := rest[:text.CommonPrefix(overlap, rest)]
		rewords := len(shared) >= minReworded && strings.Contains(strings.TrimSpace(shared), " ")
		if !retypesAll && !retypesStart && !rewords || splitsWord(insert, at) && (!retypesAll || len(rest) < minRetyped) {
			continue
		}
		if tries--; scan(line+insert[:at]+rest).flaws() <= flaws {
			return insert[:at]
		}
	}
	if strings.HasPrefix(rest, " ") {
		return strings.TrimRight(insert, " ")
	}
	return insert
}

func splitsWord(s string, at int) bool { return at > 0 && isWordByte(s[at-1]) && isWordByte(s[at]) }
