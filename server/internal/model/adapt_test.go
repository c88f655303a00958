package model

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
)

// A refusal is a service's answer to a body in which a gjson path exists.
type refusal struct{ when, body string }

const noMaxTokens = `{"error":{"message":"Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.","param":"max_tokens"}}`

func (r *rig) refuse(refusals ...refusal) {
	r.mock.Handle(func(req mockmodel.Request) mockmodel.Reply {
		for _, refusal := range refusals {
			if gjson.Get(req.Raw, refusal.when).Exists() {
				return mockmodel.Reply{Status: http.StatusBadRequest, Raw: refusal.body}
			}
		}
		return mockmodel.Reply{Text: "fine"}
	})
}

func (r *rig) post(m config.Model, path string) (last gjson.Result, err error) {
	body := map[string]any{"model": m.Name, "messages": []string{}, "max_tokens": 10, "temperature": 0, "tool_choice": "required", "stop": []string{"<eos>"}}
	_, err = r.client(m).Read(r.t.Context(), Request{Path: path, Body: body, Manual: true}, Choices, nil)
	requests := r.mock.Requests()
	return gjson.Parse(requests[len(requests)-1].Raw), err
}

func effort(level string) string { return `[reasoning_effort].#(=="` + level + `")` }

func TestARefusedParameterIsChangedOnceForAllEditors(t *testing.T) {
	const fields = `[max_tokens,max_completion_tokens,temperature,reasoning_effort,tool_choice,thinking.type,skip_special_tokens,chat_template_kwargs.enable_thinking]`
	for name, c := range map[string]struct {
		path     string
		refusals []refusal
		want     string
	}{
		"my-deployment": {want: `[10,"none","required"]`, refusals: []refusal{
			{"max_tokens", noMaxTokens},
			{"temperature", `{"error":{"message":"Unsupported value: 'temperature' does not support 0 with this model.","param":"temperature"}}`},
		}},
		"gpt-6-sol": {want: `[2058,"low","required"]`, refusals: []refusal{
			{effort("none"), `{"error":{"message":"Unsupported value: 'reasoning_effort' does not support 'none' with this model."}}`},
			{effort("minimal"), `{"error":{"message":"Unsupported value: 'reasoning_effort' does not support 'minimal' with this model."}}`},
		}},
		"gpt-5-behind-an-old-gateway": {want: `[10,"minimal","required"]`, refusals: []refusal{
			{"max_completion_tokens", `{"error":{"message":"Unrecognized request argument supplied: max_completion_tokens"}}`},
		}},
		"claude-sonnet-5": {want: `[10,"required"]`, refusals: []refusal{
			{"temperature", "{\"error\":{\"message\":\"`temperature` is deprecated for this model.\"}}"},
		}},
		"gemini-flash": {want: `[10,0,"minimal","required"]`, refusals: []refusal{
			{effort("none"), `[{"error":{"message":"Budget 0 is invalid. This model only works in thinking mode."}}]`},
		}},
		"deepseek-v4-flash": {want: `[10,0,"required","disabled"]`},
		"deepseek-reasoner": {want: `[10,0,"disabled"]`, refusals: []refusal{
			{"tool_choice", `{"error":{"message":"Thinking mode does not support this tool_choice"}}`},
		}},
		"qwen3-8b": {want: `[10,0,"required",false]`},
		"qwen3-on-a-strict-server": {want: `[10,0,"required"]`, refusals: []refusal{
			{"chat_template_kwargs", `{"error":{"message":"property 'chat_template_kwargs' is unsupported"}}`},
		}},
		"on-vllm": {path: "completions", want: `[10,0,"required",false]`},
		"on-a-strict-server": {path: "completions", want: `[10,0,"required"]`, refusals: []refusal{
			{"skip_special_tokens", `{"detail":[{"loc":["body","skip_special_tokens"],"msg":"Extra inputs are not permitted","input":{"a":"temperature"}}]}`},
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := start(t, mockmodel.Reply{})
			r.refuse(c.refusals...)
			for range 2 {
				if sent, err := r.post(config.Model{Name: name}, cmp.Or(c.path, chatPath)); err != nil || sent.Get(fields).Raw != c.want {
					t.Errorf("got %v after sending %s", err, sent.Raw)
				}
			}
			if got := len(r.mock.Requests()); got != len(c.refusals)+2 {
				t.Errorf("%d requests for %d refusals", got, len(c.refusals))
			}
			if sent, _ := r.post(config.Model{Name: "another"}, chatPath); !gjson.Get(r.mock.Requests()[len(c.refusals)+2].Raw, "temperature").Exists() {
				t.Errorf("another model got %s", sent.Raw)
			}
		})
	}
}

