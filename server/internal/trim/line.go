package trim

import (
	"strings"

	"snek/server/internal/text"
)

// withinLine fits a reply between the cursor and the rest of its line.
func (s Site) withinLine(d draft, rest string) (insert string, enough bool) {
	insert, _, multiline := strings.Cut(d.text, "\n")
	line := lastLine(s.Before)
	kept := s.beforeDoubledCloser(line, insert, rest)
	kept = s.beforeOverlap(line, kept, rest)
	// The rest of the line cannot stand in for the lines that close what the reply opened.
	if multiline && s.unclosed(line+kept+rest) > s.unclosed(line+rest) {
		return "", true
	}
	if isBlank(line) {
		kept = s.indenter().first(line, kept)
	}
	return kept, multiline
}

// beforeDoubledCloser cuts insert at a quote or bracket that the rest of the line already closes.
func (s Site) beforeDoubledCloser(line, insert, rest string) string {
	language := s.language()
	before, with := language.Balance(line), language.Scan(line+insert+rest)
	after := language.Scan(line+rest).Balance(len(line), len(line+rest))
	end := len(line + insert)
	if before.Closer != "" && after.Closer == "" && with.Balance(0, len(with.Text)).Closer != "" {
		for _, r := range with.Regions {
			if at := r.End - len(before.Closer); len(line) <= at && at < end && with.Text[at:r.End] == before.Closer {
				end = at
			}
		}
	}
	if after.Closer != "" {
		after = language.Balance(rest) // The string ends in the reply.
	}
	spare := max(len(before.Missing)-after.Stray, 0)
	if _, stray := with.Unmatched(len(line), end); after.Stray > 0 && len(stray) > spare {
		end = stray[spare]
	}
	return with.Text[len(line):end]
}

// flaws counts what a line leaves unmatched.
func (s Site) flaws(line string) int {
	b := s.language().Balance(line)
	return len(b.Missing) + b.Stray + min(len(b.Closer), 1)
}

// beforeOverlap cuts insert where it starts to retype the rest of the line.
func (s Site) beforeOverlap(line, insert, rest string) string {
	const minRetyped, minReworded = 4, 10
	rest = strings.TrimRight(rest, " \t")
	flaws := s.flaws(line + insert + rest)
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
		if tries--; s.flaws(line+insert[:at]+rest) <= flaws {
			return insert[:at]
		}
	}
	if strings.HasPrefix(rest, " ") {
		return strings.TrimRight(insert, " ")
	}
	return insert
}

func splitsWord(s string, at int) bool { return at > 0 && isWordByte(s[at-1]) && isWordByte(s[at]) }
