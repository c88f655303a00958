// Package inline asks a base model to continue the text before the cursor.
package inline

import (
	"snek/server/internal/completion"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

// Format returns the format for a budget of tokens.
func Format(tokens int) completion.Format {
	return func(req predict.Request, body model.Body) (completion.Question, error) {
		parts, prefix, err := prompt.BuildPlain(req, tokens, true)
		if prefix == "" {
			prefix = "\n" // servers refuse an empty prompt
		}
		body.Prompt = &prefix
		return completion.Question{Call: model.Call{Path: "completions", Body: body}, Parts: parts}, err
	}
}
