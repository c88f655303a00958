// Package wire carries JSON-RPC messages in LSP's framing, within stated limits.
package wire

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/internal/text"
)

// Limits on one incoming message.
const (
	MaxBody    = 16 << 20
	MaxNesting = 64
	maxHeader  = 4 << 10
)

// A refusal is a message that gets an error in reply.
type refusal struct {
	code    int64
	message string
	// id is the request's, where it could be read.
	id json.RawMessage
	// unread is how much of the message is still in the stream.
	unread int64
	// fatal is set when the next message's start cannot be found.
	fatal bool
}

func (r *refusal) Error() string { return r.message }

func badHeader(cause string) error {
	return &refusal{code: jsonrpc2.CodeParseError, message: "malformed header: " + cause, fatal: true}
}

// readHeader returns the length of the body that follows.
func readHeader(in *bufio.Reader) (int64, error) {
	length, size := int64(-1), 0
	for {
		raw, err := in.ReadSlice('\n')
		if size += len(raw); size > maxHeader || errors.Is(err, bufio.ErrBufferFull) {
			return 0, badHeader(fmt.Sprintf("it is over the limit of %d bytes", maxHeader))
		}
		if err != nil {
			return 0, err
		}
		line := strings.TrimSpace(string(raw))
		name, value, isField := strings.Cut(line, ":")
		switch {
		case line == "" && length >= 0:
			return length, nil
		case line == "" && size == len(raw):
			// Some clients end a body with a newline that they do not count.
		case line == "" || !isField || strings.HasPrefix(name, "{"):
			return 0, badHeader("a message must begin with Content-Length")
		case strings.EqualFold(name, "Content-Length"):
			if length, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil || length < 0 {
				return 0, badHeader("Content-Length is not a number of bytes")
			}
		}
	}
}

// readMessage decodes the next message into v. A bad one is a *refusal.
func readMessage(in *bufio.Reader, v any) error {
	length, err := readHeader(in)
	if err != nil {
		return err
	}
	if length > MaxBody {
		message := fmt.Sprintf("message of %d bytes is over the size limit of %d MiB", length, MaxBody>>20)
		return &refusal{code: jsonrpc2.CodeInvalidRequest, message: message, unread: length}
	}
	body := make([]byte, length)
	if _, err := io.ReadFull(in, body); err != nil {
		return err
	}
	if nesting(body) > MaxNesting {
		message := fmt.Sprintf("message is over the nesting limit of %d levels", MaxNesting)
		return &refusal{code: jsonrpc2.CodeInvalidRequest, message: message, id: idOf(body)}
	}
	body = bytes.TrimSpace(body)
	keepColumns(body)
	var syntax *json.SyntaxError
	switch err := json.Unmarshal(body, v); {
	case errors.As(err, &syntax):
		return &refusal{code: jsonrpc2.CodeParseError, message: fmt.Sprintf("malformed JSON at byte %d", syntax.Offset)}
	case err != nil || body[0] != '{':
		message := "not a JSON-RPC message: it must be one object with a method or a result"
		return &refusal{code: jsonrpc2.CodeInvalidRequest, message: message, id: idOf(body)}
	}
	return nil
}

// nesting returns the depth of a JSON text, and stops counting past the limit.
func nesting(body []byte) int {
	depth, deepest, quoted := 0, 0, false
	for i := 0; i < len(body) && deepest <= MaxNesting; i++ {
		switch c := body[i]; {
		case c == '"':
			quoted = !quoted
		case quoted && c == '\\':
			i++
		case quoted:
		case c == '{' || c == '[':
			depth++
			deepest = max(deepest, depth)
		case c == '}' || c == ']':
			depth--
		}
	}
	return deepest
}

// keepColumns replaces each byte of invalid UTF-8 with one byte. The JSON
// decoder would put three in its place, and shift every later column.
func keepColumns(body []byte) {
	if utf8.Valid(body) {
		return
	}
	for at := 0; at < len(body); {
		r, size := utf8.DecodeRune(body[at:])
		if r == utf8.RuneError && size == 1 {
			body[at] = text.Opaque[0]
		}
		at += size
	}
}

// idOf finds a request's id among the members that come before any unreadable one.
func idOf(body []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(body))
	if open, err := decoder.Token(); err != nil || open != json.Delim('{') {
		return nil
	}
	for decoder.More() {
		var value json.RawMessage
		name, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			break
		}
		if name == "id" && json.Unmarshal(value, new(jsonrpc2.ID)) == nil {
			return value
		}
	}
	return nil
}

func frame(v any) ([]byte, error) {
	body, err := json.Marshal(v)
	if err != nil {
		return nil, err
	}
	return append(fmt.Appendf(make([]byte, 0, len(body)+32), "Content-Length: %d\r\n\r\n", len(body)), body...), nil
}
