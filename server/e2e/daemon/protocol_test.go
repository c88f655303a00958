package daemon_test

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

func awaitError(t *testing.T, client *harness.Client) *lspclient.Error {
	t.Helper()
	message, err := client.Await(func(m lspclient.Message) bool { return m.Error != nil })
	harness.Check(t, err)
	return message.Error
}

func TestTheServerOffersInlineCompletion(t *testing.T) {
	t.Parallel()
	client := harness.New(t).Connect()
	if offer := client.Capabilities["inlineCompletionProvider"]; offer == nil || offer == false {
		t.Errorf("the capabilities are %v", client.Capabilities)
	}
	doc := client.Open("main.py", strings.TrimSuffix(repeated, "m"))
	doc.Type("m")
	if got := doc.Suggestion(); !strings.HasPrefix(got, "mit_changes()") {
		t.Errorf("the built-in predictor gave %q", got)
	}
}

func TestAMalformedMessageGetsAnErrorAndTheConnectionGoesOn(t *testing.T) {
	t.Parallel()
	const request = `{"jsonrpc":"2.0","id":"x","method":`
	for name, c := range map[string]struct {
		body string
		code int
	}{
		"cut JSON":        {`{"jsonrpc":"2.0","id":`, parseError},
		"no JSON":         {"\x00\xff", parseError},
		"empty body":      {"", parseError},
		"a batch":         {`[]`, invalidRequest},
		"a number":        {`42`, invalidRequest},
		"numeric method":  {request + `7}`, invalidRequest},
		"unknown method":  {request + `"snek/nothing"}`, methodNotFound},
		"no parameters":   {request + `"snek/inline"}`, invalidParams},
		"null parameters": {request + `"textDocument/inlineCompletion","params":null}`, invalidParams},
		"wrong type":      {request + `"snek/inline","params":{"uri":"untitled:1","line":"one"}}`, invalidParams},
	} {
		t.Run(name, func(t *testing.T) {
			box, _ := start(t, harness.Knows(sum))
			client := box.Connect()
			harness.Check(t, client.Write(lspclient.Frame(c.body)))
			wantRefusal(t, awaitError(t, client), c.code)
			wantServed(t, client)
		})
	}
}

func TestAMessagePastALimitIsRefusedAndOtherEditorsNoticeNothing(t *testing.T) {
	t.Parallel()
	nested := strings.Repeat("[", 100_000) + strings.Repeat("]", 100_000)
	for name, raw := range map[string]string{
		// Only the header is sent, so the refusal cannot have waited for the body.
		"huge body":       "Content-Length: 4000000000\r\n\r\n",
		"endless header":  "X-Padding: " + strings.Repeat("x", 32<<10),
		"negative length": "Content-Length: -5\r\n\r\n",
		"no length":       "Content-Type: text/plain\r\n\r\n{}",
		"deep nesting":    lspclient.Frame(`{"jsonrpc":"2.0","id":1000,"method":"snek/inline","params":` + nested + `}`),
	} {
		t.Run(name, func(t *testing.T) {
			box, _ := start(t, harness.Knows(sum))
			bystander, client := box.Connect(), box.Connect()
			daemon := box.Daemon()
			harness.Check(t, client.Write(raw))
			if refusal := awaitError(t, client); refusal.Message == "" || len(refusal.Message) > 300 {
				t.Errorf("the refusal is %q", refusal.Message)
			}
			wantServed(t, bystander)
			want(t, "daemon", box.Daemon(), daemon)
		})
	}
}

func TestFramingIsReadAsClientsReallyWriteIt(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	client := box.Connect()
	client.Open("untitled:1", "total = ")
	body := `{"jsonrpc":"2.0","id":1000,"method":"snek/inline","params":{"uri":"untitled:1","line":0,"character":8}}` + strings.Repeat(" ", 8000)
	header := fmt.Sprintf("content-type: application/vscode-jsonrpc; charset=utf-8\r\ncontent-length: %d\r\n\r\n", len(body))
	for _, part := range append(strings.Split(header, ""), body) {
		harness.Check(t, client.Write(part))
	}
	var result struct{ Text string }
	harness.Check(t, client.Result(1000, &result))
	want(t, "suggestion", result.Text, "a + b")
}

func TestBadNotificationsAreSurvived(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	client := box.Connect()
	for _, method := range []string{"textDocument/didOpen", "textDocument/didChange", "textDocument/didClose", "$/cancelRequest", "unknown"} {
		for _, params := range []any{nil, []int{1}, lspclient.Object{}, lspclient.Object{"textDocument": 1}} {
			harness.Check(t, client.Notify(method, params))
		}
	}
	harness.Check(t, client.DidChange("untitled:never-opened", 2, lspclient.Insertion(at(0, 0), "x")))
	wantServed(t, client)
}

func TestACancelledRequestIsAnsweredAtOnce(t *testing.T) {
	box, model := start(t, always(mockmodel.Reply{Hang: true}))
	client, id := stalledRequest(t, box, model)
	harness.Check(t, client.Notify("$/cancelRequest", lspclient.Object{"id": id}))
	wantRefusal(t, client.Result(id, nil), requestCancelled)

	harness.Check(t, client.Close())
	harness.Becomes(t, "model requests in flight", 0, func() int { return model.Counts().Active })
}

func TestExitEndsOneConnectionAndNotTheDaemon(t *testing.T) {
	box, _ := start(t, harness.Knows(sum))
	staying, leaving := box.Connect(), box.Connect()
	daemon := box.Daemon()
	harness.Check(t, leaving.Call("shutdown", nil, nil))
	harness.Check(t, leaving.Notify("exit", nil))
	box.WantProcesses(sandbox.Shim, 1)
	wantServed(t, staying)
	want(t, "daemon", box.Daemon(), daemon)
}
