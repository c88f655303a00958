package daemon_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
)

func TestEachProviderReachesItsEndpointWithTheKey(t *testing.T) {
	t.Parallel()
	for provider, path := range map[string]string{
		"inline": "/v1/completions", "fim": "/v1/completions", "codestral": "/v1/fim/completions",
		"chat": "/v1/chat/completions", "": "/v1/chat/completions",
	} {
		t.Run("provider="+provider, func(t *testing.T) {
			box, model := start(t, mockmodel.Always("a + b"))
			box.Env["SNEK_PROVIDER"], box.Env["SNEK_API_KEY"] = provider, "made-up-key"
			delete(box.Env, "SNEK_MODEL")
			wantServed(t, box.Connect())
			request := model.Requests()[0]
			want(t, "path", request.Path, path)
			name := mockmodel.Model
			if provider == "codestral" {
				name = "codestral-latest"
			}
			want(t, "model", request.Field("model"), name)
			want(t, "authorization", request.Header.Get("Authorization"), "Bearer made-up-key")
		})
	}
}

func TestModelOutputIsTrimmed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		text  string
		reply mockmodel.Reply
		want  string
	}{
		"echo and control token": {"len(", mockmodel.Reply{Text: "len(xs)<fim_middle>"}, "xs)"},
		"doubled bracket":        {"max(‸)", mockmodel.Reply{Text: "a, b)"}, "a, b"},
		"needed bracket":         {"f(‸)", mockmodel.Reply{Text: "g(1)"}, "g(1)"},
		"repeated suffix":        {"x = ‸\nreturn x\n", mockmodel.Reply{Text: "load()\nreturn x\n"}, "load()"},
		"fence":                  {"x = ", mockmodel.Reply{Text: "```python\nload()\n```"}, "load()"},
		"half line":              {"x = ", mockmodel.Reply{Text: "load()\nprint(x, y", Finish: "length"}, "load()"},
		"the file's indentation": {"if a:\n\tb()\nif c", mockmodel.Reply{Text: ":\n    d()"}, ":\n\td()"},
	} {
		t.Run(name, func(t *testing.T) {
			box, _ := start(t, always(c.reply))
			want(t, "suggestion", box.Connect().Open("main.py", c.text).Inline(), c.want)
		})
	}
}

func TestAFailedModelCallIsAnErrorWithItsCause(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		reply mockmodel.Reply
		cause string
	}{
		"429":     {mockmodel.Reply{Status: http.StatusTooManyRequests}, "429"},
		"500":     {mockmodel.Reply{Status: http.StatusInternalServerError}, "500"},
		"garbage": {mockmodel.Reply{Raw: "<html>a proxy's page</html>"}, ""},
		"cut off": {mockmodel.Reply{Text: "a +", Cut: true}, ""},
		"hang":    {mockmodel.Reply{Text: "a +", Hang: true}, "timeout_ms"},
	} {
		t.Run(name, func(t *testing.T) {
			box, _ := start(t, always(c.reply))
			var hello lspclient.Hello
			if c.reply.Hang {
				hello.Settings = lspclient.Object{"model": lspclient.Object{"timeout_ms": 200}}
			}
			client := box.Dial().Greet(hello)
			doc := client.Open("main.py", "total = ")
			_, err := client.Inline(doc.URI, doc.Cursor)
			if message := wantRefusal(t, err, internalError); message == "" || !strings.Contains(message, c.cause) {
				t.Errorf("the message %q does not name %q", message, c.cause)
			}
			// Close fails on any output that is not a framed message; the log level is debug.
			harness.Check(t, client.Close())
			if box.Log() == "" {
				t.Error("nothing was logged")
			}
		})
	}
}

func TestRetryAfterHoldsEveryEditorWhileTheBuiltinGoesOn(t *testing.T) {
	box, model := start(t, always(mockmodel.Reply{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "120"}}))
	clients := []*harness.Client{box.Connect(), box.Connect()}
	first := clients[0].Open("first.py", "total = ")
	_, err := clients[0].Inline(first.URI, first.Cursor)
	wantRefusal(t, err, internalError)

	for _, client := range clients {
		head, keys := repeated[:len(repeated)-10], repeated[len(repeated)-10:]
		doc := client.Open("main.py", head)
		var suggestion string
		for _, key := range keys {
			doc.Type(string(key))
			suggestion = doc.Suggestion()
		}
		if !strings.HasPrefix(suggestion, "mit_changes()") {
			t.Errorf("the built-in predictor gave %q", suggestion)
		}
	}
	harness.Stays(t, clients[1], "model requests", 1, model.Count)
}

func TestAnUnknownModelWorksOrNamesTheSettingToFix(t *testing.T) {
	box, _ := start(t, mockmodel.Always("a + b"))
	box.Env["SNEK_MODEL"] = "mystery:1b"
	client := box.Connect()
	doc := client.Open("main.py", "total = ")
	if text, _ := client.Inline(doc.URI, doc.Cursor); text == "a + b" {
		return
	}
	var status json.RawMessage
	harness.Check(t, client.Call("snek/status", nil, &status))
	if !strings.Contains(string(status), "model.format") {
		t.Errorf("there is no suggestion, and the status is %s", status)
	}
}

func TestSeveralModelsAndNoNameSaysWhichSettingIsMissing(t *testing.T) {
	box, model := start(t, harness.Knows(sum))
	model.SetModels("one", "two")
	delete(box.Env, "SNEK_MODEL")
	client := box.Connect()
	doc := client.Open("main.py", "total = ")
	_, err := client.Inline(doc.URI, doc.Cursor)
	if message := wantRefusal(t, err, internalError); !strings.Contains(message, "SNEK_MODEL") && !strings.Contains(message, "model_name") {
		t.Errorf("the message is %q", message)
	}
}

func TestRequestsReuseAConnection(t *testing.T) {
	box, model := start(t, mockmodel.Always(""))
	doc := box.Connect().Open("main.py", "")
	const requests = 10
	for range requests {
		doc.Type("word ")
		doc.Inline()
	}
	if counts := model.Counts(); counts.Requests < requests || counts.Connections > requests/2 {
		t.Errorf("the model saw %+v", counts)
	}
}

func TestTheBuiltinPredictorFollowsTheWorkspaceOnDisk(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Write("old.py", strings.Repeat("ledger.reconcile_accounts()\n", 3))
	client := box.Connect()
	wantLearnt := func(cue, rest string) {
		t.Helper()
		doc := client.Open("main.py", cue+harness.Cursor)
		harness.Eventually(t, "a suggestion after "+cue, func() bool {
			return strings.HasPrefix(doc.Inline(), rest)
		})
	}
	wantLearnt("ledger.rec", "oncile_accounts")
	box.Write("fresh/new.py", strings.Repeat("harbour.weigh_anchor()\n", 3))
	wantLearnt("harbour.wei", "gh_anchor")
}
