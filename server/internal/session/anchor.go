package session

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// maxProbes bounds the search for code in a file whose lines repeat.
const maxProbes = 1000

// A span is a range of lines, from 0, with an exclusive end.
type span struct{ start, end int }

func (s span) of(lines []string) []string { return lines[s.start:s.end] }

func splitLines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(s, "\n"), "\n")
}

// locate returns where code, which was once at stored, is in lines: its nearest copy, or else
// what most resembles it. When it is gone the file wins, and the result may be past its end.
func locate(lines, code []string, stored span) span {
	if stored.end <= len(lines) && slices.Equal(stored.of(lines), code) {
		return stored
	}
	if found := copies(lines, code); len(found) > 0 {
		slices.Reverse(found) // Of two that are as near, the lower: files mostly grow.
		return slices.MinFunc(found, func(a, b span) int { return distance(a.start, stored.start) - distance(b.start, stored.start) })
	}
	if similar, ok := resemble(lines, code); ok {
		return similar
	}
	return stored
}

func distance(a, b int) int { return max(a-b, b-a) }

// copies returns the places where lines hold exactly code. Blank code has none.
func copies(lines, code []string) (found []span) {
	probe := 0
	for i, line := range code {
		if len(line) > len(code[probe]) {
			probe = i
		}
	}
	if len(code) == 0 || strings.TrimSpace(code[probe]) == "" {
		return nil
	}
	for start, probes := 0, 0; start+len(code) <= len(lines) && probes < maxProbes; start++ {
		if lines[start+probe] != code[probe] {
			continue
		}
		probes++
		if at := (span{start, start + len(code)}); slices.Equal(at.of(lines), code) {
			found = append(found, at)
		}
	}
	return found
}

// resemble finds edited code by its lines that occur only once, indentation aside.
// At least half of them must still be there, close together and in order.
func resemble(lines, code []string) (span, bool) {
	inFile, inCode := uniqueLines(lines), uniqueLines(code)
	type match struct{ code, file int }
	var (
		matches []match
		shifts  []int
		lost    int
	)
	for i, line := range code {
		line = strings.TrimSpace(line)
		switch at, present := inFile[line]; {
		case line == "" || inCode[line] < 0 || at < 0:
		case present:
			matches, shifts = append(matches, match{i, at}), append(shifts, at-i)
		default:
			lost++
		}
	}
	if len(matches) == 0 {
		return span{}, false
	}
	slices.Sort(shifts)
	const slack = 10 // lines that even a short range may have gained
	matches = slices.DeleteFunc(matches, func(m match) bool { return distance(m.file-m.code, shifts[len(shifts)/2]) > len(code)+slack })
	first, last := matches[0], matches[len(matches)-1]
	found := span{max(first.file-first.code, 0), min(last.file+len(code)-last.code, len(lines))}
	return found, 2*len(matches) >= len(shifts)+lost && first.file <= last.file
}

// uniqueLines maps each trimmed line to its index, or to -1 if it repeats.
func uniqueLines(lines []string) map[string]int {
	index := make(map[string]int, len(lines))
	for i, line := range lines {
		line = strings.TrimSpace(line)
		if _, seen := index[line]; seen {
			i = -1
		}
		index[line] = i
	}
	return index
}

// follow returns where a span of before is in after. Origin is its code as it was pinned,
// which it returns to when that comes back. The result is false when its lines were deleted.
func follow(before, after []string, was span, origin []string) (span, bool) {
	if found := copies(after, origin); len(found) == 1 && len(copies(before, origin)) == 0 {
		return found[0], true
	}
	if found := copies(after, was.of(before)); len(found) == 1 && len(copies(before, was.of(before))) == 1 {
		return found[0], true
	}
	moved := survivors(before, after)
	first, last := was.start, was.end-1
	for first < was.end && moved[first] < 0 {
		first++
	}
	for last >= was.start && moved[last] < 0 {
		last--
	}
	// The span stays between the nearest lines around it that are unchanged.
	above, room := -1, span{0, len(after)}
	for i, to := range moved {
		if to >= 0 && i < was.start {
			above, room.start = i, to+1
		} else if to >= 0 && i >= was.end {
			room.end = min(room.end, to)
		}
	}
	if first <= last {
		return span{max(moved[first]-(first-was.start), room.start), min(moved[last]+was.end-last, room.end)}, true
	}
	if _, distinct := resemble(before, was.of(before)); distinct {
		if similar, ok := resemble(after, was.of(before)); ok {
			return similar, true
		}
	}
	start := room.start + was.start - (above + 1)
	return span{start, min(start+was.end-was.start, room.end)}, start < room.end
}

// survivors returns the index in after of each line of before, or -1 for one that changed.
func survivors(before, after []string) []int {
	moved, shift := make([]int, 0, len(before)), 0
	keepUntil := func(end int) {
		for len(moved) < end {
			moved = append(moved, len(moved)+shift)
		}
	}
	for _, diff := range lcs.DiffLines(before, after) {
		keepUntil(diff.Start)
		for len(moved) < diff.End {
			moved = append(moved, -1)
		}
		shift = diff.ReplEnd - diff.End
	}
	keepUntil(len(before))
	return moved
}
