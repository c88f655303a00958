package fim

import (
	"strings"

	"snek/server/internal/config"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
)

// anchorStep is about how much may be typed before the suffix has to be read again.
const anchorStep = 256

// A Template renders one family's prompts for a server that takes them as they are.
type Template struct{ family *family }

// TemplateOf returns the template that a value of model.format names, or nil when it leaves that to the server.
func TemplateOf(format string) (*Template, error) {
	p, err := New(nil, config.Model{Format: format}, config.Completion{})
	if err != nil || p.family == nil {
		return nil, err
	}
	return &Template{p.family}, nil
}

// FormatOf returns the value of model.format that suits a model's name.
func FormatOf(modelName string) string {
	if f, _ := familyOf(modelName); f != nil {
		return f.name
	}
	return auto
}

// Stops returns the tokens that end a reply.
func (t *Template) Stops() []string { return t.family.stops }

// Render returns a prompt that ends with the last lines before the cursor, as the start of the
// middle. A key then only adds to the prompt's end, so a server's cache spares it the suffix.
func (t *Template) Render(req predict.Request, tokens int) (prompt.Parts, string, error) {
	f, path := t.family, prompt.Label(req.File.Path)
	p := page{context: " ", heading: f.heading(path), path: path}
	parts, err := prompt.Build(req, tokens, prompt.Layout{Fixed: len(f.render(p)), Snippet: f.snippet})
	if p.context = parts.Context; p.context == "" {
		p.heading = ""
	}
	anchor := strings.LastIndexByte(parts.Before[:len(parts.Before)/anchorStep*anchorStep], '\n') + 1
	p.before, p.after = parts.Before[:anchor], parts.After
	return parts, f.render(p) + parts.Before[anchor:], err
}
