// Package codestral asks Mistral's fill-in-the-middle API, which adds the control tokens itself.
package codestral

import (
	"snek/server/internal/model"
	"snek/server/internal/provider"
	"snek/server/internal/provider/ghost"
	"snek/server/internal/provider/prompt"
)

// Stops are the tokens that end a reply of this family.
var Stops = []string{"[PREFIX]", "[SUFFIX]", "[MIDDLE]", "</s>"}

// Heading returns the line that starts a file in a prompt with several.
func Heading(path string) string { return "+++++ " + path + "\n" }

// Snippet renders another file.
func Snippet(s provider.Snippet) string { return Heading(s.Path) + prompt.Described(s) + "\n" }

// Format returns the format for a budget of tokens.
func Format(tokens int) ghost.Format {
	return func(req provider.Request, body model.Body) (ghost.Question, error) {
		heading := Heading(prompt.Label(req.File.Path))
		parts, err := prompt.Build(req, tokens, prompt.Layout{Fixed: len(heading), Snippet: Snippet})
		body.Prompt, body.Suffix = &parts.Before, parts.After
		if parts.Context != "" {
			body.Prompt = new(parts.Context + heading + parts.Before)
		}
		return ghost.Question{Call: model.Call{Path: "fim/completions", Body: body}, Parts: parts, Stops: Stops}, err
	}
}
