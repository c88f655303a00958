package zeta2

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

const (
	minBlock = 6
	maxBlock = 16
	maxNudge = 4
)

// Markers is Zeta 2.1's format: the region is cut into blocks, and the model rewrites only some of them.
var Markers = rewrite.Format{Shape: shape, Render: renderBlocks, Stops: []string{endOfText}, Decode: decodeBlocks}

var marker = regexp.MustCompile(`<\|marker_(\d{1,3})\|>`)

// boundaries returns the offsets of the markers in a region's text.
func boundaries(region string) []int {
	lines := text.SplitLines(region)
	offsets, last := []int{0}, 0
	for at := 1; at < len(lines); at++ {
		afterBlank := strings.TrimSpace(lines[at-1]) == "" && at-last >= minBlock && len(lines)-at >= minBlock
		if !afterBlank && at-last < maxBlock {
			continue
		}
		for ahead := at; ahead <= at+maxNudge && ahead < len(lines); ahead++ {
			if startsWell(lines[ahead]) {
				at = ahead
				break
			}
		}
		offsets, last = append(offsets, len(strings.Join(lines[:at], ""))), at
	}
	return append(offsets, len(region))
}

// startsWell is false for a blank line and for one that closes a block.
func startsWell(line string) bool {
	line = strings.TrimSpace(line)
	return line != "" && line != "end" && !strings.ContainsAny(line[:1], ")]}")
}

func renderBlocks(m rewrite.Material) (prompt, prefill string) {
	var blocks strings.Builder
	offsets := boundaries(m.Region.Text)
	for i, from := range offsets {
		fmt.Fprintf(&blocks, "<|marker_%d|>", i+1)
		if i+1 < len(offsets) {
			blocks.WriteString(m.Region.Part(from, offsets[i+1]).Shown(Cursor))
		}
	}
	return template(m, blocks.String()+"\n"), ""
}

func decodeBlocks(region rewrite.Region, reply string, whole bool) (rewrite.Region, string) {
	offsets, found := boundaries(region.Text), marker.FindAllStringSubmatchIndex(reply, -1)
	if len(found) == 0 {
		return region, ""
	}
	number := func(match []int) int {
		n, _ := strconv.Atoi(reply[match[2]:match[3]]) // at most three digits
		return n
	}
	first, last, end := number(found[0]), len(offsets), len(reply)
	if closing := found[len(found)-1]; whole {
		last, end = number(closing), closing[0]
	}
	if first < 1 || last <= first || last > len(offsets) {
		return region, ""
	}
	updated := marker.ReplaceAllString(reply[found[0][1]:end], "")
	return region.Part(offsets[first-1], offsets[last-1]), strings.ReplaceAll(updated, Cursor, "")
}
