package follow

import (
	"testing"

	"snek/server/internal/text"
)

func FuzzDefinitions(f *testing.F) {
	f.Add("func (j *Job) Size[T any](a, b int) (n int, err error) {\n\tx := Size()\n\treturn 0\n}\n")
	f.Add("class A:\n    def __init__(self, a, *b, c=1):\n        self.a = a\n")
	f.Add("func f(")
	f.Fuzz(func(_ *testing.T, content string) {
		for _, language := range []string{"go", "python", "typescript"} {
			file := text.File{Language: language, Doc: text.New(content)}
			for line := range file.Doc.Lines() {
				if d, found := definitionOn(file, line); found {
					_, _, _ = d.heading(), d.fields(), d.parameterNames()
					d.arity()
					inAssignments(d, d.parameterNames(), "added")
					change := resultChange{index: 1, count: 1, added: true, kind: "error"}
					for at := range d.Code {
						change.atReturn(d, at)
						change.atCall(d.Source, at, d.name)
					}
				}
			}
		}
	})
}
