package catalog_test

import (
	"strings"
	"testing"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/text"
)

// A rig is one provider, connected to a mock.
type rig struct {
	tb testing.TB
	catalog.Entry
	mock *mockmodel.Server
}

func start(tb testing.TB, name string, m config.Model, handler mockmodel.Handler) rig {
	tb.Helper()
	mock, pool := mockmodel.Start(handler), model.NewPool()
	tb.Cleanup(mock.Close)
	tb.Cleanup(pool.Close)
	m.BaseURL, m.TimeoutMS = mock.URL, 60_000
	entry, err := catalog.New(name, m, config.Completion{MaxLines: 4}, pool)
	if err != nil {
		tb.Fatal(err)
	}
	return rig{tb, entry, mock}
}

// at returns a request for a Go file in which ‸ marks the cursor.
func at(marked string) predict.Request {
	before, after, _ := strings.Cut(marked, "‸")
	return predict.Request{File: text.File{Path: "a.go", Language: "go", Doc: text.New(before + after)}, Cursor: len(before)}
}

func inserted(p predict.Prediction) string {
	if len(p.Edits) == 0 {
		return ""
	}
	return p.Edits[0].Text
}

func (r rig) complete(req predict.Request) string {
	r.tb.Helper()
	prediction, err := r.Provider().Predict(r.tb.Context(), req, func(predict.Prediction) {})
	if err != nil {
		r.tb.Fatal(err)
	}
	return inserted(prediction)
}

// sent returns what the mock received for a request.
func (r rig) sent(req predict.Request) mockmodel.Request {
	r.tb.Helper()
	r.complete(req)
	requests := r.mock.Requests()
	return requests[len(requests)-1]
}

// everyFormat runs a test for each OpenAI-style provider and each of fim's formats.
func everyFormat(t *testing.T, m config.Model, handler mockmodel.Handler, test func(*testing.T, rig)) {
	t.Helper()
	for _, name := range []string{"inline", "fim", "chat", "codestral"} {
		formats := []string{"auto"}
		if name == "fim" {
			formats = strings.Fields("suffix qwen deepseek starcoder codellama codegemma codestral seed mellum granite")
		}
		for _, format := range formats {
			t.Run(name+"/"+format, func(t *testing.T) {
				m.Format = format
				test(t, start(t, name, m, handler))
			})
		}
	}
}

// promptText joins all the text of a request that the model reads.
func promptText(req mockmodel.Request) string {
	all := req.Field("prompt") + req.Field("suffix")
	messages, _ := req.Body["messages"].([]any)
	for _, message := range messages {
		all += message.(map[string]any)["content"].(string)
	}
	return all
}
