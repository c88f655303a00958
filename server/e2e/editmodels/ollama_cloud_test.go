package editmodels_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"snek/server/e2e/harness"
)

// startOllama serves Ollama's model descriptions. The model "copy" is forwarded, and the server lists
// only the model named sole. It returns its base URL, and whether it has been sent the file's text.
func startOllama(t *testing.T, sole string) (url string, sawText *atomic.Bool) {
	sawText = new(atomic.Bool)
	remote := func(name string) string {
		if strings.Contains(name, "copy") {
			return `"remote_host":"https://cloud.invalid:443",`
		}
		return ""
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		var body struct{ Model string }
		_ = json.Unmarshal(raw, &body)
		if strings.Contains(string(raw), "sum(prices)") {
			sawText.Store(true)
		}
		switch {
		case body.Model == "undescribed" && r.URL.Path == "/api/show":
			http.Error(w, `{"error":"busy"}`, http.StatusInternalServerError)
		case r.URL.Path == "/api/show":
			fmt.Fprintf(w, `{%s"capabilities":["insert"]}`, remote(body.Model))
		case r.URL.Path == "/api/tags":
			fmt.Fprintf(w, `{"models":[{%s"name":%q}]}`, remote(sole), sole)
		case r.URL.Path == "/v1/models":
			fmt.Fprintf(w, `{"data":[{"id":%q}]}`, sole)
		default:
			fmt.Fprintln(w, `{"done":true,"done_reason":"stop","choices":[{"finish_reason":"stop"}]}`)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL + "/v1", sawText
}

func TestLocalOnlyRefusesAModelThatOllamaForwards(t *testing.T) {
	const forwarded = "privacy.local_only forbids"
	for _, c := range []struct {
		provider, model, sole string
		allowed               bool
		// notice is empty where the text is sent.
		notice string
	}{
		{provider: "ollama", model: "glm-4.6:cloud", notice: forwarded},
		{provider: "chat", model: "gpt-oss:120b-Cloud", notice: forwarded},
		{provider: "zeta", model: "zeta:7b-cloud", notice: forwarded},
		{provider: "inline", sole: "qwen3-coder:480b-cloud", notice: forwarded},
		{provider: "ollama", sole: "copy:latest", notice: forwarded},
		{provider: "ollama", model: "library/copy", sole: "other", notice: forwarded},
		{provider: "fim", model: "copy", sole: "copy:latest", notice: forwarded},
		{provider: "predict-edit", model: "library/copy", sole: "other", notice: forwarded},
		{provider: "ollama", model: "undescribed", notice: "failed (500)"},
		{provider: "ollama", model: "cloud-coder", sole: "copy:latest"},
		{provider: "zeta", model: "zeta", sole: "zeta"},
		{provider: "chat", model: "copy:cloud", allowed: true},
	} {
		t.Run(c.provider+" "+c.model+" "+c.sole, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			url, sawText := startOllama(t, c.sole)
			box.Env["SNEK_PROVIDER"], box.Env["SNEK_MODEL"], box.Env["SNEK_API_BASE_URL"] = c.provider, c.model, url
			box.Write(".snek/config.json", fmt.Sprintf(`{"privacy":{"local_only":%v}}`, !c.allowed))
			client := connect(box, nil)
			file := open(t, client, "main.py", source+"total"+harness.Cursor)
			file.Items()
			file.Cursor.Line, file.Cursor.Character = 2, 0
			file.predicted(manual)
			if c.notice == "" {
				harness.Eventually(t, "the model gets the text", sawText.Load)
				return
			}
			wantNotice(t, client, c.notice)
			if sawText.Load() {
				t.Error("the text was sent")
			}
		})
	}
}
