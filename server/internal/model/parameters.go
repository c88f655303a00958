package model

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
)

const (
	chatPath = "chat/completions"
	// reasoningTokens is the room for reasoning in a model that cannot turn it off.
	reasoningTokens = 2048
)

// parameters say how one model on one server takes an OpenAI-style request. The zero value changes nothing.
type parameters struct {
	// completionCap puts the reply's cap in max_completion_tokens, and capRefused says that the other name was refused.
	completionCap, capRefused bool
	// effort is the reasoning_effort to send, or empty.
	effort string
	// reasons is set when the model is thought to reason before it answers, whatever it is told.
	reasons bool
	// omitted holds the optional fields that are not sent.
	omitted []string
}

// nextEffort leads from the least reasoning to the most, and then to the server's default.
var nextEffort = map[string]string{"none": "minimal", "minimal": "low", "low": ""}

// openAIReasoner matches the o-series, and GPT-5 and later with their minor version.
var openAIReasoner = regexp.MustCompile(`(?i)(?:^|/)(?:(o\d)(?:-|$)|gpt-(?:(5)|[6-9])(\.\d)?(-chat)?)`)

// guessParameters spares the best-known models a refused request. A refusal corrects any wrong guess.
func (c *Client) guessParameters(name string) parameters {
	match := openAIReasoner.FindStringSubmatch(name)
	if match == nil {
		if c.IsOllama() || c.mentions(name, "gemini") {
			return parameters{effort: "none"}
		}
		return parameters{}
	}
	p := parameters{completionCap: true, effort: "none", omitted: []string{"temperature"}}
	switch oSeries, five, minorVersion, chatTuned := match[1], match[2], match[3], match[4]; {
	case oSeries != "":
		p.effort, p.reasons = "low", true
	case chatTuned != "":
		p.effort = ""
	case five != "" && minorVersion == "":
		p.effort = "minimal"
	}
	return p
}

func (c *Client) mentions(name, word string) bool {
	return strings.Contains(strings.ToLower(name+" "+c.base.Host), word)
}

// apply returns a request's body as the model takes it.
func (p parameters) apply(c *Client, path string, body []byte) []byte {
	// Neither call fails on an object that we have encoded.
	set := func(field string, value any) { body, _ = sjson.SetBytes(body, field, value) }
	omit := func(field string) { body, _ = sjson.DeleteBytes(body, field) }

	switch name := gjson.GetBytes(body, "model").Str; {
	case path == chatPath && c.mentions(name, "deepseek"):
		set("thinking.type", "disabled")
	case path == chatPath && c.mentions(name, "qwen3") && !c.IsOllama():
		set("chat_template_kwargs.enable_thinking", false)
	case path != chatPath && gjson.GetBytes(body, "stop").Exists():
		// vLLM would otherwise drop a control token before it looks for the stop strings.
		set("skip_special_tokens", false)
		set("spaces_between_special_tokens", false)
	}
	if path == chatPath && p.effort != "" {
		set("reasoning_effort", p.effort)
	}
	if limit := gjson.GetBytes(body, "max_tokens"); limit.Exists() && path == chatPath {
		tokens := limit.Int()
		if p.reasons {
			tokens += reasoningTokens
		}
		if set("max_tokens", tokens); p.completionCap {
			omit("max_tokens")
			set("max_completion_tokens", tokens)
		}
	}
	for _, field := range p.omitted {
		omit(field)
	}
	return body
}

// adaptable lists the fields that a request can do without, each with the words by which a refusal names it.
// The first match counts: "thinking mode does not support this tool_choice" is about tool_choice.
var adaptable = []struct {
	field string
	named *regexp.Regexp
}{
	{"tool_choice", regexp.MustCompile(`tool.?choice`)},
	{"max_tokens", regexp.MustCompile(`max_completion_tokens|(unsupported|unknown|unrecognized)\b.*max_tokens`)},
	{"max_completion_tokens", regexp.MustCompile(`max_completion_tokens`)},
	{"temperature", regexp.MustCompile(`temperature`)},
	{"skip_special_tokens", regexp.MustCompile(`skip_special_tokens`)},
	{"spaces_between_special_tokens", regexp.MustCompile(`spaces_between_special_tokens`)},
	{"stop", regexp.MustCompile("(?m)['\"`]stop['\"`]|^stop$")},
	{"chat_template_kwargs", regexp.MustCompile(`chat_template_kwargs|enable_thinking`)},
	{"thinking", regexp.MustCompile(`thinking`)},
	{"reasoning_effort", regexp.MustCompile(`reasoning|think`)},
}

// refusedField returns the adaptable field of a body that a refusal names, or "".
func refusedField(body []byte, complaint string) string {
	for _, a := range adaptable {
		if gjson.GetBytes(body, a.field).Exists() && a.named.MatchString(complaint) {
			return a.field
		}
	}
	return ""
}

// without returns the parameters to try after the refusal of a field, and false if there are none left.
func (p parameters) without(field string) (parameters, bool) {
	switch field {
	case "":
		return p, false
	case "max_tokens", "max_completion_tokens":
		if p.capRefused {
			return p, false
		}
		if p.completionCap, p.capRefused = !p.completionCap, true; p.completionCap && p.effort == "" {
			p.effort = "none" // Only models that reason refuse max_tokens.
		}
	case "reasoning_effort":
		p.effort = nextEffort[p.effort]
		p.reasons = p.effort != "minimal"
	default:
		p.omitted = append(slices.Clip(p.omitted), field)
	}
	return p, true
}

// complaintIn returns the strings of an error's body in lower case, one a line, without any echo of the request.
func complaintIn(detail string) string {
	if !gjson.Valid(detail) {
		return strings.ToLower(detail)
	}
	var lines strings.Builder
	var collect func(key, value gjson.Result) bool
	collect = func(key, value gjson.Result) bool {
		if value.Type == gjson.String {
			lines.WriteString(value.Str + "\n")
		} else if value.Type == gjson.JSON && key.Str != "input" && key.Str != "body" {
			value.ForEach(collect)
		}
		return true
	}
	collect(gjson.Result{}, gjson.Parse(detail))
	return strings.ToLower(lines.String())
}
