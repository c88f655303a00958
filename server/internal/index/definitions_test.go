package index_test

import (
	"slices"
	"strings"
	"testing"

	"snek/server/internal/index"
)

func TestDefinitionsAreWholeNames(t *testing.T) {
	const source = "def sum_all():\n    sum()\ndef sum():\n    pass\nclass A:\n    def sum(self):\n"
	var offsets []int
	for place := range index.Outlined("a.py", source).Definitions("sum") {
		offsets = append(offsets, place.Offset)
	}
	if want := []int{strings.Index(source, "sum():"), strings.Index(source, "sum(self")}; !slices.Equal(offsets, want) {
		t.Errorf("got %v, want %v", offsets, want)
	}
}
