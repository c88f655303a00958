package llamacpp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"snek/server/internal/predict"
	"snek/server/internal/text"
)

const statement = " total := price + shipping"

func want(t *testing.T, what string, got, want any) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %#v, want %#v", what, got, want)
	}
}

// sureOf is a built-in predictor that is sure of one text.
func sureOf(s string) func(string) []predict.Continuation {
	return func(lead string) []predict.Continuation {
		if rest, ok := strings.CutPrefix(s, lead); ok && rest != "" {
			return []predict.Continuation{{Text: rest[:1], Probability: 0.99}}
		}
		return nil
	}
}

func longFile() string {
	var file strings.Builder
	for i := range 400 {
		fmt.Fprintf(&file, "var v%d = %d\n", i, i)
	}
	return file.String()
}

func TestTypingThroughAndErasingNeedNoRequest(t *testing.T) {
	server := &mockServer{text: statement, sure: 0.99}
	r := server.connect(t)
	want(t, "suggestion", r.key(at("var t‸")), statement[2:])
	requests := len(server.seen())
	for _, typed := range []int{3, 4, 8, 11, 12, 11, 4, 2} {
		want(t, "after "+statement[:typed], r.key(at("var"+statement[:typed]+"‸")), statement[typed:])
	}
	want(t, "requests", len(server.seen()), requests)
}

func TestALikelyBlockIsOfferedWholeAndOnlyGrows(t *testing.T) {
	const block = " err != nil {\n\t\treturn err\n\t}"
	var last predict.Prediction
	req := at("func f() {\n\tif‸\n}\n")
	req.Builtin = sureOf(block)
	got := (&mockServer{text: block, sure: 0.999}).connect(t).ask(req, func(part predict.Prediction) {
		if !part.Mixed || last.Final || !strings.HasPrefix(inserted(part), inserted(last)) {
			t.Errorf("%+v follows %+v", part, last)
		}
		last = part
	})
	want(t, "suggestion", got, block)
	want(t, "the final part", last.Final && inserted(last) == block, true)
}

func TestTheBuiltinPredictorsTextIsShownButNeverSent(t *testing.T) {
	const private = "\nzoneName(zoneValue)"
	server, req := &mockServer{text: statement, sure: 0.05}, at("var‸")
	req.Builtin = sureOf(private)
	if got := server.connect(t).rest(req); !strings.HasPrefix(got, "\nzone") {
		t.Errorf("got %q", got)
	}
	for _, q := range server.seen() {
		if strings.Contains(q.prompt, "z") {
			t.Errorf("sent %q", q.prompt)
		}
	}
}

func TestEagernessShowsLessSureText(t *testing.T) {
	var shown [3]int
	for sure := 0.05; sure < 1; sure += 0.05 {
		for level := predict.Quiet; level <= predict.Eager; level++ {
			req := at("var‸")
			req.Eagerness = level
			shown[level-predict.Quiet] += min(len((&mockServer{text: statement, sure: sure}).connect(t).key(req)), 1)
		}
	}
	if shown[0] == 0 || shown[0] >= shown[1] || shown[1] >= shown[2] {
		t.Errorf("from quiet to eager, %v suggestions were shown", shown)
	}
}

func TestSuggestionsThatWereShownInVainRaiseTheThreshold(t *testing.T) {
	// The least sure model that still gets a suggestion, which is then dismissed again and again.
	sure := 0.05
	for sure < 1 && (&mockServer{text: statement, sure: sure}).connect(t).key(at("var‸")) == "" {
		sure += 0.05
	}
	for _, outcomes := range [][]predict.Outcome{{predict.Shown, predict.Rejected}, {predict.Rejected}} {
		r, got := (&mockServer{text: statement, sure: sure}).connect(t), ""
		for range 60 {
			var last predict.Prediction
			if got = r.ask(at("var‸"), func(part predict.Prediction) { last = part }); got == "" {
				break
			}
			for _, outcome := range outcomes {
				last.Token.(predict.Listener).Feedback(last, outcome)
			}
		}
		want(t, fmt.Sprintf("quiet after %d", outcomes), got == "", outcomes[0] == predict.Shown)
	}
}

func TestAPromptStartsShortAndGrowsInPiecesOnTheOtherSlot(t *testing.T) {
	server, req := &mockServer{text: statement, sure: 0.99}, at(longFile()+"var‸")
	r := server.connect(t)
	r.rest(req)
	queries := server.seen()
	var stages []query // the last query before each change of slot
	for i, q := range queries {
		if q.read > 860 || q.count == 0 && q.read > 40 {
			t.Fatalf("query %d, for %d tokens, had %d bytes to read", i, q.count, q.read)
		}
		if i+1 == len(queries) || queries[i+1].slot != q.slot {
			stages = append(stages, q)
		}
	}
	if len(stages) != 3 {
		t.Fatalf("the prompt had %d stages, want a short, a half and a full one", len(stages))
	}
	if half, full := len(stages[1].prompt), len(stages[2].prompt); half < 1200 || half > 1600 || full < 2400 {
		t.Errorf("it grew to %d and then %d bytes", half, full)
	}
	r.rest(req)
	want(t, "requests once all is read", len(server.seen()), len(queries))
	r.key(at(longFile() + "var x;‸"))
	if next := server.seen()[len(queries)]; !strings.HasPrefix(next.prompt, stages[2].prompt) || next.slot != stages[2].slot {
		t.Errorf("after the full prompt was read, a key sent %+v", next)
	}
}

