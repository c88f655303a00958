package daemon_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"snek/server/e2e/harness"
)

// A decoded model's answer overrules the built-in predictor's, so that text can only have come through the mix.
func TestADecodedModelThatKnowsNothingLeavesTheBuiltinPredictorsText(t *testing.T) {
	t.Parallel()
	var lists atomic.Int32
	model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/props":
			fmt.Fprint(w, `{"default_generation_settings":{"n_ctx":4096,"params":{"n_probs":0}},"total_slots":2}`)
		case "/completion":
			lists.Add(1)
			fmt.Fprint(w, `{"completion_probabilities":[{"top_logprobs":[{"id":1,"token":"!","logprob":-5}]}]}`)
		default:
			w.WriteHeader(http.StatusNotImplemented)
		}
	}))
	t.Cleanup(model.Close)
	box := harness.New(t)
	box.Env["SNEK_PROVIDER"], box.Env["SNEK_API_BASE_URL"] = "llamacpp", model.URL+"/v1"
	got := box.Connect().Open("main.py", strings.Repeat("print(shipping_total)\ncount += 1\n", 4)+"print(ship").Suggestion()
	if !strings.Contains(got, "ping_total") || lists.Load() == 0 {
		t.Errorf("got %q after %d requests for lists", got, lists.Load())
	}
}
