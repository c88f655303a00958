package syntax

import (
	"strings"

	"snek/server/internal/text"
)

// Blocks are found by indentation, which half-typed code keeps better than its brackets.

// Depth returns the indentation of the line that holds an offset. It is -1 for a line that says nothing about nesting:
// a blank one, a comment, the rest of a string, a label or a preprocessor's line.
func (s *Source) Depth(at int) int {
	start := s.LineStart(at)
	return s.depth(start, s.Code[start:s.LineEnd(at)])
}

func (s *Source) depth(start int, line string) int {
	depth := len(text.Indentation(line))
	switch {
	case depth == len(line) || line[depth] == '#':
		return -1
	case depth > 0:
		return depth
	case line[0] == '"' && start > 0 && s.RegionAt(start-1).End > start:
		return -1
	case line[WordEnd(line, 0):] == ":" && !s.Language.keywords[line[:len(line)-1]]:
		return -1
	}
	return 0
}

// continuesHeader reports whether a line is the tail of a header that began above, at the same depth.
func continuesHeader(line string) bool {
	first, rest := FirstToken(line)
	rest = strings.TrimSpace(rest)
	return first == "{" && rest == "" || first == "where" ||
		(first == ")" || first == "}" && strings.Contains(rest, ")") && !strings.Contains(rest, "(") && !strings.Contains(rest, "else")) &&
			(strings.HasSuffix(rest, "{") || strings.HasSuffix(rest, ":"))
}

// Parent returns the start of the header of the block that holds the line at an offset, or -1.
func (s *Source) Parent(at int) int {
	start := s.LineStart(at)
	depth := len(text.Indentation(s.Text[start:]))
	if s.Depth(start) < 0 && s.RegionAt(start-1).End > start {
		return s.Parent(s.RegionAt(start - 1).Start)
	}
	if continuesHeader(s.CodeLine(start)) {
		depth++
	}
	for start > 0 && depth > 0 {
		end := start - 1
		start = s.LineStart(end)
		line := s.Code[start:end]
		if d := s.depth(start, line); d >= 0 && d < depth {
			if !continuesHeader(line) {
				return start
			}
			depth = d + 1
		}
	}
	return -1
}

// BlockEnd returns the end of the lines that belong to the header at an offset.
func (s *Source) BlockEnd(header int) int {
	end, _ := s.DeeperEnd(s.NextLine(header), len(text.Indentation(s.Line(header))))
	return end
}

// DeeperEnd returns the end of a run of lines that are indented deeper than depth, and whether a line that is not ends it.
func (s *Source) DeeperEnd(start, depth int) (end int, ended bool) {
	end = start
	for at := start; at < len(s.Code); {
		line := s.Code[at:s.LineEnd(at)]
		d := s.depth(at, line)
		if at += len(line) + 1; d > depth || d == depth && continuesHeader(line) || d < 0 && strings.HasPrefix(line, `"`) {
			end = min(at, len(s.Code))
		} else if d >= 0 {
			return end, true
		}
	}
	return end, false
}

// Function returns the start of the header of the innermost function around the line at an offset, or -1.
func (s *Source) Function(at int) int {
	header := s.Parent(at)
	for ; header >= 0; header = s.Parent(header) {
		if _, ok := s.SignatureOn(header); ok {
			break
		}
	}
	return header
}

// Outermost returns the start of the outermost header around an offset, or of its own line.
func (s *Source) Outermost(at int) int {
	for header := s.Parent(at); header >= 0; header = s.Parent(header) {
		at = header
	}
	return s.LineStart(at)
}
