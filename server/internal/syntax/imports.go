package syntax

import (
	"path"
	"strings"
)

// InImport reports whether an offset is in a statement that imports names, or passes them on from another module.
func (s *Source) InImport(at int) bool {
	_, ok := s.ImportAt(at)
	return ok
}

// ImportAt returns the lines of the import that holds an offset.
func (s *Source) ImportAt(at int) (Span, bool) {
	start := s.LineStart(at)
	if !s.startsImport(start) {
		if start = s.Parent(start); start < 0 || !s.startsImport(start) {
			return Span{}, false
		}
	}
	end := s.LineEnd(start)
	if openers, _ := s.Unmatched(start, end); len(openers) > 0 {
		end = s.LineEnd(max(s.Closing(openers[0]), end))
	}
	return Span{start, end}, true
}

func (s *Source) startsImport(start int) bool {
	line := s.CodeLine(start)
	first, rest := FirstToken(line)
	if first == "pub" {
		first, rest = FirstToken(rest)
	}
	switch first {
	case "import", "from", "use", "using":
		return strings.HasPrefix(rest, " ") && !assigns(rest)
	case "export":
		next, _ := FirstToken(strings.TrimPrefix(rest, " type"))
		return next == "{" || next == "*"
	}
	return variableWords[first] && (strings.Contains(rest, "= require(") || strings.Contains(rest, `= require "`))
}

// ImportOf returns the text of the first import that mentions a name, or "". Of a group, it returns one line.
func (s *Source) ImportOf(name string) string {
	for at, left := IndexWord(s.Text, name, 0), maxLookBack; at >= 0 && left > 0; at, left = IndexWord(s.Text, name, at+len(name)), left-1 {
		switch statement, ok := s.ImportAt(at); {
		case !ok || s.KindAt(at) == Comment:
		case s.Language.BareTypes:
			return s.Line(at)
		case s.KindAt(at) == Code && !strings.HasPrefix(s.Code[at+len(name):], " import "):
			return s.Text[statement.Start:statement.End]
		}
	}
	return ""
}

// IsRelativeImport reports whether an import names its module from the importing file's place in the project.
func IsRelativeImport(statement string) bool {
	for _, mark := range []string{"from .", `"./`, `"../`, "'./", "'../", " crate::", " super::", " self::"} {
		if strings.Contains(statement, mark) {
			return true
		}
	}
	return false
}

var folderModules = words("__init__ index mod init lib")

// ModuleName returns the last part of the name by which a file is imported.
func ModuleName(file string) string {
	name, _, _ := strings.Cut(strings.TrimLeft(path.Base(file), "."), ".")
	if folderModules[name] && path.Dir(file) != "." || name == "" {
		return path.Base(path.Dir(file))
	}
	return name
}
