package refs

import (
	"regexp"
	"strings"
	"sync"
)

// maxMessageDistance is the most lines between a place and the message that it belongs to.
const maxMessageDistance = 200

// headline matches the line on which a compiler, an interpreter or a test runner says what went wrong.
var headline = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(E {2,}\S|(error|warning)(\[\w+\])?: |panic: |fatal error: |\s*(\w+\.)*\w*(Error|Exception)( \[\w+\])?(: |$))`)
})

// Message returns what the output says is wrong at a place, or "". The lines may
// be a masked copy of those that Find had, in which some have been emptied.
func (r Ref) Message(lines []string) string {
	line := lines[r.Row]
	if len(line) < r.end {
		return ""
	}
	before, rest := strings.TrimSpace(line[:r.end]), strings.TrimLeft(line[r.end:], ":- ")
	switch {
	case strings.HasPrefix(before, `File "`):
		return exception(lines, r.Row)
	case strings.Contains(before, "panicked at ") && rest == "" && r.Row+1 < len(lines):
		return strings.TrimSpace(lines[r.Row+1])
	case strings.HasPrefix(before, "--> "), strings.HasPrefix(before, "at "), strings.HasPrefix(before, "❯ "), strings.HasPrefix(rest, "+0x"):
		return nearestHeadline(lines, r.Row, -1)
	case rest == "", strings.HasPrefix(rest, "in ") && strings.Count(rest, " ") == 1:
		// pytest's outer calls, and the place above the source that Node quotes.
		return nearestHeadline(lines, r.Row, 1)
	case headline().FindString(rest) == rest:
		// pytest ends a report with the exception's name alone.
		if explained := nearestHeadline(lines, r.Row, -1); explained != "" {
			return explained
		}
	}
	return strings.TrimPrefix(rest, "error: ")
}

// exception returns the line that ends the Python traceback around a row.
func exception(lines []string, row int) string {
	depth := indentation(lines[row])
	for _, line := range lines[row:min(row+maxMessageDistance, len(lines))] {
		if line != "" && indentation(line) < depth {
			return strings.TrimSpace(line)
		}
	}
	return nearestHeadline(lines, row, 1)
}

func indentation(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// nearestHeadline looks up or down from a row. Of pytest's lines that begin with E, the first is the headline.
func nearestHeadline(lines []string, row, step int) string {
	for at := row + step; at >= 0 && at < len(lines) && (at-row)*step <= maxMessageDistance; at += step {
		if !headline().MatchString(lines[at]) {
			continue
		}
		for at > 0 && strings.HasPrefix(lines[at], "E") && (lines[at-1] == "E" || strings.HasPrefix(lines[at-1], "E ")) {
			at--
		}
		return strings.TrimPrefix(strings.TrimSpace(strings.TrimPrefix(lines[at], "E ")), "error: ")
	}
	return ""
}
