package llamacpp

import (
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/text"
)

var tokenPattern = regexp.MustCompile(`\n[ \t]*| ?[A-Za-z]+| ?[^\sA-Za-z]+`)

// A mockServer is a llama-server whose model knows one text by heart, and nothing else.
type mockServer struct {
	text string
	// sure is the probability of each of its tokens.
	sure float64
	// room, if set, is the longest prompt that it takes.
	room int
	// file names a model that can fill in the middle.
	file     string
	listless bool
	// byteMS, if set, gives the time that it reports for each new byte of a prompt of some length.
	byteMS func(length int) float64

	mu      sync.Mutex
	queries []query
	held    [2]string
}

type query struct {
	prompt      string
	slot, count int
	// read is how many bytes the slot did not have.
	read   int
	readMS float64
}

func (m *mockServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	body, tokens := gjson.ParseBytes(raw), tokenPattern.FindAllString(m.text, -1)
	var q query
	for _, part := range body.Get("prompt").Array() {
		if q.prompt += part.Str; part.Type == gjson.Number {
			q.prompt += tokens[part.Int()]
		}
	}
	switch {
	case r.URL.Path == "/props":
		fmt.Fprintf(w, `{"default_generation_settings":{"n_ctx":4096,"params":{"n_probs":0}},"total_slots":2,"model_path":%q}`, m.file)
	case r.URL.Path == "/infill" && m.file == "":
		http.Error(w, `{"error":{"code":501,"type":"not_supported_error"}}`, http.StatusNotImplemented)
	case m.room > 0 && len(q.prompt) > m.room:
		http.Error(w, `{"error":{"code":400,"type":"exceed_context_size_error"}}`, http.StatusBadRequest)
	case body.Get("stream").Bool():
		fmt.Fprint(w, `data: {"content":"whole reply","stop":true,"stop_type":"eos"}`+"\n\n")
	case m.listless || r.URL.Path == "/infill":
		fmt.Fprint(w, `{"timings":{}}`)
	default:
		q.slot, q.count = int(body.Get("id_slot").Int()), int(body.Get("n_probs").Int())
		m.mu.Lock()
		q.read = len(q.prompt) - text.CommonPrefix(m.held[q.slot], q.prompt)
		if m.byteMS != nil {
			q.readMS = float64(q.read) * m.byteMS(len(q.prompt))
		}
		m.queries, m.held[q.slot] = append(m.queries, q), q.prompt
		m.mu.Unlock()
		fmt.Fprintf(w, `{"completion_probabilities":[{"top_logprobs":[%s]}],"timings":{"prompt_n":%d,"prompt_ms":%g}}`,
			m.list(q.prompt, tokens), q.read/2, q.readMS)
	}
}

// list starts the text again after a prompt that does not end with a part of it.
func (m *mockServer) list(prompt string, tokens []string) string {
	next := 0
	for count := range len(tokens) + 1 {
		if strings.HasSuffix(prompt, strings.Join(tokens[:count], "")) {
			next = count
		}
	}
	entry := func(id int, token string, probability float64) string {
		quoted, _ := json.Marshal(token)
		return fmt.Sprintf(`{"id":%d,"token":%s,"logprob":%g}`, id, quoted, math.Log(probability))
	}
	if next == len(tokens) {
		return entry(0, ";", 0.02) + "," + entry(0, "!", 0.01)
	}
	return entry(next, tokens[next], m.sure) + "," + entry(0, "!", 0.00001)
}

func (m *mockServer) seen() []query {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.queries)
}

// A rig is the provider, connected to a mock.
type rig struct {
	t *testing.T
	predict.Predictor
}

func (m *mockServer) connect(t *testing.T) rig {
	server, pool, settings := httptest.NewServer(m), model.NewPool(), config.Defaults()
	t.Cleanup(server.Close)
	t.Cleanup(pool.Close)
	settings.Model.BaseURL, settings.Model.TimeoutMS = server.URL+"/v1", 60_000
	client, err := pool.Client(settings.Model, model.Defaults{})
	if err != nil {
		t.Fatal(err)
	}
	provider, err := New(client, settings.Model, settings.Completion)
	if err != nil {
		t.Fatal(err)
	}
	return rig{t, provider}
}

// at returns a request for a Go file in which ‸ marks the cursor.
func at(marked string) predict.Request {
	before, after, _ := strings.Cut(marked, "‸")
	return predict.Request{File: text.File{URI: "file:///a.go", Path: "a.go", Language: "go", Doc: text.New(before + after)}, Cursor: len(before)}
}

func inserted(p predict.Prediction) string {
	if len(p.Edits) == 0 {
		return ""
	}
	return p.Edits[0].Text
}

// key answers a key that the next follows at once.
func (r rig) key(req predict.Request) string { return r.ask(req, nil) }

// rest answers a key after which typing rests, so that all preparing is done.
func (r rig) rest(req predict.Request) string { return r.ask(req, func(predict.Prediction) {}) }

func (r rig) ask(req predict.Request, early func(predict.Prediction)) string {
	r.t.Helper()
	prediction, err := r.Predict(r.t.Context(), req, early)
	if err != nil {
		r.t.Fatal(err)
	}
	return inserted(prediction)
}
