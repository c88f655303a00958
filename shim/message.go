package main

import (
	"encoding/json"
	"fmt"
	"io"

	"snek/server/frame"
)

// A message is a frame's bytes, with the few fields that the shim looks at.
type message struct {
	raw []byte
	// unread is the length of an oversized body, which is still in the stream and is passed on as it is.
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
func readMessage(in io.Reader) (message, error) {
	f, err := frame.Read(in)
	m := message{raw: f.Raw, unread: f.Unread}
	_ = json.Unmarshal(f.Body, &m) // Refusing a malformed message is the daemon's job.
	return m, err
}

func (m message) isRequest() bool { return m.Method != "" && m.ID != nil }

// encode frames a JSON-RPC message whose other members are given as by fmt.Sprintf.
func encode(format string, args ...any) []byte {
	return frame.Encode(fmt.Appendf(nil, `{"jsonrpc":"2.0",`+format+`}`, args...))
}
