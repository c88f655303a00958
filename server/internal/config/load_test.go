package config

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

type vars = map[string]string

// A setup is one editor's layers, as text.
type setup struct {
	user, workspace string
	trusted         bool
	env             vars
	editor          string
}

func (s setup) load(t *testing.T) (Settings, []Problem) {
	t.Helper()
	home, workspace := t.TempDir(), t.TempDir()
	for path, content := range (vars{home + "/.config/snek/config.json": s.user, workspace + "/.snek/config.json": s.workspace}) {
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := vars{"HOME": home}
	maps.Copy(env, s.env)
	return Load(Sources{Env: env, Workspace: workspace, Trusted: s.trusted, Editor: []byte(s.editor)})
}

// checkProblems wants one problem for each text, in order.
func checkProblems(t *testing.T, got []Problem, want ...string) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("problems are %q, want %q", got, want)
	}
	for i, problem := range got {
		if !strings.Contains(problem.String(), want[i]) || strings.Contains(problem.String(), "CANARY") {
			t.Errorf("problem %q, want %q and no key", problem, want[i])
		}
	}
}

func TestNothingSetGivesTheDefaults(t *testing.T) {
	t.Setenv("SNEK_PROVIDER", "chat")
	want := Settings{
		Provider:   "builtin",
		Model:      Model{ContextTokens: 2000, TimeoutMS: 10000, Format: "auto"},
		Completion: Completion{MaxLines: 12, DebounceMS: -1, Eagerness: "balanced"},
		Edit:       Edit{Model: Model{ContextTokens: 2000, TimeoutMS: 10000, Format: "auto"}, HistoryTokens: 1000, CopilotCommand: "copilot-language-server"},
		LSP:        LSP{DebounceMS: 200, LogLevel: "info", GhostText: "auto", NextEdit: "auto"},
		Daemon:     Daemon{IdleTimeoutMS: 300000, IndexMiB: 48, Libraries: true},
	}
	for _, editor := range []string{"", "null", "[]", "{}", `{"model":[],"privacy":{"exclude":{},"allow":[]},"provider":null,"schema":1}`} {
		got, problems := Load(Sources{Env: vars{"SNEK_MODEL": "", "HOME": t.TempDir()}, Editor: []byte(editor)})
		checkProblems(t, problems)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(Defaults(), want) {
			t.Errorf("%q gave %+v", editor, got)
		}
	}
}

