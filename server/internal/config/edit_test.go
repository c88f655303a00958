package config

import (
	"strings"
	"testing"
)

func TestTheEditModelInheritsOnlyAtTheSameEndpoint(t *testing.T) {
	const a, b = "https://a.invalid/v1", "https://b.invalid/v1"
	for name, c := range map[string]struct {
		// env is NAME=value words without SNEK_; want is the ghost provider, then the edit provider, URL, key and model.
		env, want string
		problems  []string
	}{
		"nothing":                  {"", "builtin |", nil},
		"provider names a format":  {"PROVIDER=zeta-2 API_BASE_URL=" + a + " API_KEY=k MODEL=m", "builtin | zeta-2 " + a + " k m", nil},
		"provider names a service": {"PROVIDER=mercury API_KEY=k", "builtin | mercury k", nil},
		"a format has no default":  {"PROVIDER=zeta API_KEY=k MODEL=m", "builtin | zeta k m", nil},
		"the edit block overrides": {"PROVIDER=zeta API_BASE_URL=" + a + " MODEL=m EDIT_MODEL=e", "builtin | zeta " + a + " e", nil},
		"the same server":          {"PROVIDER=fim API_BASE_URL=" + a + " API_KEY=k MODEL=m EDIT_PROVIDER=sweep", "fim | sweep " + a + " k m", nil},
		"ghost text is built in":   {"PROVIDER=builtin API_BASE_URL=" + a + " API_KEY=k EDIT_PROVIDER=sweep", "builtin | sweep " + a + " k", nil},
		"another server":           {"API_BASE_URL=" + a + " API_KEY=k MODEL=m EDIT_PROVIDER=zeta EDIT_API_BASE_URL=" + b, "chat | zeta " + b, nil},
		"another server, one name": {"PROVIDER=zeta API_BASE_URL=" + a + " API_KEY=k MODEL=m EDIT_API_BASE_URL=" + b, "builtin | zeta " + b, nil},
		"its own key":              {"API_KEY=k EDIT_PROVIDER=zeta EDIT_API_KEY=e EDIT_API_BASE_URL=" + b, "chat | zeta " + b + " e", nil},
		"a service is elsewhere":   {"API_BASE_URL=" + a + " API_KEY=k MODEL=m EDIT_PROVIDER=mercury", "chat | mercury", nil},
		"one key and one service":  {"API_KEY=k EDIT_PROVIDER=mercury", "builtin | mercury k", nil},
		"a chat service":           {"API_KEY=k MODEL=m EDIT_PROVIDER=predict-edit EDIT_MODEL=e", "chat | predict-edit https://api.openai.com/v1 k e", nil},
		"a local default":          {"PROVIDER=fim EDIT_PROVIDER=predict-edit", "fim | predict-edit " + localServer + "/v1", nil},
		"no rewrite model there":   {"PROVIDER=codestral API_KEY=k MODEL=m EDIT_PROVIDER=zeta", "codestral | zeta", nil},
		"switched off":             {"PROVIDER=zeta EDIT_PROVIDER=builtin", "builtin |", nil},
		"a ghost-text provider":    {"EDIT_PROVIDER=fim", "builtin |", []string{"SNEK_EDIT_PROVIDER must be one of builtin, copilot"}},
		"no provider":              {"EDIT_API_BASE_URL=" + b, "builtin | " + b, []string{"until edit.provider"}},
		"a bad URL":                {"EDIT_PROVIDER=mercury EDIT_API_BASE_URL=b", "builtin |", []string{"SNEK_EDIT_API_BASE_URL must", "edit.provider stays builtin"}},
		"a bad main URL":           {"PROVIDER=mercury API_BASE_URL=b API_KEY=k", "builtin |", []string{"SNEK_API_BASE_URL must", "provider stays builtin"}},
	} {
		t.Run(name, func(t *testing.T) {
			env := vars{}
			for word := range strings.FieldsSeq(c.env) {
				variable, value, _ := strings.Cut(word, "=")
				env["SNEK_"+variable] = value
			}
			s, problems := setup{env: env}.load(t)
			m := s.Edit.Model
			words := strings.Fields(strings.Join([]string{s.Provider, "|", s.Edit.Provider, m.BaseURL, m.APIKey, m.Name}, " "))
			if got := strings.Join(words, " "); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
			checkProblems(t, problems, c.problems...)
		})
	}
}

func TestModelConfiguresAnEditFormatNamedByProvider(t *testing.T) {
	s, problems := setup{user: `{"provider":"zeta-2","model":{"format":"2.1","timeout_ms":5,"max_tokens":6},"edit":{"model":{"max_tokens":7}}}`}.load(t)
	checkProblems(t, problems)
	if m := s.Edit.Model; m.Format != "2.1" || m.TimeoutMS != 5 || m.MaxTokens != 7 {
		t.Errorf("got %+v", m)
	}
}

func TestAWorkspaceNeedsTrustForCommandsAndSharing(t *testing.T) {
	s, problems := setup{workspace: `{"edit":{"provider":"copilot","copilot_command":"x"},"model":{"server_command":"x"},
		"privacy":{"feedback":true,"share_terminal":true,"local_only":true}}`}.load(t)
	checkProblems(t, problems, "edit.provider is ignored", "copilot_command", "server_command", "feedback", "share_terminal")
	if s.Edit != Defaults().Edit || s.Model != Defaults().Model || s.Privacy.Feedback || s.Privacy.ShareTerminal || !s.Privacy.LocalOnly {
		t.Errorf("got %+v", s)
	}
}

func TestLocalOnlyCannotBeTurnedOff(t *testing.T) {
	s, problems := setup{user: `{"privacy":{"local_only":true}}`, workspace: `{"privacy":{"local_only":false}}`, trusted: true}.load(t)
	checkProblems(t, problems, "privacy.local_only stays on")
	if !s.Privacy.LocalOnly {
		t.Error("the workspace turned it off")
	}
}
