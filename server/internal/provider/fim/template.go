package fim

import (
	"strings"

	"snek/server/internal/config"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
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

// Snippets renders a request's context in at most room bytes.
func (t *Template) Snippets(req predict.Request, room int) string {
	return prompt.Snippets(req.Context, room, t.family.snippet)
}

// Head returns a prompt up to where its middle starts.
func (t *Template) Head(file text.File, snippets, before, after string) string {
	p := page{context: snippets, path: prompt.Label(file.Path), before: before, after: after}
	if snippets != "" {
		p.heading = t.family.heading(p.path)
	}
	return t.family.render(p)
}

// Render returns a prompt that ends with the last lines before the cursor, as the start of the
// middle. A key then only adds to the prompt's end, so a server's cache spares it the suffix.
func (t *Template) Render(req predict.Request, tokens int) (prompt.Parts, string, error) {
	f, path := t.family, prompt.Label(req.File.Path)
	p := page{context: " ", heading: f.heading(path), path: path}
	parts, err := prompt.Build(req, tokens, prompt.Layout{Fixed: len(f.render(p)), Snippet: f.snippet})
	anchor := strings.LastIndexByte(parts.Before[:len(parts.Before)/anchorStep*anchorStep], '\n') + 1
	return parts, t.Head(req.File, parts.Context, parts.Before[:anchor], parts.After) + parts.Before[anchor:], err
}
