// Package codestral asks Mistral's fill-in-the-middle API, which adds the control tokens itself.
package codestral

import (
	"snek/server/internal/completion"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

// Stops are the tokens that end a reply of this family.
var Stops = []string{"[PREFIX]", "[SUFFIX]", "[MIDDLE]", "</s>"}

// Heading returns the line that starts a file in a prompt with several.
func Heading(path string) string { return "+++++ " + path + "\n" }

// Snippet renders another file.
func Snippet(s predict.Snippet) string { return Heading(s.Path) + prompt.Described(s) + "\n" }

// Format returns the format for a budget of tokens.
func Format(tokens int) completion.Format {
	return func(req predict.Request, body model.Body) (completion.Question, error) {
		heading := Heading(prompt.Label(req.File.Path))
		parts, err := prompt.Build(req, tokens, prompt.Layout{Fixed: len(heading), Snippet: Snippet})
		body.Prompt, body.Suffix = &parts.Before, parts.After
		if parts.Context != "" {
			body.Prompt = new(parts.Context + heading + parts.Before)
		}
		return completion.Question{Call: model.Call{Path: "fim/completions", Body: body}, Parts: parts, Stops: Stops}, err
	}
}
