package servers_test

import (
	"regexp"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

func TestANewResultReachesTheReturnsAndThenTheCallers(t *testing.T) {
	contents := files{
		"size.go": "package main\n\nfunc size(name string) int {\n\tif name == \"\" {\n\t\treturn 0\n\t}\n\tif name == \"-\" {\n\t\treturn -1\n\t}\n\treturn len(name)\n}\n",
		// An unused err would be a new error, to which snek rightly points.
		"main.go": "package main\n\nfunc main() {\n\tvar err error\n\tx := size(\"a\")\n\tprintln(x, err)\n}\n",
	}
	e := edit(t, "size.go", contents)
	e.change(") ‸int", "(int, error)")
	e.goTo("return ‸0")
	e.Press("A")
	e.Type(", nil")
	e.Press("<Esc>")
	changes := strings.NewReplacer(") int", ") (int, error)", "return 0", "return 0, nil", "return -1", "return -1, nil", "len(name)", "len(name), nil", "x :=", "x, err :=")
	e.tabUntil(files{"size.go": changes.Replace(contents["size.go"]), "main.go": changes.Replace(contents["main.go"])})
}

func TestANewFieldIsSetInTheConstructorAndItsCallerIsPointedTo(t *testing.T) {
	e := edit(t, "user.go", files{
		"user.go": "package main\n\ntype User struct {\n\tName string\n}\n\nfunc NewUser(name string) *User {\n\treturn &User{\n\t\tName: name,\n\t}\n}\n",
		"main.go": "package main\n\nfunc main() {\n\tprintln(NewUser(\"ada\"))\n}\n",
	})
	e.goTo("‸Name string")
	e.Press("o")
	e.Type("Email string")
	e.Press("<Esc>")
	e.goTo("name string‸)")
	e.Press("i")
	e.Type(", email string")
	e.Press("<Esc>")
	for range 2 {
		if !strings.Contains(e.Text(), "\t\tName: name,\n\t\tEmail: email,\n\t}") {
			e.wantHint("Tab")
			e.Press("<Tab>")
		}
	}
	e.WantScreen("Email: email,")
	e.wantHint("main.go:4 · not enough arguments in call to NewUser")
	e.Press("<Tab>")
	e.Want(`vim.fn.expand("%:t") .. ":" .. vim.fn.line(".")`, "main.go:4")
}

func TestARenamedParameterIsNotStoredAsANewOne(t *testing.T) {
	contents := files{"a.py": "class Path:\n    def __init__(self, readable, §):\n        self.readable = readable\n        self.writable = §\n"}
	e := open(t, project(t, spelt(contents, "writable")), harness.Config{File: "a.py", Setup: "language_servers = false"})
	e.change("readable, ‸writable", "mutable")
	e.tabUntil(spelt(contents, "mutable"))
}

func TestARemovedFieldLeavesTheLiteralsOfItsTypeOnly(t *testing.T) {
	const marked = "package main\n\ntype User struct {\n\tName string\n«\tAge  int\n»}\n\ntype Pet struct{ Age int }\n\n" +
		"var pet = Pet{Age: 1}\n\nvar ada = User{Name: \"ada\"«, Age: 36»}\n\nvar bob = User{\n«\tAge:  7,\n»\tName: \"bob\",\n}\n"
	e := edit(t, "a.go", files{"a.go": strings.NewReplacer("«", "", "»", "").Replace(marked)})
	e.goTo("‸Age")
	e.Press("dd")
	e.wantDiagnostic("unknown field")
	e.tabUntil(files{"a.go": regexp.MustCompile(`«[^»]*»`).ReplaceAllString(marked, "")})
}

func TestANewParameterIsOfferedOnlyAtThatFunctionsCalls(t *testing.T) {
	contents := files{"a.py": "class Mail:\n    def send(self, text§):\n        print(text)\n\n\nclass Radio:\n    def send(self, text):\n        print(text)\n\n\n" +
		"def go(rid: str):\n    Mail().send(\"a\"¶)\n    Radio().send(\"b\")\n"}
	fill := func(parameter, argument string) files {
		return files{"a.py": strings.ReplaceAll(spelt(contents, parameter)["a.py"], "¶", argument)}
	}
	e := edit(t, "a.py", fill("", ""))
	e.goTo("text‸)")
	e.Press("i")
	e.Type(", rid: str")
	e.Press("<Esc>")
	e.tabUntil(fill(", rid: str", ", rid"))
}

func TestACallInAFileThatIsNotCheckedIsPointedTo(t *testing.T) {
	e := edit(t, "mail.py", files{
		"mail.py": "def send(text):\n    print(text)\n",
		"app.py":  "import socket\n\nimport mail\n\nsocket.socket().send(b\"\")\nmail.send(\"hello\")\n",
	})
	e.goTo("send(text‸)")
	e.Press("i")
	e.Type(", *, urgent: bool")
	e.Press("<Esc>")
	e.wantHint("app.py:6")
	e.Press("<Esc>")
	e.wantNoHint()
}
