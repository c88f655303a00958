package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/coder/websocket"
	"google.golang.org/protobuf/proto"

	"snek/server/internal/terminal"
	"snek/server/internal/terminal/record"
	"snek/server/internal/terminal/serve/terminalpb"
)

type action int

const (
	readSnapshot action = iota
	subscribe
	unsubscribe
)

// A command is what a client's frame asks for.
type command struct {
	action  action
	request terminal.Request
}

// decode reads a frame. The request that it returns has been checked.
func decode(kind websocket.MessageType, frame []byte) (c command, err error) {
	if kind == websocket.MessageText {
		c, err = decodeText(frame)
	} else {
		c, err = decodeBinary(frame)
	}
	if c.action == subscribe {
		c.request.Scope = cmp.Or(c.request.Scope, record.Recent)
	}
	return c, cmp.Or(err, c.request.Check())
}

func decodeText(frame []byte) (command, error) {
	var message struct {
		Type, Scope, Terminal string
		MaxCommands           *int `json:"max_commands"`
		Events                []string
	}
	if err := json.Unmarshal(frame, &message); err != nil {
		if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
			return command{}, fmt.Errorf("the field %q cannot be a JSON %.40s", wrong.Field, wrong.Value)
		}
		return command{}, errors.New("a text frame must be one JSON object")
	}
	request := terminal.Request{Terminal: message.Terminal, Query: record.Query{Scope: message.Scope, MaxCommands: message.MaxCommands}}
	switch {
	case message.Type == "snapshot_request":
		return command{readSnapshot, request}, nil
	case message.Type != "subscribe":
		return command{}, fmt.Errorf("type must be snapshot_request or subscribe, not %.40q", message.Type)
	case message.Events == nil:
		return command{}, errors.New(`events must be ["snapshot"], or [] to end the subscription`)
	}
	return subscription(request, message.Events, "snapshot")
}

func decodeBinary(frame []byte) (command, error) {
	var message terminalpb.ClientMessage
	if proto.Unmarshal(frame, &message) != nil {
		return command{}, errors.New("a binary frame must be one protobuf ClientMessage")
	}
	if m := message.GetSnapshotRequest(); m != nil {
		return command{readSnapshot, binaryRequest(m.GetTerminal(), m.GetScope(), m.MaxCommands)}, nil
	}
	if m := message.GetSubscribe(); m != nil {
		return subscription(binaryRequest(m.GetTerminal(), m.GetScope(), m.MaxCommands), m.GetEvents(), terminalpb.EventType_EVENT_TYPE_SNAPSHOT)
	}
	return command{}, errors.New("a ClientMessage must hold snapshot_request or subscribe")
}

func binaryRequest(name, scope string, maxCommands *uint32) terminal.Request {
	request := terminal.Request{Terminal: name, Query: record.Query{Scope: scope}}
	if maxCommands != nil {
		request.MaxCommands = new(int(min(*maxCommands, math.MaxInt32)))
	}
	return request
}

func subscription[Event comparable](request terminal.Request, events []Event, snapshot Event) (command, error) {
	for _, event := range events {
		if event != snapshot {
			return command{}, fmt.Errorf("events may hold only %v, not %.40q", snapshot, fmt.Sprint(event))
		}
	}
	if len(events) == 0 {
		return command{action: unsubscribe}, nil
	}
	return command{subscribe, request}, nil
}

func encodeSnapshot(kind websocket.MessageType, terminalID string, snapshot json.RawMessage) []byte {
	if kind == websocket.MessageText {
		return encodeText(textFrame{Type: "semantic_snapshot", SnapshotJSON: string(snapshot), Terminal: terminalID})
	}
	return encodeBinary(&terminalpb.ServerMessage{Message: &terminalpb.ServerMessage_SemanticSnapshot{
		SemanticSnapshot: &terminalpb.SemanticSnapshot{SnapshotJson: string(snapshot), Terminal: terminalID},
	}})
}

func encodeError(kind websocket.MessageType, fault error) []byte {
	if kind == websocket.MessageText {
		return encodeText(textFrame{Type: "error", Message: fault.Error()})
	}
	return encodeBinary(&terminalpb.ServerMessage{Message: &terminalpb.ServerMessage_Error{Error: &terminalpb.Error{Message: fault.Error()}}})
}

type textFrame struct {
	Type         string `json:"type"`
	SnapshotJSON string `json:"snapshot_json,omitempty"`
	Terminal     string `json:"terminal,omitempty"`
	Message      string `json:"message,omitempty"`
}

func encodeText(message textFrame) []byte {
	var frame bytes.Buffer
	encoder := json.NewEncoder(&frame)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(message) // Strings always encode.
	return bytes.TrimSuffix(frame.Bytes(), []byte("\n"))
}

func encodeBinary(message *terminalpb.ServerMessage) []byte {
	frame, _ := proto.Marshal(message) // Only invalid UTF-8 could fail, and these strings come from JSON or %q.
	return frame
}
