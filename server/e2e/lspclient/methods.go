package lspclient

import (
	"encoding/json"
	"net/url"
)

// Position counts from 0. Its character is in the negotiated encoding.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range ends before End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Change replaces a range, or the whole text if it has none.
type Change struct {
	Range *Range `json:"range,omitempty"`
	Text  string `json:"text"`
}

// Insertion returns the change that puts text at a position.
func Insertion(at Position, text string) Change {
	return Change{Range: &Range{at, at}, Text: text}
}

// Item is one inline completion.
type Item struct {
	InsertText string `json:"insertText"`
	Range      *Range `json:"range"`
}

// Items decodes each form of an inline completion result: null, an array or a list.
type Items []Item

func (items *Items) UnmarshalJSON(raw []byte) error {
	if raw[0] != '{' {
		return json.Unmarshal(raw, (*[]Item)(items))
	}
	return json.Unmarshal(raw, &struct {
		Items *Items `json:"items"`
	}{items})
}

// Hello is what a client says of itself.
type Hello struct {
	// Encodings are offered in this order; none means UTF-16.
	Encodings []string
	// Settings are the editor's options.
	Settings Object
}

// FileURI returns the URI of an absolute path.
func FileURI(path string) string {
	return (&url.URL{Scheme: "file", Path: path}).String()
}

// Initialize shakes hands and returns the server's capabilities.
func (c *Client) Initialize(hello Hello) (Object, error) {
	capabilities := Object{"textDocument": Object{"inlineCompletion": Object{}}}
	if hello.Encodings != nil {
		capabilities["general"] = Object{"positionEncodings": hello.Encodings}
	}
	params := Object{"processId": nil, "rootUri": FileURI(c.cmd.Dir), "capabilities": capabilities}
	if hello.Settings != nil {
		params["initializationOptions"] = hello.Settings
	}
	var result struct{ Capabilities Object }
	if err := c.Call("initialize", params, &result); err != nil {
		return nil, err
	}
	return result.Capabilities, c.Notify("initialized", Object{})
}

// DidOpen opens a document at version 1.
func (c *Client) DidOpen(uri, language, text string) error {
	document := Object{"uri": uri, "languageId": language, "version": 1, "text": text}
	return c.Notify("textDocument/didOpen", Object{"textDocument": document})
}

// DidChange applies changes in order.
func (c *Client) DidChange(uri string, version int, changes ...Change) error {
	document := Object{"uri": uri, "version": version}
	return c.Notify("textDocument/didChange", Object{"textDocument": document, "contentChanges": changes})
}

// DidClose closes a document.
func (c *Client) DidClose(uri string) error {
	return c.Notify("textDocument/didClose", Object{"textDocument": Object{"uri": uri}})
}

// RequestInlineCompletion asks as an editor does after a key. Its Result decodes into Items.
func (c *Client) RequestInlineCompletion(uri string, at Position) (int64, error) {
	const automatic = 2
	return c.Request("textDocument/inlineCompletion", Object{
		"textDocument": Object{"uri": uri}, "position": at, "context": Object{"triggerKind": automatic},
	})
}

// InlineCompletion is RequestInlineCompletion followed by Result.
func (c *Client) InlineCompletion(uri string, at Position) (Items, error) {
	id, err := c.RequestInlineCompletion(uri, at)
	if err != nil {
		return nil, err
	}
	var items Items
	err = c.Result(id, &items)
	return items, err
}

// Inline calls snek/inline, which counts as a manual trigger.
func (c *Client) Inline(uri string, at Position) (string, error) {
	var result struct{ Text string }
	err := c.Call("snek/inline", Object{"uri": uri, "line": at.Line, "character": at.Character}, &result)
	return result.Text, err
}
