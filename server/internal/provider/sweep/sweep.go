// Package sweep is the prompt format of Sweep's open next-edit models.
package sweep

import (
	"fmt"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
)

// The marker before each block, and the second version's at the cursor.
const (
	Separator = "<|file_sep|>"
	Cursor    = "<|cursor|>"

	// reach is the window that the models were trained on.
	reach = 10
)

var stops = []string{Separator, "<|endoftext|>", "</s>"}

// Format is the format of the 0.5B and 1.5B models.
var Format = rewrite.Format{
	Shape: rewrite.Shape{
		Fixed: 80, Paths: 3, Copies: 2, Reach: reach, Events: 16, Snippet: snippet,
		Event: func(e rewrite.Event) string { return diff(e.Path+".diff", e) },
	},
	Render: func(m rewrite.Material) (string, string) {
		return m.Context + m.History + windows(m, m.Path, ""), ""
	},
	Stops:  stops,
	Decode: decode,
}

// V2 is the 7B model's format. It adds the file, line numbers and the cursor, and
// starts the reply with the lines above the cursor, which therefore stay as they are.
var V2 = rewrite.Format{
	Shape: rewrite.Shape{
		Fixed: 160, Paths: 4, Copies: 4, Reach: reach, SurroundingTokens: 1000, Events: 16, Snippet: snippet,
		Event: func(e rewrite.Event) string { return diff(fmt.Sprintf("%s:%d:%d", e.Path, e.First, e.Last), e) },
	},
	Render: func(m rewrite.Material) (string, string) {
		first, last := m.Region.Lines()
		above, _, _ := strings.Cut(m.Region.Shown(Cursor), Cursor)
		prefill := above[:strings.LastIndexByte(above, '\n')+1]
		file := Separator + m.Path + "\n" + m.Before + m.Region.Shown("") + m.After
		return file + m.Context + m.History + windows(m, fmt.Sprintf("%s:%d:%d", m.Path, first, last), Cursor) + prefill, prefill
	},
	Stops:  stops,
	Decode: decode,
}

func snippet(s predict.Snippet) string { return Separator + s.Path + "\n" + s.Text }

func diff(heading string, e rewrite.Event) string {
	return Separator + heading + "\noriginal:\n" + e.Old + "\nupdated:\n" + e.New + "\n"
}

func windows(m rewrite.Material, name, cursor string) string {
	return Separator + "original/" + name + "\n" + m.Original +
		Separator + "current/" + name + "\n" + m.Region.Shown(cursor) +
		Separator + "updated/" + name + "\n"
}

func decode(region rewrite.Region, reply string, _ bool) (rewrite.Region, string) {
	return region, strings.ReplaceAll(reply, Cursor, "")
}
