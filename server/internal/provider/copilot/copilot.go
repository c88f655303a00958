package copilot

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

const (
	// maxFile bounds a file, since the server needs the whole of it.
	maxFile = 1 << 20
	// restartPause keeps a server that crashes from being started at every key.
	restartPause = 5 * time.Second
)

// A Provider runs one server for one editor, from its first request on.
type Provider struct {
	life     context.Context
	settings config.Edit
	feedback bool

	// mu guards the fields below, and keeps one request's changes together.
	mu      sync.Mutex
	server  *server
	started time.Time
	// files holds what the server knows, by URI: masked text, and our own version numbers.
	files map[string]text.File
}

// New returns a provider whose server ends with life. Feedback lets it tell the server what was shown and accepted.
func New(life context.Context, settings config.Edit, feedback bool) *Provider {
	return &Provider{life: life, settings: settings, feedback: feedback}
}

// A receipt is a prediction's token.
type receipt struct {
	server  *server
	command command
}

// Predict implements predict.Predictor.
func (p *Provider) Predict(caller context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	if req.File.Doc.Len() > maxFile {
		return predict.Prediction{}, nil
	}
	if model.IsDryRun(caller) {
		body, _ := json.Marshal(opening(req.File, masked(req.File.Doc))) // strings and numbers always encode
		return predict.Prediction{}, model.Capture(caller, p.settings.CopilotCommand, body)
	}
	timeout := time.Duration(p.settings.Model.TimeoutMS) * time.Millisecond
	ctx, cancel := context.WithTimeout(caller, timeout)
	defer cancel()
	prediction, err := p.ask(ctx, req)
	if errors.Is(err, context.DeadlineExceeded) && caller.Err() == nil {
		err = fmt.Errorf("the Copilot server took over %v: check the network, or raise edit.model.timeout_ms", timeout)
	}
	return prediction, err
}

func (p *Provider) ask(ctx context.Context, req predict.Request) (predict.Prediction, error) {
	s, err := p.running(req.Manual)
	if err == nil {
		err = s.await(ctx)
	}
	if err != nil {
		return predict.Prediction{}, err
	}
	sent := p.synchronise(s, req)
	var result struct{ Edits []inlineEdit }
	params := object{"textDocument": object{"uri": sent.URI, "version": sent.Version}, "position": positionOf(sent.Doc, req.Cursor)}
	if err := s.call(ctx, "textDocument/copilotInlineEdit", params, &result); err != nil {
		return predict.Prediction{}, err
	}
	offered := slices.DeleteFunc(result.Edits, func(e inlineEdit) bool {
		return e.Document.URI != "" && e.Document.URI != sent.URI || e.Document.Version != nil && *e.Document.Version != sent.Version
	})
	prediction := rewrite.Prediction(req, edits(req, sent.Doc, offered))
	if len(prediction.Edits) > 0 && offered[0].Command != nil {
		prediction.Token = receipt{s, *offered[0].Command}
	}
	return prediction, nil
}

func (p *Provider) running(manual bool) (*server, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch {
	case p.server != nil && !p.server.gone():
		return p.server, nil
	case p.server != nil && !manual && time.Since(p.started) < restartPause:
		return nil, errGone
	}
	s, err := start(p.life, p.settings.CopilotCommand, p.settings.Model.Network.Environ()...)
	if err == nil {
		p.server, p.started, p.files = s, time.Now(), map[string]text.File{}
	}
	return s, err
}

// synchronise brings the server up to date, and returns the request's file as the server has it.
func (p *Provider) synchronise(s *server, req predict.Request) text.File {
	p.mu.Lock()
	defer p.mu.Unlock()
	files, uri := p.files, req.File.URI
	if s != p.server {
		files = map[string]text.File{} // it has gone, and its successor knows other things
	}
	for other := range files {
		if other != uri && !slices.ContainsFunc(req.Open, func(f text.File) bool { return f.URI == other }) {
			delete(files, other)
			s.notify("textDocument/didClose", object{"textDocument": object{"uri": other}})
		}
	}
	known, open := files[uri]
	if !open {
		known = text.File{URI: uri, Version: 1, Doc: masked(earliest(req))}
		s.notify("textDocument/didOpen", opening(req.File, known.Doc))
	}
	s.notify("textDocument/didFocus", object{"textDocument": object{"uri": uri}})
	current := masked(req.File.Doc)
	if edit := (text.Edit{End: known.Doc.Len(), Text: current.String()}).Minimal(known.Doc); !edit.IsEmpty() {
		known.Version++
		change := object{"range": span{positionOf(known.Doc, edit.Start), positionOf(known.Doc, edit.End)}, "text": edit.Text}
		s.notify("textDocument/didChange", object{"textDocument": object{"uri": uri, "version": known.Version}, "contentChanges": []object{change}})
	}
	known.Doc = current
	files[uri] = known
	return known
}

// earliest returns the file before its recent edits. The server predicts only from changes that it has seen.
func earliest(req predict.Request) text.Doc {
	for _, change := range req.History.Entries() {
		if change.Before.URI == req.File.URI && change.Before.Doc.Len() <= maxFile {
			return change.Before.Doc
		}
	}
	return req.File.Doc
}

func opening(file text.File, doc text.Doc) object {
	return object{"textDocument": object{"uri": file.URI, "languageId": file.Language, "version": 1, "text": doc.String()}}
}

// Feedback implements predict.Listener.
func (p *Provider) Feedback(prediction predict.Prediction, outcome predict.Outcome) {
	token, ours := prediction.Token.(receipt)
	switch {
	case !ours || !p.feedback:
	case outcome == predict.Shown:
		go token.server.notify("textDocument/didShowInlineEdit", object{"item": object{"command": token.command}})
	case outcome == predict.Accepted:
		go func() {
			ctx, cancel := context.WithTimeout(p.life, writeTimeout)
			defer cancel()
			_ = token.server.call(ctx, "workspace/executeCommand", token.command, nil)
		}()
	}
}
