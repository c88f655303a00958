// Package langserver asks an editor's language servers, through the editor, and reads their answers.
// A server that fails, or whose answer cannot be read, has said nothing.
package langserver

import (
	"context"
	"encoding/json"
	"net/url"

	"snek/server/internal/position"
	"snek/server/internal/text"
)

// A Question is the parameters of snek/languageServer.
type Question struct {
	// URI is the open document whose servers are asked.
	URI    string `json:"uri"`
	Method string `json:"method"`
	Params any    `json:"params"`
	// Server, if set, names the only server to ask.
	Server string `json:"server,omitempty"`
}

// An Answer is one server's result, with positions in its own encoding.
type Answer struct {
	Name     string            `json:"name"`
	Encoding position.Encoding `json:"positionEncoding"`
	Result   json.RawMessage   `json:"result"`
}

// A Client asks the servers of one editor. Its methods block until the editor answers.
type Client struct {
	// Ask returns no answers when there is no server, or none answers in time.
	Ask func(context.Context, Question) []Answer
	// Encoding is that of the positions in questions.
	Encoding position.Encoding
}

// askAt asks the servers of the open document via about a place in a file, which need not be open.
func (c Client) askAt(ctx context.Context, via, method string, file text.File, offset int, params map[string]any) []Answer {
	params["textDocument"] = map[string]string{"uri": file.URI}
	params["position"] = c.Encoding.Position(file.Doc, offset)
	return c.Ask(ctx, Question{URI: via, Method: method, Params: params})
}

// A Diagnostic is a server's complaint about a range of a file.
type Diagnostic struct {
	Range position.Range `json:"range"`
	// Severity is 1 for an error, 2 for a warning, and more for what is milder.
	Severity int    `json:"severity"`
	Message  string `json:"message"`
}

// PathOf returns the absolute path that a file URI names, and any other URI as it is.
// Editors and servers escape the same path differently, so files are compared by it.
func PathOf(uri string) string {
	if parsed, err := url.Parse(uri); err == nil && parsed.Scheme == "file" {
		return parsed.Path
	}
	return uri
}

// URIOf returns the URI of an absolute path.
func URIOf(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }
