package model

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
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
	Model               string    `json:"model"`
	Prompt              *string   `json:"prompt,omitempty"`
	Suffix              string    `json:"suffix,omitempty"`
	Messages            []Message `json:"messages,omitempty"`
	Stop                []string  `json:"stop,omitempty"`
	MaxTokens           int       `json:"max_tokens,omitempty"`
	MaxCompletionTokens int       `json:"max_completion_tokens,omitempty"`
	Temperature         *float64  `json:"temperature,omitempty"`
	ReasoningEffort     string    `json:"reasoning_effort,omitempty"`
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
	body, err := encode(call.Body)
	if err != nil {
		return Reply{}, fmt.Errorf("the model's settings cannot be sent: %w", err)
	}
	var reply Reply
	out := outgoing{method: http.MethodPost, path: call.Path, body: body, manual: call.Manual}
	err = c.send(ctx, out, func(body io.Reader) (ended bool, err error) {
		reply, ended, err = c.readReply(body, more)
		return ended, err
	})
	return reply, err
}

func encode(body Body) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Body
		Stream bool `json:"stream"`
	}{body, true})
	return out.Bytes(), err
}

func (c *Client) readReply(body io.Reader, more func(string) bool) (reply Reply, ended bool, err error) {
	var text strings.Builder
	unfinished := errGarbage
	for raw, err := range events(body) {
		if err != nil {
			return Reply{}, false, err
		}
		event := gjson.ParseBytes(raw)
		choice := event.Get("choices.0")
		finish := strings.ToLower(choice.Get("finish_reason").Str)
		if problem := event.Get("error"); problem.Type != gjson.Null || finish == "error" {
			return Reply{}, false, c.refused(http.StatusOK, problem.Raw)
		}
		if choice.Exists() {
			unfinished = errUnfinished
		}
		piece := textOf(choice)
		if text.Len()+len(piece) > maxText {
			return Reply{}, false, errTooLong
		}
		text.WriteString(piece)
		if finish != "" {
			return Reply{Text: text.String(), Cut: !isNaturalEnd(finish)}, true, nil
		}
		if piece != "" && !more(text.String()) {
			return Reply{Text: text.String(), Cut: true}, false, nil
		}
	}
	return Reply{}, false, unfinished
}

func textOf(choice gjson.Result) string {
	for _, path := range [...]string{"text", "delta.content", "message.content"} {
		if piece := choice.Get(path).Str; piece != "" {
			return piece
		}
	}
	return ""
}

func isNaturalEnd(finish string) bool {
	switch finish {
	case "stop", "stop_sequence", "eos", "eos_token", "end_turn":
		return true
	}
	return false
}
