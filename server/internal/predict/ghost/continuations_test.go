package ghost

import (
	"testing"
)

func TestContinuations(t *testing.T) {
	e := open(t, numbered("\tv%[1]d, err := load%[1]d()\n\tif err != nil {\n\t\treturn nil, err\n\t}\n", 6)+"\tw, err := save()\n\tif e‸\n")
	e.File.Path = "main.go"
	continuations, done := e.Continuations(e.Request)
	defer done()
	for _, c := range []struct{ lead, want string }{
		{"rr != n", "il"}, {"", "rr"}, {"r", "r"}, {"rr", " !"}, {"rr ", "!"}, {"rr != nil {", "\n"},
		{"rr != nil {\n", "\t\treturn"}, {"rr != nil {\n\t", "\treturn"},
	} {
		next, total := continuations(c.lead), float32(0)
		for _, continuation := range next {
			total += continuation.Probability
		}
		if len(next) == 0 || next[0].Text != c.want || next[0].Probability < 0.5 || total > 1.001 {
			t.Errorf("after %q got %v, want %q first", c.lead, next, c.want)
		}
	}
}