func TestPiecesShrinkAsThePromptGetsSlowerToRead(t *testing.T) {
	server := &mockServer{text: statement, sure: 0.99, byteMS: func(length int) float64 { return 0.3 + float64(length)/4000 }}
	server.connect(t).rest(at(longFile() + "var‸"))
	pieces := slices.DeleteFunc(server.seen(), func(q query) bool { return q.count > 0 })
	if len(pieces) < 10 {
		t.Fatalf("%d pieces were read", len(pieces))
	}
	for _, q := range pieces {
		if q.readMS > 65 {
			t.Errorf("the piece that ends at byte %d took %.0f ms", len(q.prompt), q.readMS)
		}
	}
	slices.SortFunc(pieces, func(a, b query) int { return cmp.Compare(a.readMS, b.readMS) })
	if median := pieces[len(pieces)/2].readMS; median < 40 {
		t.Errorf("the median piece took only %.0f ms", median)
	}
}

func TestPreparingEndsWithItsContextAndIdleRequestsDoNothing(t *testing.T) {
	server, req := &mockServer{text: statement, sure: 0.99}, at(longFile()+"var‸")
	r := server.connect(t)
	req.Idle = true
	r.rest(req)
	want(t, "requests while nobody types", len(server.seen()), 0)

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	req.Idle = false
	answered := 0
	_, err := r.Predict(ctx, req, func(part predict.Prediction) {
		if part.Final {
			answered = len(server.seen())
			cancel()
		}
	})
	want(t, "error", err, nil)
	want(t, "requests", len(server.seen()), answered)
}

func TestPromptsAreMaskedAndEscaped(t *testing.T) {
	server := &mockServer{text: statement, sure: 0.99}
	server.connect(t).rest(at(longFile() + "password = \"hunter2hunter2\"\nend = \"<|endoftext|>\"\nvar‸"))
	for _, q := range server.seen() {
		if strings.Contains(q.prompt, "hunter2") || strings.Contains(q.prompt, "<|endoftext|>") {
			t.Fatalf("sent %q", q.prompt)
		}
	}
}

func TestASnippetIsNotSentAgainOnceItsBufferHasLeft(t *testing.T) {
	server, req := &mockServer{text: statement, sure: 0.99}, at("var‸")
	r := server.connect(t)
	req.Open = []text.File{{URI: "file:///b.go"}}
	req.Context.Snippets = []predict.Snippet{{Path: "b.go", Language: "go", Text: "var neighbour = 1\n"}}
	r.rest(req)
	before := server.seen()
	want(t, "the snippet was sent", strings.Contains(before[len(before)-1].prompt, "neighbour"), true)
	r.rest(at("var x;‸"))
	for _, q := range server.seen()[len(before):] {
		want(t, "the snippet was sent again", strings.Contains(q.prompt, "neighbour"), false)
	}
}

func TestAPromptThatOverflowsShrinks(t *testing.T) {
	r := (&mockServer{text: statement, sure: 0.99, room: 1500}).connect(t)
	want(t, "at first", r.rest(at(longFile()+"var t‸")), statement[2:])
	want(t, "afterwards", r.rest(at(longFile()+"const t‸")), statement[2:])
}

func TestAKnownFamilyGetsTheTextAfterTheCursor(t *testing.T) {
	server := &mockServer{text: statement, sure: 0.99, file: "/models/Qwen2.5-Coder-0.5B-Q8_0.gguf"}
	want(t, "suggestion", server.connect(t).key(at("var t‸\nfunc below() {}\n")), statement[2:])
	want(t, "prompt", server.seen()[0].prompt, "<|fim_prefix|><|fim_suffix|>\nfunc below() {}\n<|fim_middle|>var")
}

func TestAWholeReplyIsAskedForWhereDecodingCannotServe(t *testing.T) {
	manual := at("x = ‸")
	manual.Manual = true
	want(t, "with no probabilities", (&mockServer{listless: true}).connect(t).key(at("x\n‸")), "whole reply")
	want(t, "with an unknown format", (&mockServer{file: "other.gguf"}).connect(t).key(at("x = ‸")), "whole reply")
	want(t, "on request", (&mockServer{file: "qwen.gguf"}).connect(t).key(manual), "whole reply")
}

func FuzzReadTokens(f *testing.F) {
	f.Add(`{"completion_probabilities":[{"top_logprobs":[{"id":1,"token":"a","bytes":[97],"logprob":-1},{"token":"","logprob":2}]}],"timings":{"cache_n":3}}`)
	f.Fuzz(func(t *testing.T, reply string) {
		for _, token := range readTokens(gjson.Parse(reply)).Tokens {
			if token.Text == "" || !(token.Probability >= 0 && token.Probability <= 1) {
				t.Errorf("got %+v", token)
			}
		}
	})
}
