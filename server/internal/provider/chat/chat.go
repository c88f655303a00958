// Package chat asks an instruction-tuned model for the text at the cursor.
package chat

import (
	"cmp"
	"fmt"
	"strings"

	"snek/server/internal/completion"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

const instruction = `You complete %s code in an editor. Reply with exactly the text to insert at the cursor, ` +
	`between the code before it and the code after it. Do not repeat either, explain, or use a code fence. ` +
	`Keep the file's style and indentation. Stop at the end of the statement or short block. ` +
	`Start with a newline if the cursor's line is complete.`

// Format returns the format for a budget of tokens.
func Format(tokens int) completion.Format {
	return func(req predict.Request, body model.Body) (completion.Question, error) {
		system := fmt.Sprintf(instruction, cmp.Or(prompt.Label(req.File.Language), "source"))
		path := prompt.Label(req.File.Path)
		layout := prompt.Layout{Fixed: len(system) + len(lastTurn(path, prompt.Parts{})), Snippet: snippet, Turns: true}
		parts, err := prompt.Build(req, tokens, layout)

		body.Messages = []model.Message{{Role: "system", Content: system}}
		for _, message := range parts.Messages {
			body.Messages = append(body.Messages, model.Message(message))
		}
		body.Messages = append(body.Messages, model.Message{Role: "user", Content: lastTurn(path, parts)})
		return completion.Question{Call: model.Call{Path: "chat/completions", Body: body}, Parts: parts}, err
	}
}

func lastTurn(path string, parts prompt.Parts) string {
	return parts.Context + "File: " + path + "\n<code_before_cursor>\n" + parts.Before +
		"</code_before_cursor><code_after_cursor>" + parts.After + "</code_after_cursor>"
}

func snippet(s predict.Snippet) string {
	var lines string
	if s.EndLine > s.StartLine {
		lines = fmt.Sprintf("%d-%d", s.StartLine+1, s.EndLine)
	}
	var out strings.Builder
	out.WriteString("<context>\n")
	for _, field := range [][2]string{
		{"URI", cmp.Or(s.URI, s.Path)}, {"Lines", lines}, {"Language", s.Language}, {"Description", s.Description},
	} {
		if field[1] != "" {
			out.WriteString(field[0] + ": " + field[1] + "\n")
		}
	}
	return out.String() + "\n" + s.Text + "</context>\n"
}