func TestARefusalThatNoParameterMendsEndsAndTeachesNothing(t *testing.T) {
	r := start(t, mockmodel.Reply{})
	r.refuse(refusal{"model", `{"error":"max_completion_tokens temperature reasoning tool_choice 'stop' CANARY"}`})
	if _, err := r.post(config.Model{Name: "m"}, chatPath); err == nil || strings.Contains(err.Error(), "CANARY") || len(r.mock.Requests()) > 10 {
		t.Errorf("got %v after %d requests", err, len(r.mock.Requests()))
	}
	r.refuse()
	if sent, err := r.post(config.Model{Name: "m"}, chatPath); err != nil || sent.Get("[max_tokens,temperature]").Raw != "[10,0]" {
		t.Errorf("got %v after sending %s", err, sent.Raw)
	}
}

func TestExtraBodyWinsAndIsNamedWhenRefused(t *testing.T) {
	r := start(t, mockmodel.Reply{})
	m := config.Model{Name: "deepseek-v4", ExtraBody: `{"thinking":{"budget":1},"tool_choice":null,"temperature":1}`}
	if sent, err := r.post(m, chatPath); err != nil || sent.Get("[thinking.type,thinking.budget,tool_choice,temperature]").Raw != `["disabled",1,1]` {
		t.Errorf("got %v after sending %s", err, sent.Raw)
	}
	r.refuse(refusal{"temperature", `{"error":{"message":"temperature is deprecated"}}`})
	if _, err := r.post(m, chatPath); err == nil || !strings.Contains(err.Error(), `"temperature" (400): check model.extra_body`) {
		t.Errorf("got %v", err)
	}
}

func TestOllamasChatIsToldNotToReason(t *testing.T) {
	ctx, captured := DryRun(t.Context())
	c := start(t, mockmodel.Reply{}).client(config.Model{BaseURL: "http://127.0.0.1:11434/v1"})
	if _, err := c.Stream(ctx, Call{Path: chatPath, Body: Body{Model: "m"}}, nil); !errors.Is(err, ErrDryRun) || gjson.GetBytes(captured.Body, "reasoning_effort").Str != "none" {
		t.Errorf("got %v, %s", err, captured.Body)
	}
}

func TestContentAsAnArrayGivesOnlyItsText(t *testing.T) {
	r := start(t, mockmodel.Reply{Raw: `{"choices":[{"finish_reason":"stop","message":{"content":[` +
		`{"type":"thinking","thinking":[{"type":"text","text":"hm"}]},{"type":"text","text":"a"},{"type":"text","text":"b"}]}}]}`})
	if reply, err := r.client(config.Model{}).Stream(t.Context(), call, always); err != nil || reply.Text != "ab" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestMistralsRefusalOfAKeyNamesCodestralsHost(t *testing.T) {
	c := &Client{base: &url.URL{Scheme: "https", Host: "api.mistral.ai"}, authorization: "Bearer k"}
	if message := c.refused(http.StatusUnauthorized, "").Error(); !strings.Contains(message, "https://codestral.mistral.ai/v1") {
		t.Error(message)
	}
}

func FuzzEveryRefusalEnds(f *testing.F) {
	f.Add(noMaxTokens)
	f.Add("reasoning thinking 'stop'")
	c := &Client{base: &url.URL{}}
	f.Fuzz(func(t *testing.T, detail string) {
		plain := []byte(`{"model":"deepseek","max_tokens":1,"temperature":0,"stop":[],"tool_choice":"required"}`)
		p, more := parameters{effort: "none"}, true
		for tries := 0; more; tries++ {
			if p, more = p.without(refusedField(p.apply(c, chatPath, plain), complaintIn(detail))); tries > 2*len(adaptable) {
				t.Fatal("the retries do not end")
			}
		}
	})
}
