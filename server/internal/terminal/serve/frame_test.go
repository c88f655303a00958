package serve

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/proto"

	"snek/server/internal/terminal/serve/terminalpb"
)

const text, binary = websocket.MessageText, websocket.MessageBinary

// The binary frames are written out, so that a changed field number fails here.
func TestBothKindsOfFrameSayTheSame(t *testing.T) {
	for _, c := range []struct{ text, binary, want string }{
		{`{"type":"snapshot_request"}`, "\x5a\x00", `{}`},
		{`{"type":"snapshot_request","scope":"recent","max_commands":0}`, "\x5a\x0a\x0a\x06recent\x10\x00", `{"scope":"recent","max_commands":0}`},
		{`{"type":"subscribe","events":["snapshot"],"terminal":"a"}`, "\x2a\x06\x0a\x01\x17\x22\x01a", `{"terminal":"a","scope":"recent"}`},
		{`{"type":"subscribe","events":[]}`, "\x2a\x00", `{}`},
	} {
		fromText, textErr := decode(text, []byte(c.text))
		fromBinary, binaryErr := decode(binary, []byte(c.binary))
		first, _ := json.Marshal(fromText.request)
		second, _ := json.Marshal(fromBinary.request)
		if textErr != nil || binaryErr != nil || fromText.action != fromBinary.action || string(first) != c.want || string(second) != c.want {
			t.Errorf("%s: got %s (%v) and %s (%v)", c.text, first, textErr, second, binaryErr)
		}
	}
	if got := string(encodeSnapshot(binary, "", json.RawMessage("{}"))); got != "\xfa\x01\x04\x0a\x02{}" {
		t.Errorf("a snapshot is %q", got)
	}
}

func TestABadFrameNamesItsFault(t *testing.T) {
	for _, c := range []struct {
		kind        websocket.MessageType
		frame, want string
	}{
		{text, `{`, "one JSON object"},
		{text, `[]`, "one JSON object"},
		{text, `{"type":"input"}`, `not "input"`},
		{text, `{"type":"snapshot_request","scope":"all"}`, "scope must be"},
		{text, `{"type":"snapshot_request","max_commands":-1}`, "max_commands must be"},
		{text, `{"type":"snapshot_request","max_commands":"3"}`, `"max_commands" cannot be`},
		{text, `{"type":"subscribe"}`, "events must be"},
		{text, `{"type":"subscribe","events":["bell"]}`, `not "bell"`},
		{binary, "\xff", "protobuf"},
		{binary, "", "must hold"},
		{binary, "\x2a\x03\x0a\x01\x01", "EVENT_TYPE_SNAPSHOT"},
	} {
		if _, err := decode(c.kind, []byte(c.frame)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: %v", c.frame, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add([]byte(`{"type":"subscribe","events":["snapshot"],"scope":"full","max_commands":3,"terminal":"a"}`))
	f.Add([]byte("\x5a\x0a\x0a\x06recent\x10\x00"))
	f.Fuzz(func(t *testing.T, frame []byte) {
		for _, kind := range []websocket.MessageType{text, binary} {
			c, err := decode(kind, frame)
			if err == nil {
				if err := c.request.Check(); err != nil {
					t.Errorf("a bad request passed: %v", err)
				}
				continue
			}
			var reply terminalpb.ServerMessage
			if proto.Unmarshal(encodeError(binary, err), &reply) != nil || reply.GetError().GetMessage() != err.Error() || len(err.Error()) > 1000 {
				t.Errorf("the error %q does not reach the client", err)
			}
		}
	})
}
