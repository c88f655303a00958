package main

import (
	"bufio"
	"bytes"
	"io"
	"slices"
	"testing"
)

// Whatever arrives, the shim must be able to pass on exactly the bytes that it read.
func FuzzReadMessageKeepsEveryByte(f *testing.F) {
	f.Add(encode(`"id":1,"method":"initialize"`))
	f.Add(slices.Concat(encode(`"method":"textDocument/didOpen","params":{"textDocument":{"uri":"a"}}`),
		encode(`"method":"textDocument/didChange","params":{"textDocument":{"uri":"a"}}`)))
	f.Add([]byte("\r\ncontent-length:2\n\n{}{"))
	f.Add([]byte("Content-Length: 99999999\r\n\r\n{"))
	f.Fuzz(func(t *testing.T, input []byte) {
		in, j := bufio.NewReader(bytes.NewReader(input)), newJournal()
		var passed []byte
		for {
			m, err := readMessage(in)
			if passed = append(passed, m.raw...); err != nil || m.unread > 0 {
				break
			}
			j.record(m)
			j.absorb(m)
		}
		rest, _ := io.ReadAll(in)
		if !bytes.Equal(append(passed, rest...), input) {
			t.Errorf("read %q, leaving %q", passed, rest)
		}
		if replay := j.replay(); len(replay) > len(input) {
			t.Errorf("the replay is longer than the session: %q", replay)
		}
	})
}
