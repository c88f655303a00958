package frame

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

func TestHeadersAsClientsWriteThem(t *testing.T) {
	for _, header := range []string{
		"Content-Length: 2\r\n\r\n",
		"\r\nContent-Length: 2\r\n\r\n",
		"content-length:2\nContent-Type: application/vscode-jsonrpc; charset=utf-8\n\n",
	} {
		if f, err := Read(strings.NewReader(header + "{}next")); err != nil || string(f.Body) != "{}" {
			t.Errorf("%q: read %q, %v", header, f.Body, err)
		}
	}
}

func TestABadHeaderNamesItsFault(t *testing.T) {
	for input, want := range map[string]string{
		`{"id":1}` + "\n":              "must begin with Content-Length",
		"Content-Type: json\r\n\r\n":   "must begin with Content-Length",
		"\r\n\r\n":                     "must begin with Content-Length",
		"Content-Length: -1\r\n\r\n":   "not a number",
		"Content-Length: many\r\n\r\n": "not a number",
		strings.Repeat("x", 10_000):    "over the limit",
		strings.Repeat("a: b\n", 1000): "over the limit",
	} {
		if _, err := Read(strings.NewReader(input)); !errors.Is(err, ErrHeader) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", input, err, want)
		}
	}
}

func TestAnOversizedBodyStaysInTheStream(t *testing.T) {
	in := strings.NewReader("Content-Length: 16777217\r\n\r\nbody")
	if f, err := Read(in); err != nil || f.Unread != MaxBody+1 || in.Len() != len("body") {
		t.Errorf("read %+v, %v, leaving %d bytes", f, err, in.Len())
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("Content-Length: 2\r\n\r\n{}"))
	f.Add([]byte("\r\ncontent-length:2\n\n{}{"))
	f.Add([]byte("Content-Length: 9\r\n\r\n{"))
	f.Add([]byte("Content-Length: 99999999\r\n\r\n{"))
	f.Fuzz(func(t *testing.T, data []byte) {
		in := bytes.NewReader(data)
		got, _ := Read(in)
		if rest, _ := io.ReadAll(in); !bytes.Equal(slices.Concat(got.Raw, rest), data) || !bytes.HasSuffix(got.Raw, got.Body) {
			t.Errorf("as a stream: read %+v, leaving %q", got, rest)
		}

		in.Reset(append(Encode(data), "next"...))
		if got, err := Read(in); err != nil || !bytes.Equal(got.Body, data) || in.Len() != len("next") {
			t.Errorf("as a body: read %q, %v, leaving %d bytes", got.Body, err, in.Len())
		}
	})
}
