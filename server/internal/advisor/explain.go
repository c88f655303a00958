package advisor

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"snek/server/internal/engine"
	"snek/server/internal/gather"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/text"
)

// A Prompt is a request that was built and not sent.
type Prompt struct {
	Provider string `json:"provider"`
	// URL and Body are empty when there is no request. Note then says why.
	URL  string          `json:"url,omitempty"`
	Body json.RawMessage `json:"body,omitempty"`
	Note string          `json:"note,omitempty"`
	// Budget is in bytes.
	Budget  int           `json:"budget"`
	Sources []gather.Part `json:"sources"`
	// Problems are the session's.
	Problems []string `json:"problems,omitempty"`
}

// Explain builds the request that a goal's model would get at a place.
func (a *Advisor) Explain(ctx context.Context, goal engine.Kind, file text.File, cursor int) (Prompt, error) {
	a.mu.Lock()
	entry := a.roster.entries[goal][engine.Model]
	req, usable := a.request(engine.Job{Source: engine.Model, View: engine.View{File: file, Cursor: cursor}, Request: engine.Request{Manual: true}})
	gatherer, query := a.gatherer(goal), a.query(goal, req)
	p := Prompt{Provider: entry.Name, Budget: prompt.Bytes(query.Tokens), Problems: a.roster.session.Problems}
	a.mu.Unlock()

	if !usable {
		p.Sources, p.Note = []gather.Part{}, "nothing is sent from the diff under a commit message"
		return p, nil
	}
	req.Context, p.Sources = gatherer.Explain(ctx, query)
	if entry.Provider == nil {
		setting := [...]string{engine.GhostText: "provider", engine.NextEdit: "edit.provider"}[goal]
		p.Provider = builtinName
		p.Note = fmt.Sprintf("the built-in predictor sends nothing and uses no rules or pins; with %s set, a model would get these", setting)
		return p, nil
	}
	ctx, captured := model.DryRun(ctx)
	_, err := a.consult(ctx, entry, req, func(predict.Prediction) {})
	switch p.URL, p.Body = captured.URL, captured.Body; {
	case p.Body != nil:
		p.settle(req.File.Path)
	case err == nil || errors.Is(err, model.ErrDryRun):
		p.Note = "this provider makes no request here; if it did, it could use these"
	default:
		return Prompt{}, err
	}
	return p, nil
}

// settle checks the sources against the body, and accounts for the rest of it.
func (p *Prompt) settle(path string) {
	var all strings.Builder
	for _, field := range p.fields() {
		if field.isText() {
			all.WriteString(field.value)
		}
	}
	body := prompt.Unescape(all.String())
	rest := gather.Part{Source: "current file", Name: path, Sent: len(body), Masked: gather.MaskedBytes(body), Note: "with the format's own text"}
	for i := range p.Sources {
		part, found := &p.Sources[i], 0
		for line := range strings.Lines(part.Text) {
			if strings.Contains(body, strings.TrimSpace(line)) {
				found += len(line)
				continue
			}
			if part.Sent, part.Note = found, "cut by this provider's format"; found == 0 {
				part.Note = "dropped by this provider's format"
			}
			part.Masked = gather.MaskedBytes(part.Text[:found])
			break
		}
		rest.Sent, rest.Masked = max(rest.Sent-part.Sent, 0), max(rest.Masked-part.Masked, 0)
	}
	rest.Size = rest.Sent
	p.Sources = append(p.Sources, rest)
}

// A field is one value of a request's body, by its path.
type field struct {
	name, value string
	isString    bool
}

// isText tells what a model reads from the settings around it.
func (f field) isText() bool {
	return f.isString && (strings.Contains(f.value, "\n") || slices.ContainsFunc([]string{"prompt", "prefix", "suffix", "content", "text"},
		func(name string) bool { return strings.HasSuffix(f.name, name) }))
}

func (p *Prompt) fields() []field {
	var body any
	_ = json.Unmarshal(p.Body, &body) // No body has no fields.
	return flatten("", body)
}

func flatten(name string, value any) (fields []field) {
	switch value := value.(type) {
	case nil:
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			fields = append(fields, flatten(strings.TrimPrefix(name+"."+key, "."), value[key])...)
		}
	case []any:
		for i, element := range value {
			fields = append(fields, flatten(fmt.Sprintf("%s[%d]", name, i), element)...)
		}
	case string:
		fields = append(fields, field{name, value, true})
	default:
		fields = append(fields, field{name, fmt.Sprint(value), false})
	}
	return fields
}
