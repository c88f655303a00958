package model

import (
	"context"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

// maxText bounds a reply's text.
const maxText = 64 << 10

// A Call is one request for text.
type Call struct {
	// Path is relative to the base URL, such as "completions".
	Path string
	Body Body
	// Manual is set when the user asked. Such a call is tried during a back-off,
	// unless the server itself named the wait.
	Manual bool
}

// Body holds the fields of OpenAI's completion and chat requests that snek uses.
type Body struct {
	Model       string    `json:"model"`
	Prompt      *string   `json:"prompt,omitempty"`
	Suffix      string    `json:"suffix,omitempty"`
	Messages    []Message `json:"messages,omitempty"`
	Stop        []string  `json:"stop,omitempty"`
	MaxTokens   int       `json:"max_tokens,omitempty"`
	Temperature *float64  `json:"temperature,omitempty"`
}

// A Message is one turn of a chat.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A Reply is a model's text.
type Reply struct {
	Text string
	// Cut is set when a limit or the caller ended the text, so its last line may be half a line.
	Cut bool
}

// Stream asks for text and returns as soon as the server gives a finish reason.
// Until then it passes more the text so far, each time that grows, and stops the
// model when more returns false. A reply without a finish reason is an error.
func (c *Client) Stream(ctx context.Context, call Call, more func(soFar string) bool) (Reply, error) {
	body := struct {
		Body
		Stream bool `json:"stream"`
	}{call.Body, true}
	return c.Read(ctx, Request{Path: call.Path, Body: body, Manual: call.Manual}, Choices, more)
}

// Progress is what one event says of the reply as a whole.
type Progress uint8

const (
	// Unrelated marks an event that is no part of a model's reply.
	Unrelated Progress = iota
	// Going means that more follows.
	Going
	// Finished means that the model ended the reply itself.
	Finished
	// Limited means that a limit ended it.
	Limited
)

// A Decoder reads one event of a reply: its piece of the text, and its progress.
type Decoder func(event gjson.Result) (piece string, progress Progress)

// Choices is the Decoder of OpenAI's completion and chat replies, streamed or not.
func Choices(event gjson.Result) (string, Progress) {
	choice := event.Get("choices.0")
	switch finish := strings.ToLower(choice.Get("finish_reason").Str); {
	case !choice.Exists():
		return "", Unrelated
	case finish == "":
		return textOf(choice), Going
	case isNaturalEnd(finish):
		return textOf(choice), Finished
	}
	return textOf(choice), Limited
}

// Read is Stream for any API. The reply may be server-sent events, one JSON
// value a line, or a single value. A nil more never stops the model.
func (c *Client) Read(ctx context.Context, req Request, decode Decoder, more func(soFar string) bool) (Reply, error) {
	var reply Reply
	err := c.request(ctx, req, func(body io.Reader) (ended bool, err error) {
		reply, ended, err = c.readReply(body, decode, more)
		return ended, err
	})
	return reply, err
}

func (c *Client) readReply(body io.Reader, decode Decoder, more func(string) bool) (reply Reply, ended bool, err error) {
	var text strings.Builder
	unfinished := errGarbage
	for raw, err := range events(body) {
		if err != nil {
			return Reply{}, false, err
		}
		event := gjson.ParseBytes(raw)
		if problem := event.Get("error"); problem.Type != gjson.Null || strings.EqualFold(event.Get("choices.0.finish_reason").Str, "error") {
			return Reply{}, false, c.refused(http.StatusOK, problem.Raw)
		}
		piece, progress := decode(event)
		if progress != Unrelated {
			unfinished = errUnfinished
		}
		if text.Len()+len(piece) > maxText {
			return Reply{}, false, errTooLong
		}
		text.WriteString(piece)
		if progress == Finished || progress == Limited {
			return Reply{Text: text.String(), Cut: progress == Limited}, true, nil
		}
		if piece != "" && more != nil && !more(text.String()) {
			return Reply{Text: text.String(), Cut: true}, false, nil
		}
	}
	return Reply{}, false, unfinished
}

func textOf(choice gjson.Result) string {
	for _, path := range [...]string{"text", "delta.content", "message.content"} {
		content := choice.Get(path)
		piece := content.Str
		if content.IsArray() { // Parts of other types hold reasoning.
			for _, part := range content.Get(`#(type=="text")#.text`).Array() {
				piece += part.Str
			}
		}
		if piece != "" {
			return piece
		}
	}
	return ""
}

func isNaturalEnd(finish string) bool {
	switch finish {
	case "stop", "stop_sequence", "eos", "eos_token", "end_turn", "tool_calls":
		return true
	}
	return false
}
