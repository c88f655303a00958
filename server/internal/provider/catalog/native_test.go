package catalog_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"snek/server/internal/config"
	"snek/server/internal/model"
	"snek/server/internal/predict"
	"snek/server/internal/provider/catalog"
)

type token struct {
	text   string
	chance float64
}

// A nativeServer answers in the shapes that llama.cpp and Ollama use.
type nativeServer struct {
	reply []token
	// context is the size that it reports, and room the longest body that it takes, if set.
	context, room int
	infills       bool
	// If they are set, received gets each POST, whose reply waits until loaded is closed.
	received chan post
	loaded   chan struct{}

	mu    sync.Mutex
	posts []post
}

type post struct {
	path string
	gjson.Result
}

func (s *nativeServer) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	raw, _ := io.ReadAll(r.Body)
	switch r.URL.Path {
	case "/props":
		if s.context == 0 {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `{"default_generation_settings":{"n_ctx":%d},"total_slots":4}`, s.context)
		return
	case "/api/tags":
		fmt.Fprint(w, `{"models":[{"name":"coder:1b"}]}`)
		return
	case "/api/show":
		ability := map[bool]string{true: "insert", false: "tools"}[s.infills]
		fmt.Fprintf(w, `{"capabilities":["completion",%q],"model_info":{"qwen2.context_length":%d}}`, ability, s.context)
		return
	}
	s.mu.Lock()
	s.posts = append(s.posts, post{r.URL.Path, gjson.ParseBytes(raw)})
	s.mu.Unlock()
	if s.received != nil {
		s.received <- s.last()
		<-s.loaded
	}
	switch {
	case r.URL.Path == "/infill" && !s.infills:
		http.Error(w, `{"error":{"code":501,"type":"not_supported_error"}}`, http.StatusNotImplemented)
	case s.room > 0 && len(raw) > s.room:
		http.Error(w, `{"error":{"code":400,"type":"exceed_context_size_error"}}`, http.StatusBadRequest)
	case r.URL.Path == "/api/generate":
		s.stream(w, `{"response":%s,"done":false,"logprobs":[{"logprob":%g}]}`+"\n", `{"response":"","done":true,"done_reason":"stop"}`)
	default:
		s.stream(w, `data: {"content":%s,"stop":false,"completion_probabilities":[{"logprob":%g,"top_logprobs":[{}]}]}`+"\n\n",
			`data: {"content":"","stop":true,"stop_type":"eos"}`)
	}
}

func (s *nativeServer) stream(w io.Writer, event, last string) {
	for _, t := range s.reply {
		text, _ := json.Marshal(t.text)
		fmt.Fprintf(w, event, text, math.Log(t.chance))
	}
	fmt.Fprintln(w, last)
}

func (s *nativeServer) seen() []post {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.posts
}

func (s *nativeServer) last() post { return s.seen()[len(s.seen())-1] }

func (s *nativeServer) connect(t *testing.T, name, format string) rig {
	server, pool := httptest.NewServer(s), model.NewPool()
	t.Cleanup(server.Close)
	t.Cleanup(pool.Close)
	m := config.Defaults().Model
	m.BaseURL, m.TimeoutMS, m.Format = server.URL+"/v1", 60_000, format
	entry, err := catalog.New(name, m, config.Completion{}, pool)
	if err != nil {
		t.Fatal(err)
	}
	return rig{tb: t, Entry: entry}
}

func TestUnsureTextIsCut(t *testing.T) {
	for _, c := range []struct {
		name       string
		reply      []token
		manual     bool
		want       string
		confidence float64
	}{
		{"sure", []token{{"max", .9}, {"(a)", .8}}, false, "max(a)", .9},
		{"unsure start", []token{{"max", .1}, {"(a)", .9}}, false, "", .1},
		{"asked for", []token{{"max", .1}, {"(a)", .9}}, true, "max(a)", .1},
		{"doubt adds up", []token{{"one", .6}, {" + two", .6}, {" + three", .6}}, false, "one + two", .6},
		{"half a word", []token{{"one", .9}, {" + tw", .9}, {"elve", .1}}, false, "one +", .9},
		{"half a later line", []token{{"one", .5}, {"\n", .9}, {"y = ", .5}, {"2", .1}}, false, "one", .5},
		{"whole later line", []token{{"one", .5}, {"\n", .9}, {"y = 2", .5}, {"\n", .1}}, false, "one\ny = 2", .5},
	} {
		for _, name := range []string{"llamacpp", "ollama"} {
			req := at("x = ‸")
			req.Manual = c.manual
			server := &nativeServer{context: 4096, infills: true, reply: c.reply}
			got, err := server.connect(t, name, "auto").Provider().Predict(t.Context(), req, nil)
			if err != nil || inserted(got) != c.want || math.Abs(got.Confidence-c.confidence) > 1e-6 {
				t.Errorf("%s, %s: got %q at %v, %v", name, c.name, inserted(got), got.Confidence, err)
			}
		}
	}
}

