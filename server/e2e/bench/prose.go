package main

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// nameLength is the length of every made-up name.
const nameLength = 6

// author makes up code that no predictor can guess, and the same code in every run.
type author struct{ random *rand.Rand }

func newAuthor() author {
	return author{rand.New(rand.NewPCG(1, 2))}
}

func (a author) name() string {
	letters := make([]byte, nameLength)
	for i := range letters {
		letters[i] = 'a' + byte(a.random.IntN(26))
	}
	return string(letters)
}

func (a author) statement() string {
	return fmt.Sprintf("%s = %s.%s(%s)", a.name(), a.name(), a.name(), a.name())
}

// statements returns that many, each followed by end.
func (a author) statements(count int, end string) string {
	var text strings.Builder
	for range count {
		text.WriteString(a.statement() + end)
	}
	return text.String()
}
