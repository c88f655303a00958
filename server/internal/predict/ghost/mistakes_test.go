package ghost

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"snek/server/internal/index"
	"snek/server/internal/predict"
)

func indexWith(tb testing.TB, files map[string]string) *index.Index {
	root := tb.TempDir()
	writeFiles(tb, root, files)
	ix := index.New(index.Options{Root: root})
	ix.Build(tb.Context())
	return ix
}

func writeFiles(tb testing.TB, root string, files map[string]string) {
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			tb.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			tb.Fatal(err)
		}
	}
}

// Each case's text between « and the cursor is typed. Nothing that matches wrong may be offered
// there, unasked or asked for. The first answer that is asked for starts with right.
func TestTextThatCannotStandAtTheCursor(t *testing.T) {
	const (
		goTypes = "package p\n\ntype Dog struct {\n\tName string\n}\n\ntype Car struct {\n\tWheels int\n}\n\n"
		goUses  = "func a(v Dog) string {\n\treturn v.Name\n}\n\nfunc b(v Dog) string {\n\treturn v.Name\n}\n\n"
		clip    = "package p\n\nfunc Clip(input string, limit int) string {\n\treturn input[:limit]\n}\n\nfunc Short(input string) string {\n"
	)
	for name, c := range map[string]struct{ path, file, other, wrong, right string }{
		"another type's field":         {path: "a.go", file: goTypes + goUses + "func c(v Car) string {\n\t«return v.‸\n}\n", wrong: "Name"},
		"field later in the text":      {path: "a.go", file: goTypes + goUses + "func c(v *Car) string {\n\t«return ‸\n}\n", wrong: `v\.Name`},
		"field of a literal":           {path: "a.go", file: goTypes + goUses + "func c() string {\n\tv := &Car{}\n\t«return v.N‸\n}\n", wrong: "^ame"},
		"types in another file":        {path: "a.go", file: "package p\n\n" + goUses + "func c(v Car) string {\n\t«return v.‸\n}\n", other: goTypes, wrong: "Name"},
		"the type's own field":         {path: "a.go", file: goTypes + goUses + "func c(v Car) int {\n\t«return v.W‸\n}\n", wrong: "Name", right: "heels"},
		"method in another file":       {path: "a.go", file: goTypes + goUses + "func c(v Car) string {\n\t«return v.N‸\n}\n", other: "package p\n\nfunc (c *Car) Name() string { return \"\" }\n", wrong: "Wheels", right: "ame"},
		"embedded field":               {path: "a.go", file: goTypes + goUses + "type Pet struct {\n\tDog\n}\n\nfunc c(v Pet) string {\n\t«return v.N‸\n}\n", wrong: "Wheels", right: "ame"},
		"attribute":                    {path: "a.py", file: "class Dog:\n    def __init__(self, name):\n        self.name = name\n\nclass Car:\n    def __init__(self, name):\n        self.wheels = 4\n\ndef a(v: Dog):\n    return v.name\n\ndef c(v: Car):\n    «return v.‸\n", wrong: "name"},
		"property":                     {path: "a.ts", file: "interface Dog {\n  name: string;\n}\ninterface Car {\n  wheels: number;\n}\nfunction a(v: Dog) {\n  return v.name;\n}\nfunction c(v: Car) {\n  «return v.‸\n}\n", wrong: "name"},
		"Rust field":                   {path: "a.rs", file: "struct Dog {\n    name: String,\n}\nstruct Car {\n    wheels: u8,\n}\nfn a(v: &Dog) -> &str {\n    &v.name\n}\nfn c(v: &Car) -> &str {\n    «&v.‸\n}\n", wrong: "name"},
		"derived method":               {path: "a.rs", file: "struct Car {\n    wheels: u8,\n}\nfn a(w: &String) -> String {\n    w.clone()\n}\nfn c(v: &Car) -> Car {\n    «v.cl‸\n}\n", wrong: "wheels", right: "one"},
		"declaration in a call":        {path: "a.go", file: clip + "\t«return Clip(input‸\n}\n", wrong: `string|\bint\b`},
		"annotation in a call":         {path: "a.py", file: "def clip(value: str, limit: int) -> str:\n    return value[:limit]\n\ndef short(value: str) -> str:\n    «return clip(value‸\n", wrong: `: str|: int|->`},
		"method's annotation":          {path: "a.ts", file: "class A {\n  clip(value: string, limit: number): string {\n    return value;\n  }\n  short(value: string): string {\n    «return this.clip(value‸\n  }\n}\n", wrong: `: string|: number`},
		"a method's own annotation":    {path: "a.ts", file: "class A {\n  clip(value: string): void {\n  }\n  trim(value: string): void {\n  }\n  «pad(value‸\n}\n", wrong: "^x", right: ":"},
		"the only field again":         {path: "a.ts", file: "«interface Box {\n  id: number;\n  ‸", wrong: "id: number"},
		"a closed string again":        {path: "a.go", file: "«package main\n\nimport (\n\t\"encoding/json\"‸", wrong: `encoding/json|^["\w]`},
		"package as a parameter":       {path: "a.go", file: "«package main\n\nfunc load(p‸", wrong: "^ackage"},
		"import as a type":             {path: "a.go", file: "«package main\n\nimport \"os\"\n\ntype User struct {\n\tID i‸", wrong: "^mport"},
		"import as an argument":        {path: "a.py", file: "«import os\n\nprint(i‸", wrong: "^mport"},
		"return as an operand":         {path: "a.ts", file: "«function f() {\n  return 1;\n}\nconst x = r‸", wrong: "^eturn"},
		"misspelt name":                {path: "a.go", file: "package p\n\nfunc f() {\n\tcounter := 0\n\t«fmt.Println(conuter)\n\tfmt.Println(conut‸\n}\n", wrong: "^er"},
		"misspelt by a dropped letter": {path: "a.py", file: "def f(message):\n    «print(mesage)\n    print(mes‸\n", wrong: "^age", right: "sage"},
		"similar declared name":        {path: "a.go", file: "package p\n\nfunc f() {\n\tcounted := 0\n\tcoasted := 1\n\tcounter := 2\n\t«use(coa‸\n}\n", wrong: "^x", right: "sted"},
	} {
		t.Run(name, func(t *testing.T) {
			before, rest, _ := strings.Cut(c.file, "«")
			typed, after, _ := strings.Cut(rest, "‸")
			e := openIn(t, New(indexWith(t, map[string]string{"other" + filepath.Ext(c.path): c.other}), nil, nil), c.path, before+"‸"+after)
			e.press(typed)
			e.Eagerness = predict.Eager
			offers := []string{e.ghost()}
			for e.Manual = true; e.Alternative < 3; e.Alternative++ {
				offers = append(offers, e.ghost())
			}
			for _, offer := range offers {
				if regexp.MustCompile(c.wrong).MatchString(offer) {
					t.Errorf("offered %q", offer)
				}
			}
			if !strings.HasPrefix(offers[1], c.right) {
				t.Errorf("got %q, want it to start with %q", offers[1], c.right)
			}
		})
	}
}
