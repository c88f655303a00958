package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// maxBody is the daemon's limit on a message. A larger one is passed on unread.
const maxBody = 16 << 20

var errUnframed = errors.New("not an LSP frame")

// A message is a frame's bytes, with the few fields that the shim looks at.
type message struct {
	raw []byte
	// unread is the part of the body that is still in the stream.
	unread int64

	ID     json.RawMessage `json:"id"`
	Method string          `json:"method"`
	Result json.RawMessage `json:"result"`
	Params struct {
		TextDocument struct {
			URI string `json:"uri"`
		} `json:"textDocument"`
	} `json:"params"`
}

// readMessage reads one frame. With an error, raw holds what was consumed.
func readMessage(in *bufio.Reader) (message, error) {
	var m message
	length := int64(-1)
	for {
		line, err := in.ReadSlice('\n')
		m.raw = append(m.raw, line...)
		name, value, isField := strings.Cut(strings.TrimSpace(string(line)), ":")
		switch {
		case errors.Is(err, bufio.ErrBufferFull) || len(m.raw) > in.Size():
			return m, errUnframed
		case err != nil:
			return m, err
		case name == "" && length >= 0:
			return m, m.readBody(in, length)
		case name == "" && len(m.raw) == len(line):
		case !isField || strings.HasPrefix(name, "{"):
			return m, errUnframed
		case strings.EqualFold(name, "Content-Length"):
			if length, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil || length < 0 {
				return m, errUnframed
			}
		}
	}
}

func (m *message) readBody(in io.Reader, length int64) error {
	if length > maxBody {
		m.unread = length
		return nil
	}
	header := len(m.raw)
	m.raw = append(m.raw, make([]byte, length)...)
	n, err := io.ReadFull(in, m.raw[header:])
	m.raw = m.raw[:header+n]
	_ = json.Unmarshal(m.raw[header:], m) // Refusing a malformed message is the daemon's job.
	return err
}

func (m message) isRequest() bool { return m.Method != "" && m.ID != nil }

func frame(format string, args ...any) []byte {
	body := fmt.Sprintf(`{"jsonrpc":"2.0",`+format+`}`, args...)
	return fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
}
