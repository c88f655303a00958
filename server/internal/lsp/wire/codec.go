// Package wire carries JSON-RPC messages in LSP's framing, within stated limits.
package wire

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/frame"
	"snek/server/internal/text"
)

// MaxNesting is the deepest JSON that an incoming message may hold.
const MaxNesting = 64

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

// readMessage decodes the next message into v. A bad one is a *refusal.
func readMessage(in io.Reader, v any) error {
	f, err := frame.Read(in)
	switch {
	case errors.Is(err, frame.ErrHeader):
		return &refusal{code: jsonrpc2.CodeParseError, message: err.Error(), fatal: true}
	case err != nil:
		return err
	case f.Unread > 0:
		message := fmt.Sprintf("message of %d bytes is over the size limit of %d MiB", f.Unread, frame.MaxBody>>20)
		return &refusal{code: jsonrpc2.CodeInvalidRequest, message: message, unread: f.Unread}
	}
	body := f.Body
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
