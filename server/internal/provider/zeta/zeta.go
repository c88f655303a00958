// Package zeta is the prompt format of Zed's first Zeta model.
package zeta

import (
	"strings"

	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
)

// The markers around the region, and at the cursor.
const (
	RegionStart = "<|editable_region_start|>\n"
	RegionEnd   = "<|editable_region_end|>"
	Cursor      = "<|user_cursor_is_here|>"

	fileStart   = "<|start_of_file|>\n"
	instruction = "### Instruction:\nYou are a code completion assistant and your task is to analyze user edits and then rewrite " +
		"an excerpt that the user provides, suggesting the appropriate edits within the excerpt, taking into account the cursor location.\n\n"
)

// Format is the format.
var Format = rewrite.Format{
	Shape: rewrite.Shape{
		Fixed: len(template(rewrite.Material{AtStart: true})) + len(Cursor) + 1, Paths: 1, Copies: 1,
		Reach: 20, SurroundingTokens: 150, Events: 16,
		Event: func(e rewrite.Event) string {
			return `User edited "` + e.Path + "\":\n```diff\n" + e.Hunk + "\n```\n\n"
		},
		// The model was trained on no other files, so they go where it expects to read about files.
		Snippet: func(s predict.Snippet) string { return `User viewed "` + s.Path + "\":\n```\n" + s.Text + "```\n\n" },
	},
	Render: func(m rewrite.Material) (string, string) { return template(m), "" },
	Stops:  []string{RegionEnd},
	Decode: decode,
}

func template(m rewrite.Material) string {
	if m.AtStart {
		m.Before = fileStart + m.Before
	}
	return instruction + "### User Edits:\n\n" + m.Context + m.History + "### User Excerpt:\n\n```" + m.Path + "\n" + m.Before +
		RegionStart + m.Region.Shown(Cursor) + RegionEnd + "\n" + m.After + "```\n\n### Response:\n"
}

func decode(region rewrite.Region, reply string, _ bool) (rewrite.Region, string) {
	if _, inside, found := strings.Cut(reply, RegionStart); found {
		reply = inside
	}
	return region, strings.ReplaceAll(reply, Cursor, "")
}
