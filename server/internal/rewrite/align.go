package rewrite

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff/lcs"

	"snek/server/internal/text"
)

// anchorLines and anchorWeight are how much must match after a change to show that the model is copying again.
const (
	anchorLines  = 2
	anchorWeight = 8
)

// A hunk replaces the region's lines from start up to end.
type hunk struct {
	start, end int
	old, lines []string
}

func diff(old, reply []string) []hunk {
	var hunks []hunk
	for _, d := range lcs.DiffLines(old, reply) {
		hunks = append(hunks, hunk{d.Start, d.End, old[d.Start:d.End], reply[d.ReplStart:d.ReplEnd]})
	}
	return hunks
}

func (h hunk) shrinks() bool { return filled(h.lines) < filled(h.old) }

func (h hunk) isBlank() bool { return filled(h.old)+filled(h.lines) == 0 }

// filled counts the lines that are not blank.
func filled(lines []string) int {
	n := 0
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			n++
		}
	}
	return n
}

// certain returns the changes in the start of a reply that no continuation is likely to alter.
// None shortens the text: lines that seem to be skipped may yet come.
func certain(old, reply []string) []hunk {
	hunks := diff(old, reply)
	if at := slices.IndexFunc(hunks, hunk.shrinks); at >= 0 {
		old, hunks = old[:hunks[at].start], hunks[:at]
	}
	for len(hunks) > 0 {
		last := hunks[len(hunks)-1]
		if copied := old[last.end:]; filled(copied) >= anchorLines && text.NonBlankCount(strings.Join(copied, "")) >= anchorWeight {
			break
		}
		old, hunks = old[:last.start], hunks[:len(hunks)-1]
	}
	return withoutEdgeLoss(hunks, -1)
}

// complete returns the changes in a reply that the model ended itself.
func complete(old, reply []string) []hunk {
	hunks := diff(old, reply)
	switch {
	case stopsShort(old, reply, hunks):
		return certain(old, reply)
	case !resembles(strings.Join(old, ""), strings.Join(reply, "")) || slices.ContainsFunc(hunks, hunk.elides):
		return nil
	}
	return withoutEdgeLoss(hunks, len(old))
}

// stopsShort reports whether the reply can be read as ending before the region does.
func stopsShort(old, reply []string, hunks []hunk) bool {
	if len(hunks) == 0 {
		return false
	}
	last := hunks[len(hunks)-1]
	if filled(old[last.end:]) == 0 && (last.shrinks() || last.endsInHalfALine() || last.losesLastLine()) {
		return true
	}
	if !slices.ContainsFunc(hunks, hunk.shrinks) {
		return false
	}
	// A closing bracket matches the region's last one as well as its own.
	end, kept := len(old), copiedLines(old, reply)
	for end > 0 && copiedLines(old[:end-1], reply) == kept {
		end--
	}
	var unmatched []string
	if rest := diff(old[:end], reply); len(rest) > 0 && rest[len(rest)-1].end == end {
		unmatched = rest[len(rest)-1].lines
	}
	return filled(unmatched) < filled(old[end:])
}

func copiedLines(old, reply []string) int {
	n := filled(old)
	for _, h := range diff(old, reply) {
		n -= filled(h.old)
	}
	return n
}

func lastFilled(lines []string) string {
	all := strings.TrimSpace(strings.Join(lines, ""))
	return strings.TrimSpace(all[strings.LastIndexByte(all, '\n')+1:])
}

func (h hunk) endsInHalfALine() bool {
	last := lastFilled(h.lines)
	return !slices.ContainsFunc(h.old, func(line string) bool { return strings.TrimSpace(line) == last }) &&
		slices.ContainsFunc(h.old, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), last) })
}

// losesLastLine reports whether nothing in the new lines stands for the last old one.
func (h hunk) losesLastLine() bool {
	last := lastFilled(h.old)
	return last != "" && !slices.ContainsFunc(h.lines, func(line string) bool { return resembles(last, line) })
}

// ellipsis matches a line that stands for code which the model did not care to copy.
var ellipsis = regexp.MustCompile(`(?i)^\W*(\.\.\.|…)(\s|\W*$)|^\W+(rest of|existing code|unchanged)`)

func (h hunk) elides() bool { return h.shrinks() && slices.ContainsFunc(h.lines, ellipsis.MatchString) }

// withoutEdgeLoss drops changes at the region's edges that only show how the reply was framed.
func withoutEdgeLoss(hunks []hunk, end int) []hunk {
	return slices.DeleteFunc(hunks, func(h hunk) bool {
		return h.start == 0 && (h.isBlank() || h.shrinks()) || h.end == end && h.isBlank()
	})
}

// resembles tells a rewrite from an apology or other garbage: a third of the text survives.
func resembles(old, reply string) bool {
	words := func(s string) []string {
		return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	available := map[string]int{}
	for _, word := range words(reply) {
		available[word]++
	}
	kept, total := 0, 0
	for _, word := range words(old) {
		if total += len(word); available[word] > 0 {
			available[word]--
			kept += len(word)
		}
	}
	old, reply = strings.TrimSpace(old), strings.TrimSpace(reply)
	return 3*kept >= max(total, 1) || 2*(text.CommonPrefix(old, reply)+text.CommonSuffix(old, reply)) >= len(old)
}
