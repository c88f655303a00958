package editor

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
	"snek/server/internal/outgoing"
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

// Explain builds the request that the model for a kind of suggestion would get at a place.
func (e *Editor) Explain(ctx context.Context, kind engine.Kind, file text.File, cursor int) (Prompt, error) {
	for {
		s, err := e.await(ctx, file.URI, engine.Model)
		if err != nil {
			return Prompt{}, err
		}
		job := engine.Job{Source: engine.Model, View: engine.View{File: file, Cursor: cursor}, Request: engine.Request{Kind: kind, Manual: true}}
		if p, err := e.explain(ctx, s, job); !errors.Is(err, outgoing.ErrRulesChanged) {
			return p, err
		}
	}
}

func (e *Editor) explain(ctx context.Context, s *Snapshot, job engine.Job) (Prompt, error) {
	kind, doc := job.Request.Kind, s.Document(job.View.File.URI)
	entry := s.providers.models[kind]
	p := Prompt{Provider: entry.Name, Budget: prompt.Bytes(e.budget(s, kind).Tokens), Sources: []gather.Part{}, Problems: s.session.Problems}
	request, err := e.modelRequest(s, kind, s.request(job))
	if errors.Is(err, outgoing.ErrExcluded) && doc != nil {
		return Prompt{Note: err.Error() + ": " + doc.Verdict.Excluded, Sources: p.Sources}, nil
	} else if err != nil {
		p.Note = err.Error()
		return p, nil
	}
	request, p.Sources = request.Explained(ctx, s.gatherers[kind])
	if !entry.Exists() {
		setting := [...]string{engine.GhostText: "provider", engine.NextEdit: "edit.provider"}[kind]
		p.Provider = builtinName
		p.Note = fmt.Sprintf("the built-in predictor sends nothing and uses no rules or pins; with %s set, a model would get these", setting)
		return p, nil
	}
	ctx, captured := model.DryRun(ctx)
	_, err = entry.Predict(ctx, request, func(predict.Prediction) {})
	switch p.URL, p.Body = captured.URL, captured.Body; {
	case p.Body != nil:
		p.checkAgainstBody(doc.Path)
	case err == nil || errors.Is(err, model.ErrDryRun):
		p.Note = "this provider makes no request here; if it did, it could use these"
	default:
		return Prompt{}, err
	}
	return p, nil
}

// checkAgainstBody marks the sources that the provider's format cut or dropped, and counts the rest of the body as the current file.
func (p *Prompt) checkAgainstBody(path string) {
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
