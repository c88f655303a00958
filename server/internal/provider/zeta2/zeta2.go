// Package zeta2 is the prompt format of Zed's Zeta 2 and Zeta 2.1.
package zeta2

import (
	"cmp"
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
)

// The markers around the region, and at the cursor.
const (
	RegionStart = "<<<<<<< CURRENT\n"
	RegionEnd   = "=======\n"
	Cursor      = "<|user_cursor|>"

	endOfText = "<[end▁of▁sentence]>"
	noEdits   = "NO_EDITS"
)

var shape = rewrite.Shape{
	// The spare bytes hold either version's markers.
	Fixed: len(template(rewrite.Material{Context: " ", History: " "}, "")) + 128, Paths: 1, Copies: 1,
	Reach: 20, SurroundingTokens: 150, Events: 6,
	Event:   event,
	Snippet: func(s predict.Snippet) string { return "<filename>" + s.Path + "\n" + s.Text },
}

// Format is Zeta 2's format: the region is one side of a merge conflict.
var Format = rewrite.Format{
	Shape: shape,
	Render: func(m rewrite.Material) (string, string) {
		return template(m, RegionStart+m.Region.Shown(Cursor)+RegionEnd), ""
	},
	Stops: []string{">>>>>>> UPDATED", endOfText},
	Decode: func(region rewrite.Region, reply string, _ bool) (rewrite.Region, string) {
		if strings.HasPrefix(strings.TrimSpace(reply), noEdits) && !strings.HasPrefix(strings.TrimSpace(region.Text), noEdits) {
			return region, ""
		}
		return region, strings.ReplaceAll(reply, Cursor, "")
	},
}

func event(e rewrite.Event) string {
	diff := "--- a/" + e.Path + "\n+++ b/" + e.Path + "\n" + e.Hunk + "\n"
	if e.Accepted {
		return "// User accepted prediction:\n" + diff
	}
	return diff
}

func template(m rewrite.Material, region string) string {
	if m.Context != "" {
		m.Context += "\n"
	}
	if m.History != "" {
		m.History = "<filename>edit_history\n" + m.History + "\n"
	}
	return "<[fim-suffix]>" + cmp.Or(m.After, "\n") + "<[fim-prefix]>" + m.Context + m.History +
		"<filename>" + m.Path + "\n" + m.Before + region + "<[fim-middle]>"
}
