package copilot

import (
	"encoding/json"
	"net"
	"testing"

	"github.com/sourcegraph/jsonrpc2"
)

func TestEachConfigurationSectionGetsItsOwnAnswer(t *testing.T) {
	ours, theirs := net.Pipe()
	defer jsonrpc2.NewConn(t.Context(), jsonrpc2.NewPlainObjectStream(ours), jsonrpc2.HandlerWithError(answer)).Close()
	server := jsonrpc2.NewConn(t.Context(), jsonrpc2.NewPlainObjectStream(theirs), nil)
	defer server.Close()

	cases := []struct{ section, want string }{
		{"github.copilot", `{"nextEditSuggestions":{"enabled":true}}`},
		{"http", `null`},
		{"telemetry", `{"telemetryLevel":"off"}`},
		{"telemetry.telemetryLevel", `"off"`},
		{"telemetry.telemetryLevel.deeper", `null`},
	}
	items := []object{}
	for _, c := range cases {
		items = append(items, object{"section": c.section})
	}
	var got []json.RawMessage
	if err := server.Call(t.Context(), "workspace/configuration", object{"items": append(items, object{})}, &got); err != nil {
		t.Fatal(err)
	}
	for i, c := range cases {
		if string(got[i]) != c.want {
			t.Errorf("%s: got %s, want %s", c.section, got[i], c.want)
		}
	}
	var all struct {
		Telemetry struct{ TelemetryLevel string }
	}
	if err := json.Unmarshal(got[len(cases)], &all); err != nil || all.Telemetry.TelemetryLevel != "off" {
		t.Errorf("with no section: got %s", got[len(cases)])
	}
}
