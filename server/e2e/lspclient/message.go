package lspclient

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"snek/server/frame"
)

// Message is a request, notification or response from the server.
type Message struct {
	Version string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id"`
	Method  string          `json:"method"`
	Params  json.RawMessage `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   *Error          `json:"error"`
}

// Error is the error of a response.
type Error struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s (%d)", e.Message, e.Code)
}

// Frame puts a header before a body.
func Frame(body string) string {
	return string(frame.Encode([]byte(body)))
}

func readMessage(r io.Reader) (Message, error) {
	f, err := frame.Read(r)
	switch {
	case errors.Is(err, io.EOF) && len(f.Raw) == 0:
		return Message{}, ErrClosed
	case err != nil:
		return Message{}, fmt.Errorf("stdout holds a bad frame: %w: %.200q", err, f.Raw)
	case !bytes.Equal(f.Raw, frame.Encode(f.Body)):
		// Read forgives stray output before a header, which editors do not.
		return Message{}, fmt.Errorf("stdout holds a bad header: %.200q", f.Raw)
	}
	var m Message
	if err := json.Unmarshal(f.Body, &m); err != nil {
		return Message{}, fmt.Errorf("stdout holds bad JSON: %w: %q", err, f.Body)
	}
	validResponse := m.ID != nil && (m.Result == nil) != (m.Error == nil)
	if m.Version != "2.0" || m.Method == "" && !validResponse {
		return Message{}, fmt.Errorf("stdout holds a message that is not JSON-RPC 2.0: %s", f.Body)
	}
	return m, nil
}
