package servers_test

import (
	"strings"
	"testing"
)

func TestANewResultReachesTheReturnsAndThenTheCallers(t *testing.T) {
	contents := files{
		"size.go": "package main\n\nfunc size(name string) int {\n\tif name == \"\" {\n\t\treturn 0\n\t}\n\tif name == \"-\" {\n\t\treturn -1\n\t}\n\treturn len(name)\n}\n",
		"main.go": "package main\n\nfunc main() {\n\tx := size(\"a\")\n\tprintln(x)\n}\n",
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
