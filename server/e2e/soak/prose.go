package main

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"snek/server/e2e/sandbox"
)

var (
	nouns = strings.Fields("total count name item value index buffer result path line café 名前 queue limit offset")
	verbs = strings.Fields("load save parse merge send check build find")
)

// An author makes up Python-like code. Its signature turns up in most functions.
type author struct {
	*rand.Rand
	signature string
}

func newAuthor(seed uint64, stream int, signature string) author {
	return author{rand.New(rand.NewPCG(seed, uint64(stream))), signature}
}

func pick[T any](random *rand.Rand, from []T) T { return from[random.IntN(len(from))] }

func (a author) name() string {
	if a.IntN(6) == 0 {
		return a.signature
	}
	return pick(a.Rand, nouns) + pick(a.Rand, []string{"", "s", "_" + pick(a.Rand, nouns), fmt.Sprint(a.IntN(500))})
}

func (a author) statement() string {
	switch a.IntN(4) {
	case 0:
		return fmt.Sprintf("%s = %s(%s, %s)", a.name(), pick(a.Rand, verbs), a.name(), a.name())
	case 1:
		return fmt.Sprintf(`print("😀 <%s>", %s)`, pick(a.Rand, nouns), a.name())
	case 2:
		return fmt.Sprintf("connection.%s_changes(%s)", pick(a.Rand, verbs), a.name())
	}
	return fmt.Sprintf("%s += %d", a.name(), a.IntN(10))
}

// file returns that many lines, each with its line feed.
func (a author) file(lines int) string {
	var text strings.Builder
	for line := range lines {
		if line%8 == 0 {
			fmt.Fprintf(&text, "def %s_%s(%s):\n", pick(a.Rand, verbs), a.name(), a.name())
		} else {
			fmt.Fprintf(&text, "    %s\n", a.statement())
		}
	}
	return text.String()
}

// fill writes that many files of 100 lines into a workspace.
func (a author) fill(box *sandbox.Sandbox, files int) error {
	for i := range files {
		if err := box.WriteFile(fmt.Sprintf("package%d/module%d.py", i/20, i), a.file(100)); err != nil {
			return err
		}
	}
	return nil
}