func TestInfillKeepsWithinWhatTheServerTakes(t *testing.T) {
	server := &nativeServer{context: 8192, infills: true}
	req := at(source(20_000) + "\tx := ‸\n\treturn\n" + source(20_000))
	req.Context.Snippets = []predict.Snippet{{Path: "b.go", Text: "one <|file_sep|> two"}}
	server.connect(t, "llamacpp", "auto").complete(req)
	sent := server.last()
	prefix, suffix, extra := sent.Get("input_prefix").Str, sent.Get("input_suffix").Str, sent.Get("input_extra").Array()
	if sent.path != "/infill" || len(prefix) > 768*3 || len(suffix) > 256*3 || !strings.HasPrefix(suffix, "\n\treturn\n") {
		t.Errorf("%s got a prefix of %d bytes and the suffix %q", sent.path, len(prefix), suffix)
	}
	if len(extra) != 2 || extra[0].Get("filename").Str != "b.go" || !strings.HasSuffix(extra[0].Get("text").Str, " two\n") ||
		!strings.HasSuffix(req.File.Doc.Slice(0, req.Cursor), extra[1].Get("text").Str+prefix) {
		t.Errorf("extra context: %.300s", sent.Get("input_extra").Raw)
	}
	if got := sent.Get("[n_indent,id_slot,cache_prompt,t_max_predict_ms]").Raw; got != "[1,0,true,1000]" {
		t.Errorf("limits: %s", got)
	}
}

func TestModelWithoutInfillGetsThePrefixAndRetypesAHalfToken(t *testing.T) {
	server := &nativeServer{context: 4096, reply: []token{{" t", .01}, {"otal", .01}, {" + 1", .9}}}
	r := server.connect(t, "llamacpp", "auto")
	for range 2 {
		if got := r.complete(at("x = to‸")); got != "tal + 1" {
			t.Errorf("got %q", got)
		}
	}
	if got := server.last().Get("[prompt,grammar]").Raw; len(server.seen()) != 3 || got != `["x =","root ::= \" to\" .*"]` {
		t.Errorf("%d requests, the last with %s", len(server.seen()), got)
	}
}

func TestTypingOnlyExtendsATemplatesPrompt(t *testing.T) {
	for _, name := range []string{"llamacpp", "ollama"} {
		server := &nativeServer{context: 4096}
		r, prompts := server.connect(t, name, "qwen"), []string{}
		for _, typed := range []string{"total := 1", "total := 1 + 2"} {
			r.complete(at("package a\n" + typed + "‸\nfunc f() {}\n"))
			prompts = append(prompts, server.last().Get("prompt").Str)
		}
		if want := "<|fim_prefix|><|fim_suffix|>\nfunc f() {}\n<|fim_middle|>package a\ntotal := 1"; prompts[0] != want || prompts[1] != want+" + 2" {
			t.Errorf("%s: %q", name, prompts)
		}
	}
}

func TestPromptFitsTheServersContext(t *testing.T) {
	req := at(source(20_000) + "x := ‸\n" + source(20_000))
	for _, name := range []string{"llamacpp", "ollama"} {
		small := &nativeServer{context: 512}
		small.connect(t, name, "qwen").complete(req)
		if size := len(small.last().Get("prompt").Str); size > 384*3 {
			t.Errorf("%s sent %d bytes to a context of 512 tokens", name, size)
		}

		dense := &nativeServer{context: 4096, room: 2500, reply: []token{{" 12", .9}}}
		r := dense.connect(t, name, "qwen")
		r.complete(req)
		if got := r.complete(req); got != "12" || len(dense.seen()) != 4 {
			t.Errorf("%s got %q after %d requests; want two overflows, once", name, got, len(dense.seen()))
		}
	}
}

func TestServerThatHidesItsPropsStillServes(t *testing.T) {
	server := &nativeServer{infills: true, reply: []token{{"12", .9}}}
	if got := server.connect(t, "llamacpp", "auto").complete(at("x = ‸")); got != "12" {
		t.Errorf("got %q", got)
	}
}

func TestOllamaNeverGetsAChat(t *testing.T) {
	for infills, want := range map[bool]string{true: `["coder:1b","\n","30m",4096,false,false]`, false: `["coder:1b",true,"30m",4096,false,false]`} {
		server := &nativeServer{context: 32768, infills: infills}
		server.connect(t, "ollama", "auto").complete(at("x = ‸"))
		if got := server.last().Get("[model,suffix,raw,keep_alive,options.num_ctx,truncate,think]").Raw; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestOllamaGoesOnLoadingAfterACancelledRequest(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	server := &nativeServer{context: 32768, received: make(chan post, 2), loaded: make(chan struct{})}
	r := server.connect(t, "ollama", "auto")
	defer close(server.loaded)
	go func() { _, _ = r.Provider().Predict(ctx, at("x = ‸"), nil) }()
	<-server.received
	cancel()
	if got := (<-server.received).Get("[model,prompt,options.num_ctx]").Raw; got != `["coder:1b","",4096]` {
		t.Errorf("then came %s", got)
	}
}

func TestDryRunOfANativeProviderShowsThePrompt(t *testing.T) {
	t.Setenv("XDG_DATA_HOME", t.TempDir())
	for _, name := range []string{"llamacpp", "ollama", "local"} {
		server := &nativeServer{context: 4096}
		ctx, captured := model.DryRun(t.Context())
		_, err := server.connect(t, name, "auto").Provider().Predict(ctx, at("answer = 4‸"), nil)
		if !errors.Is(err, model.ErrDryRun) || !strings.Contains(string(captured.Body), "answer = 4") || len(server.seen()) > 0 {
			t.Errorf("%s: %v, %s", name, err, captured.Body)
		}
	}
}
