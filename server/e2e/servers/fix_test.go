package servers_test

import (
	"strings"
	"testing"
)

func TestAMissingImportIsAddedAndTheCursorStays(t *testing.T) {
	for _, c := range []struct {
		file, content, typed, statement string
		others                          files
	}{
		{"main.go", "package main\n\nfunc lower(name string) string {\n\t// ‸\n}\n", "return strings.ToLower(name)", `import "strings"`, nil},
		{"a.py", "def home():\n    # ‸\n", `return os.getenv("HOME")`, "import os", nil},
		{"b.py", "def load():\n    # ‸\n", "return Store()", "from store import Store", files{"store.py": "class Store:\n    pass\n"}},
		{"a.ts", "export function twice() {\n  // ‸\n}\n", "return double(1);", `import { double } from "./math";`, files{"math.ts": "export const double = (n: number) => 2 * n;\n"}},
	} {
		t.Run(c.file, func(t *testing.T) {
			box := project(t, c.others)
			box.Write(c.file, strings.ReplaceAll(c.content, "‸", "here"))
			e := open(t, box, config(c.file))
			e.goTo("‸here")
			e.Press("cc")
			e.Type(c.typed)
			e.wantHint("import")
			e.Press("<Tab>")
			e.Want(`vim.fn.search([[\V`+c.statement+`]], "nb") > 0`, "true")
			e.Type(" ")
			e.Want(`vim.fn.getline("."):gsub("^%s+", "")`, c.typed+" ")
		})
	}
}

func TestAMisspeltNameIsMendedAndNeverCompleted(t *testing.T) {
	const program = "package main\n\nimport \"fmt\"\n\nfunc main() {\n\tcounter := 1\n\tfmt.Print(counter)\n§}\n"
	e := edit(t, "main.go", spelt(files{"main.go": program}, ""))
	e.goTo("‸fmt.Print")
	e.Press("o")
	e.Type("fmt.Println(conuter)")
	e.wantHint("Tab")
	e.Type("\nfmt.Println(conut")
	if e.Settle(); strings.HasPrefix(e.Ghost(), "er") {
		t.Errorf("the typo is completed: %q", e.Ghost())
	}
	e.Press("<Esc>dd")
	e.tabUntil(spelt(files{"main.go": program}, "\tfmt.Println(counter)\n"))
}

func TestAMisspeltMemberIsMended(t *testing.T) {
	for file, content := range (files{
		"a.py": "def shout(name: str):\n    return name.§()\n",
		"a.ts": "export const names = (seen: Set<string>, upper: { upper(): void }) => [seen, upper.§()];\n",
	}) {
		t.Run(file, func(t *testing.T) {
			e := edit(t, file, spelt(files{file: content}, "upper"))
			e.change(".‸upper", "uppre")
			e.tabUntil(spelt(files{file: content}, "upper"))
		})
	}
}

func TestAnOldProblemIsMendedOnlyOnRequest(t *testing.T) {
	contents := files{"a.py": "counter = 1\nprint(§)\nprint(nowhere)\n# note\n"}
	e := edit(t, "a.py", spelt(contents, "conuter"))
	e.Press("GAs<Esc>x")
	e.wantDiagnostic("conuter")
	e.wantNoHint()
	e.Press("3GA<C-l>")
	e.WantScreen("snek has no edit to offer here")
	e.Press("<Up><C-l>")
	e.tabUntil(spelt(contents, "counter"))
}

func TestNoFixForAHalfTypedLineOrWithNoClearWinner(t *testing.T) {
	e := edit(t, "a.py", files{"a.py": "counter = 1\ncart = card = 2\n"})
	e.Press("Go")
	e.Type("total = conuter + 1")
	e.wantDiagnostic("conuter")
	e.wantNoHint()
	e.Press("<Esc>")
	e.wantHint("Tab")
	e.Press("cc")
	e.Type("print(carx)")
	e.Press("<Esc>")
	e.wantDiagnostic("carx")
	e.wantNoHint()
}

func TestARemovedImportStaysRemoved(t *testing.T) {
	e := edit(t, "a.py", files{"a.py": "import os\nimport sys\n\nprint(os.sep, sys.argv)\n"})
	e.Press("dd")
	e.wantDiagnostic(`"os" is not defined`)
	e.wantNoHint()
}

func TestAServersOwnQuickFixIsOffered(t *testing.T) {
	contents := files{"a.ts": "export §function total(count: Promise<number>) {\n  return 1 + ¶;\n}\n"}
	fill := func(keyword, value string) files {
		return files{"a.ts": strings.ReplaceAll(spelt(contents, keyword)["a.ts"], "¶", value)}
	}
	e := edit(t, "a.ts", fill("", "2"))
	e.change("+ ‸2", "await count")
	e.wantDiagnostic("await")
	e.Press(ask)
	e.tabUntil(fill("async ", "await count"))
}
