// Package predictedit has any chat model name the next edit through a tool call.
package predictedit

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/rewrite"
	"snek/server/internal/text"
)

// ErrNotAsked means that nobody asked for this prediction, so nothing was sent.
// A chat model is too slow and too dear to ask after every pause.
var ErrNotAsked = errors.New("predict-edit answers only when asked")

const (
	cursor      = "<|cursor|>"
	instruction = "You predict a programmer's next edit from their recent edits and the code around their cursor, which " + cursor +
		" marks. Call the edit tool once, with one small change inside the window. Never undo a recent edit. " +
		"If nothing should change, leave find and replace empty."
	tools = `[{"type":"function","function":{"name":"edit","description":"Replace text in the window.","parameters":{"type":"object","properties":{` +
		`"find":{"type":"string","description":"Exact text that occurs once in the window."},` +
		`"replace":{"type":"string","description":"The text to put in its place."}},"required":["find","replace"],"additionalProperties":false}}}]`
)

var shape = rewrite.Shape{
	Fixed: len(instruction) + len(tools) + len(turn(rewrite.Material{History: " "}, "")) + len(cursor) + 32, Paths: 1, Copies: 1,
	Reach: 10, RegionTokens: 700, Events: 8,
	Event:   func(e rewrite.Event) string { return "--- " + e.Path + "\n+++ " + e.Path + "\n" + e.Hunk + "\n" },
	Snippet: func(s predict.Snippet) string { return "<context>\nFile: " + s.Path + "\n" + s.Text + "</context>\n" },
}

func turn(m rewrite.Material, language string) string {
	if m.History != "" {
		m.History = "Recent edits, oldest first:\n" + m.History + "\n"
	}
	return m.Context + m.History + "File: " + m.Path + "\nLanguage: " + language + "\n<|window|>\n" + m.Region.Shown(cursor) + "<|/window|>"
}

// A Provider predicts next edits with a chat model.
type Provider struct {
	Client   *model.Client
	Settings config.Edit
}

// Predict implements predict.Predictor.
func (p Provider) Predict(ctx context.Context, req predict.Request, _ func(predict.Prediction)) (predict.Prediction, error) {
	if !req.Manual && !req.ThisFileOnly {
		return predict.Prediction{}, ErrNotAsked
	}
	name, err := p.Client.Name(ctx, req.Manual)
	if err != nil {
		return predict.Prediction{}, err
	}
	material, err := rewrite.Gather(req, p.Settings, shape)
	if err != nil {
		return predict.Prediction{}, err
	}
	messages := []model.Message{
		{Role: "system", Content: instruction},
		{Role: "user", Content: turn(material, prompt.Head(prompt.Label(req.File.Language), 32))},
	}
	body := struct {
		model.Body
		Tools json.RawMessage `json:"tools"`
		// Choice names no tool, since llama.cpp reads it only as a string.
		Choice string `json:"tool_choice"`
		Stream bool   `json:"stream"`
	}{
		model.Body{Model: name, Messages: messages, MaxTokens: material.MaxTokens, Temperature: &p.Settings.Model.Temperature},
		json.RawMessage(tools), "required", true,
	}

	var arguments strings.Builder
	decode := func(event gjson.Result) (string, model.Progress) {
		arguments.WriteString(argumentsIn(event))
		return model.Choices(event)
	}
	reply, err := p.Client.Read(ctx, model.Request{Path: "chat/completions", Body: body, Manual: req.Manual}, decode, nil)
	if err != nil || reply.Cut {
		return predict.Prediction{}, err
	}
	if arguments.Len() == 0 {
		// A server that cannot force a call may give the arguments as its message.
		arguments.WriteString(reply.Text[max(strings.IndexByte(reply.Text, '{'), 0):])
	}
	return rewrite.Prediction(req, edits(material.Region, arguments.String())), nil
}

// argumentsIn returns an event's piece of the first call's arguments.
func argumentsIn(event gjson.Result) string {
	choice := event.Get("choices.0")
	call := choice.Get("delta.tool_calls.0")
	if !call.Exists() {
		call = choice.Get("message.tool_calls.0")
	}
	if call.Get("index").Int() != 0 {
		return ""
	}
	return call.Get("function.arguments").String()
}

// edits applies a call inside the window, if its find names exactly one place there.
func edits(window rewrite.Region, arguments string) []text.Edit {
	var call struct {
		Find    string  `json:"find"`
		Replace *string `json:"replace"`
	}
	if json.NewDecoder(strings.NewReader(arguments)).Decode(&call) != nil || call.Find == "" || call.Replace == nil {
		return nil
	}
	shown := window.Shown("")
	if strings.Contains(call.Find, cursor) {
		shown = window.Shown(cursor)
	}
	at := strings.Index(shown, call.Find)
	if at < 0 || at != strings.LastIndex(shown, call.Find) {
		return nil
	}
	return window.Replace(strings.ReplaceAll(shown[:at]+*call.Replace+shown[at+len(call.Find):], cursor, ""))
}
