// Package inline asks a base model to continue the text before the cursor.
package inline

import (
	"snek/server/internal/model"
	"snek/server/internal/provider"
	"snek/server/internal/provider/ghost"
	"snek/server/internal/provider/prompt"
)

// Format returns the format for a budget of tokens.
func Format(tokens int) ghost.Format {
	return func(req provider.Request, body model.Body) (ghost.Question, error) {
		parts, prefix, err := prompt.BuildPlain(req, tokens, true)
		if prefix == "" {
			prefix = "\n" // servers refuse an empty prompt
		}
		body.Prompt = &prefix
		return ghost.Question{Call: model.Call{Path: "completions", Body: body}, Parts: parts}, err
	}
}
