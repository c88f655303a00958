package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

func longFile(functions int) text.File {
	const function = "def mean(total, count):\n    \"\"\"It's the\n    mean.\n    \"\"\"\n    return total // count\n\n"
	return text.File{Path: "a.py", Doc: text.New(strings.Repeat(function, functions))}
}

func TestAroundReadsABoundedPartAndFindsItsFooting(t *testing.T) {
	file := longFile(20_000)
	whole := syntax.Of(file).Scan(file.Doc.String())
	for at := file.Doc.Len() / 2; at < file.Doc.Len()/2+100; at++ {
		part := syntax.Around(file, at, at)
		if len(part.Text) > 10<<10 || part.KindAt(at-part.Base) != whole.KindAt(at) {
			t.Fatalf("at %d it read %d bytes and found kind %d, want %d", at, len(part.Text), part.KindAt(at-part.Base), whole.KindAt(at))
		}
	}
	oneLine := text.File{Path: "a.js", Doc: text.New(strings.Repeat(`f("a", /b/); `, 100_000))}
	if part := syntax.Around(oneLine, 500_000, 500_000); len(part.Text) > 10<<10 {
		t.Errorf("it read %d bytes of a long line", len(part.Text))
	}
}

func BenchmarkAround(b *testing.B) {
	for _, functions := range []int{200, 20_000} {
		file := longFile(functions)
		b.Run(fmt.Sprint(file.Doc.Len(), " bytes"), func(b *testing.B) {
			for b.Loop() {
				syntax.Around(file, file.Doc.Len(), file.Doc.Len())
			}
		})
	}
}

// In a case, ‸ stands before the name.
func TestDeclarationOrUse(t *testing.T) {
	for _, c := range []struct {
		file, code string
		role       syntax.Role
		declares   bool
	}{
		{"a.go", "func (j *Job) ‸Close() {}", syntax.Member, true},
		{"a.go", "func f(n int) {\n\tuse(‸n)\n}", syntax.Local, false},
		{"a.py", "def f():\n    ‸n = 1", syntax.Local, true},
		{"a.py", "f(‸n=1)", syntax.Argument, false},
		{"a.rs", "struct P {\n    pub ‸x: f32,\n}", syntax.Member, true},
		{"a.js", "const ‸n = 1;", syntax.Global, true},
		{"a.ts", "function f(‸n: number) {\n}", syntax.Local, true},
		{"a.c", "struct ‸buf *b;", syntax.Global, false},
		{"a.cpp", "class A {\n  int ‸size;\n};", syntax.Member, true},
		{"A.java", "class A {\n  void ‸run() {\n  }\n}", syntax.Member, true},
		{"a.lua", "local function f()\n  local ‸n = 1\nend", syntax.Local, true},
		{"a.rb", "def f(n)\n  ‸n + 1\nend", syntax.Local, false},
		{"a.sh", "f() {\n  local ‸n=1\n}", syntax.Local, true},
	} {
		b := syntax.ByPath(c.file).Scan(strings.Replace(c.code, "‸", "", 1)).Bind(strings.Index(c.code, "‸"))
		if b.Role != c.role || b.Declares != c.declares {
			t.Errorf("%s: %q has role %d and declares: %v", c.file, c.code, b.Role, b.Declares)
		}
	}
}

// FuzzScan asks every question at every word of any text. The regions must be in order, and nothing may panic.
func FuzzScan(f *testing.F) {
	for name, content := range samples(f) {
		f.Add(name, content, 0)
		f.Add(name, content[len(content)/3:], 1)
	}
	f.Fuzz(func(t *testing.T, name, content string, base int) {
		s := syntax.ByPath(name).ScanPart(content, max(base, 0))
		end := 0
		for _, r := range s.Regions {
			if r.Start < end || r.End < r.Start || r.End > len(content) {
				t.Fatalf("region %+v follows offset %d", r, end)
			}
			end = r.End
		}
		if len(s.Code) != len(content) || strings.Count(s.Code, "\n") != strings.Count(content, "\n") {
			t.Fatalf("the code is %q", s.Code)
		}
		s.Balance(0, len(content))
		for _, token := range s.Tokens(0, len(content)) {
			at := token.At
			s.KindOfCursor(at)
			s.Language.Defined(s.Line(at))
			if token.Text == "(" || token.Text == "[" || token.Text == "{" {
				s.ListAt(at)
			}
			if !syntax.IsWord(token.Text) {
				continue
			}
			s.Bind(at)
			s.IsShorthand(at)
			s.TypeAround(at)
			s.DeclaredType(at)
			s.Supertypes(at)
			s.ImplicitMethods(at)
			s.Qualifier(at)
			s.Value(at)
			s.LiteralType(at)
			s.ImportOf(token.Text)
		}
	})
}