func TestLaterLayersWinAndListsAddUp(t *testing.T) {
	got, problems := setup{
		user:      `{"model":{"model_name":"user","max_tokens":1,"format":"a","temperature":0.5},"privacy":{"exclude":["a"]}}`,
		workspace: "\ufeff" + `{"Model":{"model_name":"workspace","max_tokens":2,"format":"b"},"privacy":{"exclude":"b"},"privacy":{"exclude":["c"]}}`,
		trusted:   true,
		env:       vars{"SNEK_PROVIDER": " FIM", "SNEK_MODEL": "env", "SNEK_FORMAT": "Qwen", "SNEK_LOG_LEVEL": "DEBUG", "SNEK_IDLE_TIMEOUT_MS": "250"},
		editor:    `{"model.model_name":"Editor","privacy":{"exclude":["d"]}}`,
	}.load(t)
	checkProblems(t, problems)
	want := Defaults()
	want.Provider, want.LSP.LogLevel, want.Daemon.IdleTimeoutMS = "fim", "debug", 250
	want.Model.Name, want.Model.MaxTokens, want.Model.Format, want.Model.Temperature = "Editor", 2, "qwen", 0.5
	want.Privacy.Exclude = []string{"a", "b", "c", "d"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestXDGConfigHomeReplacesHome(t *testing.T) {
	if got, _ := (setup{user: `{"provider":"fim"}`, env: vars{"XDG_CONFIG_HOME": t.TempDir()}}).load(t); got.Provider != "builtin" {
		t.Errorf("provider is %s", got.Provider)
	}
}

func TestABadSettingIsNamedAndKeepsItsEarlierValue(t *testing.T) {
	const user = `{"provider":"fim","model":{"base_url":"http://a.invalid/v1","max_tokens":7}}`
	want, _ := setup{user: user}.load(t)
	for editor, problem := range (vars{
		`{"provder":"chat"}`:                           `"provder": did you mean "provider"`,
		`{"max_lines":3}`:                              `mean "completion.max_lines"`,
		`{"model":{"name":"m"}}`:                       `mean "model.model_name"`,
		`{"model":{"apiKey":"CANARY"}}`:                `mean "model.api_key"`,
		`{"lsp":{"debounce":1}}`:                       `mean "lsp.debounce_ms"`,
		`{"privcy":{}}`:                                `mean "privacy"`,
		`{"model":"m"}`:                                "model must be an object, with settings such as model.model_name",
		`{"provider":"CANARY"}`:                        "provider must be one of builtin, chat",
		`{"model":{"max_tokens":"9"}}`:                 "model.max_tokens must be a whole number, not text,",
		`{"model":{"max_tokens":1.5}}`:                 "model.max_tokens must be a whole number from 0",
		`{"model":{"max_tokens":1e999}}`:               "model.max_tokens",
		`{"model":{"temperature":-1}}`:                 "model.temperature must be a number from 0 to 2",
		`{"model":{"base_url":"a.invalid:80"}}`:        "model.base_url must be an http",
		`{"model":{"base_url":"http://u:CANARY@a.b"}}`: "no user name or password",
		`{"model":{"api_key":"CANARY\nx"}}`:            "model.api_key must be a string of one line",
		`{"model":{"api_key_env":"sk-CANARY"}}`:        "ends in _KEY or _TOKEN",
		`{"privacy":{"allow":["a",1]}}`:                "privacy.allow must be a list of strings",
		`{"schema":2}`:                                 "schema 2 is newer",
		`{"schema":"1"}`:                               "schema must be the number 1",
		`[1]`:                                          "editor options: the settings must be one JSON object",
		`{`:                                            "not valid JSON",
	}) {
		got, problems := setup{user: user, editor: editor}.load(t)
		checkProblems(t, problems, problem)
		if got.Privacy.Unclear = ""; !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %+v", editor, got)
		}
	}
	_, problems := setup{env: vars{"SNEK_IDLE_TIMEOUT_MS": "5s"}}.load(t)
	checkProblems(t, problems, "environment: SNEK_IDLE_TIMEOUT_MS must be a whole number")
}

func TestABrokenFileIsSkippedWhole(t *testing.T) {
	for content, want := range (vars{
		"{\"lsp\":{\"debounce_ms\":1},\n  oops}": ".snek/config.json: line 2, column 3",
		strings.Repeat(" ", maxLayerSize+1):      "limit of 256 KiB",
	}) {
		got, problems := setup{user: `{"provider":"chat"}`, workspace: content}.load(t)
		checkProblems(t, problems, want)
		if !problems[0].Broken || got.Provider != "chat" || got.LSP != Defaults().LSP {
			t.Errorf("got %+v, %+v", got, problems)
		}
	}
}

func TestReportsAreBounded(t *testing.T) {
	_, problems := setup{workspace: "{" + strings.Repeat(`"`+strings.Repeat("x", 999)+`":1,`, 200) + `"y":1}`}.load(t)
	if len(problems) != maxProblems+2 || len(problems[0].Message) > 200 {
		t.Errorf("%d problems, the first %q", len(problems), problems[0])
	}
}

func TestAWorkspaceNeedsTrustForEndpointsAndExclusions(t *testing.T) {
	s := setup{
		user: `{"model":{"api_key_env":"MY_KEY"},"provider":"codestral"}`,
		workspace: `{"provider":"chat","model":{"base_url":"http://b.invalid","api_key":"CANARY","api_key_env":"OTHER_KEY","max_tokens":9},
			"privacy":{"allow":[".env"],"exclude":["*.csv","!a.csv"]}}`,
		env: vars{"MY_KEY": "mine", "OTHER_KEY": "other"},
	}
	got, problems := s.load(t)
	const advice = " is ignored until you run `snek trust`"
	checkProblems(t, problems, "provider"+advice, "base_url"+advice, "api_key"+advice, "api_key_env"+advice, "allow"+advice, `"!"`+advice)
	if summary := fmt.Sprintln(got.Provider, got.Model.BaseURL, got.Model.APIKey, got.Model.MaxTokens, got.Privacy.Exclude, got.Privacy.Allow); summary != "codestral  mine 9 [*.csv] []\n" {
		t.Errorf("untrusted: %s", summary)
	}
	s.trusted = true
	got, problems = s.load(t)
	checkProblems(t, problems)
	if summary := fmt.Sprintln(got.Provider, got.Model.BaseURL, got.Model.APIKey, got.Privacy.Exclude, got.Privacy.Allow); summary != "chat http://b.invalid CANARY [*.csv !a.csv] [.env]\n" {
		t.Errorf("trusted: %s", summary)
	}
}

func FuzzLayer(f *testing.F) {
	f.Add(`{"Provider":"chat","model":{"base_url":"http://a/","api_key":"k","x":1},"privacy":{"allow":["a"],"exclude":["!a"]}}`)
	f.Fuzz(func(t *testing.T, document string) {
		got, _ := Load(Sources{Editor: []byte(document)})
		if _, known := providerHomes[got.Provider]; !known || got.Completion.MaxLines < 1 || got.Model.Format == "" {
			t.Errorf("unusable settings %+v", got)
		}
		untrusted := &layer{}
		untrusted.readDocument([]byte(document))
		for _, a := range untrusted.values {
			if a.field.tag.Get("trust") == "needed" {
				t.Errorf("an untrusted layer set %s", a.field.path)
			}
		}
	})
}

func TestWhatACopilotClientSaysOfItselfIsNoSetting(t *testing.T) {
	const info = `{"editorInfo":{"name":"neovim"},"editorPluginInfo":{"version":"1"}}`
	_, problems := setup{editor: info}.load(t)
	checkProblems(t, problems)
	_, problems = setup{user: info}.load(t)
	checkProblems(t, problems, "editorinfo", "editorplugininfo")
}
