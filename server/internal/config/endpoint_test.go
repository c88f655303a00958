package config

import (
	"strings"
	"testing"
)

func TestAKeyGoesOnlyToItsEndpoint(t *testing.T) {
	const (
		a        = "https://a.invalid/v1"
		b        = "https://b.invalid/v1"
		keyAtA   = `{"model":{"base_url":"` + a + `","api_key":"CANARY"}}`
		onlyA    = `{"model":{"base_url":"` + a + `"}}`
		onlyB    = `{"model":{"base_url":"` + b + `"}}`
		withheld = "is not sent to"
		offline  = "provider stays builtin"
	)
	key := vars{"SNEK_API_KEY": "CANARY"}
	keyFor := func(provider string) vars { return vars{"SNEK_API_KEY": "CANARY", "SNEK_PROVIDER": provider} }
	for name, c := range map[string]struct {
		setup
		want     string
		problems []string
	}{
		"a key alone means chat":      {setup{env: key}, "chat CANARY", nil},
		"a URL alone means chat":      {setup{env: vars{"SNEK_API_BASE_URL": a + "/"}}, "chat " + a, nil},
		"builtin needs no key":        {setup{env: keyFor("builtin")}, "builtin", nil},
		"bare key, earlier URL":       {setup{user: onlyA, env: key}, "chat " + a + " CANARY", nil},
		"bare key, later URL":         {setup{env: key, editor: onlyB}, "chat " + b + " CANARY", nil},
		"bare key, untrusted URL":     {setup{env: key, workspace: onlyB}, "chat CANARY", []string{"snek trust"}},
		"the host changes":            {setup{user: keyAtA, workspace: onlyB, trusted: true}, "chat " + b, []string{withheld}},
		"the scheme changes":          {setup{user: keyAtA, env: vars{"SNEK_API_BASE_URL": "http://a.invalid/v1"}}, "chat http://a.invalid/v1", []string{withheld}},
		"the port changes":            {setup{user: keyAtA, env: vars{"SNEK_API_BASE_URL": "https://a.invalid:1"}}, "chat https://a.invalid:1", []string{withheld}},
		"the origin stays":            {setup{user: keyAtA, env: vars{"SNEK_API_BASE_URL": "https://A.invalid:443/x"}}, "chat https://A.invalid:443/x CANARY", nil},
		"the URL is cleared":          {setup{user: keyAtA, editor: `{"model":{"base_url":""}}`}, "chat", []string{withheld}},
		"the format changes":          {setup{user: keyAtA, editor: `{"provider":"fim"}`}, "fim " + a + " CANARY", nil},
		"a new URL has its own key":   {setup{user: keyAtA, env: vars{"SNEK_API_BASE_URL": b, "SNEK_API_KEY": "new"}}, "chat " + b + " new", nil},
		"a service, then a URL":       {setup{env: keyFor("codestral"), editor: onlyB}, "codestral " + b, []string{withheld}},
		"a service, then another":     {setup{env: keyFor("codestral"), editor: `{"provider":"chat"}`}, "chat", []string{withheld}},
		"no default, then a URL":      {setup{env: keyFor("local"), editor: onlyB}, "local " + b + " CANARY", nil},
		"a local default, then a URL": {setup{env: keyFor("fim"), editor: onlyB}, "fim " + b, []string{withheld}},
		"no default, then a service":  {setup{env: keyFor("local"), editor: `{"provider":"chat"}`}, "chat", []string{withheld}},
		"a URL, then its provider":    {setup{user: onlyA, env: keyFor("chat")}, "chat " + a + " CANARY", nil},
		"another provider's URL": {
			setup{user: `{"provider":"fim","model":{"base_url":"` + a + `"}}`, env: keyFor("codestral")}, "codestral " + a, []string{withheld},
		},
		"a variable replaces a key": {setup{user: keyAtA, env: vars{"MY_TOKEN": "new\n"}, editor: `{"model":{"api_key_env":"MY_TOKEN"}}`}, "chat " + a + " new", nil},
		"a variable is unset":       {setup{user: `{"model":{"api_key_env":"MY_KEY"}}`}, "chat", []string{"MY_KEY, which is not set"}},

		"a bad URL":           {setup{env: vars{"SNEK_API_BASE_URL": "localhost:1", "SNEK_API_KEY": "CANARY"}}, "builtin", []string{"SNEK_API_BASE_URL must", offline}},
		"a bad URL over one":  {setup{user: onlyA, env: vars{"SNEK_API_BASE_URL": "b", "SNEK_API_KEY": "CANARY"}}, "chat " + a, []string{"must", withheld}},
		"a misnamed URL":      {setup{user: `{"provider":"chat","model":{"endpoint":"` + a + `"}}`, env: key}, "builtin", []string{"unknown", offline}},
		"a mistyped provider": {setup{env: keyFor("codestrall")}, "builtin", []string{"must be one of", offline}},
		"a broken file":       {setup{user: onlyA + ",", env: key}, "builtin", []string{"line 1", offline}},
		"an unrelated slip":   {setup{editor: `{"bogus":1,"model":{"burst":1}}`, env: key}, "chat CANARY", []string{"unknown", "unknown"}},
	} {
		t.Run(name, func(t *testing.T) {
			s, problems := c.load(t)
			if got := strings.Join(strings.Fields(s.Provider+" "+s.Model.BaseURL+" "+s.Model.APIKey), " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			checkProblems(t, problems, c.problems...)
		})
	}
}
