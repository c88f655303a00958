package lspclient

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/textproto"
	"strconv"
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
	return fmt.Sprintf("Content-Length: %d\r\n\r\n%s", len(body), body)
}

func readMessage(r *bufio.Reader) (Message, error) {
	if _, err := r.Peek(1); errors.Is(err, io.EOF) {
		return Message{}, ErrClosed
	}
	header, err := textproto.NewReader(r).ReadMIMEHeader()
	if err != nil {
		return Message{}, fmt.Errorf("stdout holds a bad header: %w", err)
	}
	length, err := strconv.ParseUint(header.Get("Content-Length"), 10, 31)
	header.Del("Content-Type")
	if err != nil || len(header) != 1 {
		return Message{}, fmt.Errorf("stdout holds a bad header: %q", header)
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(r, body); err != nil {
		return Message{}, fmt.Errorf("stdout ends inside a message: %w", err)
	}
	var m Message
	if err := json.Unmarshal(body, &m); err != nil {
		return Message{}, fmt.Errorf("stdout holds bad JSON: %w: %q", err, body)
	}
	validResponse := m.ID != nil && (m.Result == nil) != (m.Error == nil)
	if m.Version != "2.0" || m.Method == "" && !validResponse {
		return Message{}, fmt.Errorf("stdout holds a message that is not JSON-RPC 2.0: %s", body)
	}
	return m, nil
}
