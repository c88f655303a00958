package wire

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/frame"
)

func framed(body string) string { return string(frame.Encode([]byte(body))) }

const ping = `{"jsonrpc":"2.0","id":9,"method":"ping"}`

// converse sends input to a stream, and returns the requests that it read and the replies that it gave.
func converse(t *testing.T, input string) (requests []jsonrpc2.Request, replies []string) {
	t.Helper()
	ours, theirs := net.Pipe()
	stream, answered := NewStream(ours), make(chan struct{})
	go func() {
		defer close(answered)
		for in := bufio.NewReader(theirs); ; {
			var reply struct {
				ID    json.RawMessage
				Error jsonrpc2.Error
			}
			if readMessage(in, &reply) != nil {
				return
			}
			replies = append(replies, fmt.Sprintf("%s %d %s", reply.ID, reply.Error.Code, reply.Error.Message))
		}
	}()
	stream.in.Reset(strings.NewReader(input))
	for {
		var request jsonrpc2.Request
		if stream.ReadObject(&request) != nil {
			break
		}
		requests = append(requests, request)
	}
	if err := stream.Close(); err != nil {
		t.Fatal(err)
	}
	<-answered
	return requests, replies
}

func TestFramingAsClientsWriteIt(t *testing.T) {
	for _, input := range []string{
		framed(ping),
		"\r\n" + framed(" "+ping+"\n"),
		fmt.Sprintf("content-length:%d\nContent-Type: application/vscode-jsonrpc; charset=utf-8\n\n%s", len(ping), ping),
		framed(`{"method":"ping","params":["` + strings.Repeat(`[\"`, 100) + `"]}`),
		framed(`{"method":"ping","params":` + strings.Repeat("[", MaxNesting-1) + strings.Repeat("]", MaxNesting-1) + `}`),
	} {
		if requests, replies := converse(t, input+input); len(requests) != 2 || requests[1].Method != "ping" || replies != nil {
			t.Errorf("%q: read %+v, replied %q", input, requests, replies)
		}
	}
}

func TestABadMessageGetsAnErrorAndTheNextIsServed(t *testing.T) {
	deep := strings.Repeat("[", MaxNesting) + strings.Repeat("]", MaxNesting)
	for body, want := range map[string]string{
		``:                                       "null -32700 malformed JSON",
		`{"id":1,`:                               "null -32700 malformed JSON at byte 8",
		`null`:                                   "null -32600 not a JSON-RPC message",
		`[` + ping + `]`:                         "null -32600 not a JSON-RPC message",
		`{"id":"x","method":3}`:                  `"x" -32600 not a JSON-RPC message`,
		`{"id":{},"method":"ping"}`:              "null -32600 not a JSON-RPC message",
		`{"id":4,"params":` + deep + `}`:         "4 -32600 message is over the nesting limit of 64",
		strings.Repeat(" ", frame.MaxBody) + "1": "null -32600 message of 16777217 bytes is over the size limit of 16 MiB",
	} {
		requests, replies := converse(t, framed(body)+framed(ping))
		if len(requests) != 1 || requests[0].ID.Num != 9 || len(replies) != 1 || !strings.HasPrefix(replies[0], want) {
			t.Errorf("%.40q: read %+v, replied %q, want %q", body, requests, replies, want)
		}
	}
}

func TestABadHeaderGetsAnErrorAndEndsTheStream(t *testing.T) {
	requests, replies := converse(t, ping+"\n"+framed(ping))
	if requests != nil || len(replies) != 1 || !strings.HasPrefix(replies[0], "null -32700 malformed header: ") {
		t.Errorf("read %+v, replied %q", requests, replies)
	}
}

func TestAnOversizedMessageIsRefusedBeforeItsBodyComes(t *testing.T) {
	if _, replies := converse(t, "Content-Length: 99999999999\r\n\r\n"); len(replies) != 1 {
		t.Errorf("replied %q", replies)
	}
}

func TestInvalidBytesKeepTheirColumns(t *testing.T) {
	requests, _ := converse(t, framed("{\"method\":\"ж\xff\xe2\x82!\"}"))
	if len(requests) != 1 || requests[0].Method != "ж\x7f\x7f\x7f!" {
		t.Errorf("read %+v", requests)
	}
}

func TestAPeerThatStopsReadingIsDroppedWithoutBlockingTheWriter(t *testing.T) {
	ours, theirs := net.Pipe()
	stream, megabyte := NewStream(ours), strings.Repeat("x", 1<<20)
	defer stream.Close()
	var err error
	for sent := 0; err == nil && sent < 3*maxBacklog; sent += len(megabyte) {
		err = stream.WriteObject(megabyte)
	}
	if _, closed := theirs.Read(make([]byte, 1)); !errors.Is(err, errBacklog) || !errors.Is(closed, io.EOF) {
		t.Errorf("writing gave %v, and the peer %v", err, closed)
	}
}

func FuzzReadMessage(f *testing.F) {
	f.Add(framed(ping) + framed(`{"id":1,"params":[["\\"]]`) + "Content-Length: 3\n\n\xff")
	f.Fuzz(func(t *testing.T, input string) {
		_, replies := converse(t, input)
		for _, reply := range replies {
			if !strings.Contains(reply, " -32") {
				t.Errorf("the reply %q is no JSON-RPC error", reply)
			}
		}
		if requests, _ := converse(t, framed(input)+framed(ping)); len(requests) == 0 || requests[len(requests)-1].Method != "ping" {
			t.Errorf("the message after %q was lost", input)
		}
	})
}
