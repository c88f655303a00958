package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestPrivacyThatCannotBeUnderstoodIsUnclear(t *testing.T) {
	for _, document := range []string{
		`{"privacy": {"exclude": ["customers/"]}`, `["customers/"]`, `{'privacy': {}}`,
		`{"privacy": "customers/"}`, `{"privacy": ["customers/"]}`, `{"privacy": true}`,
		`{"privacy": {"exclude": 7}}`, `{"privacy": {"exclude": [["a"]]}}`, `{"privacy": {"exclude": {"a": true}}}`,
		`{"privacy": {"local_only": "true"}}`, `{"privacy.local_only": 1}`,
		`{"privacy": {"exlude": ["a"]}}`, `{"Privacy": {"ignore": ["a"]}}`, `{"privacy": {"localOnly": true}}`,
		`{"privcy": {"ignore": ["a"]}}`, `{"exclude": ["a"]}`, `{"model": {"local_only": true}}`,
		`{"snek": {"privacy": {"exclude": ["a"]}}}`, `{"lsp": [{"exclude": "a"}]}`,
		"{" + strings.Repeat(`"x": 1,`, 2*maxProblems) + `"privacy": {"exlude": ["a"]}}`,
		"{" + strings.Repeat(`"schema": 0,`, 2*maxProblems) + `"privacy": {"exclude": 7}}`,
	} {
		for _, s := range []setup{{user: document}, {workspace: document}, {editor: document}} {
			got, problems := s.load(t)
			if got.Privacy.Unclear == "" || strings.Count(fmt.Sprint(problems), "no model is asked until") != 1 {
				t.Errorf("%+v gave %q, %q", s, got.Privacy.Unclear, problems)
			}
		}
	}
}

func TestOtherProblemsLeavePrivacyClear(t *testing.T) {
	for _, document := range []string{
		`{"provder": "chat"}`, `{"model": {"max_tokens": "9"}}`, `{"colour": "red"}`, `{"privacy": {"allow": [".env"]}}`,
		`{"keys": {"accept": "<Tab>"}}`, `{"enabled": true}`, `{"log": "debug"}`,
	} {
		if got, problems := (setup{workspace: document}).load(t); got.Privacy.Unclear != "" || len(problems) != 1 {
			t.Errorf("%s gave %q, %q", document, got.Privacy.Unclear, problems)
		}
	}
}

func TestTheLastGoodSettingsDoNotMakePrivacyClear(t *testing.T) {
	got, _ := Load(Sources{Workspace: "/w", Read: func(string) (json.RawMessage, error) {
		return json.RawMessage(`{"privacy": {"exclude": ["a"]}}`), errors.New("broken")
	}})
	if got.Privacy.Unclear != "/w/.snek/config.json: broken" || len(got.Privacy.Exclude) != 1 {
		t.Errorf("got %+v", got.Privacy)
	}
}

func TestCommentsAndTrailingCommasAreRead(t *testing.T) {
	got, problems := setup{user: "// mine\n" + `{"privacy": {"exclude": ["customers/",]}, /* more */}`}.load(t)
	checkProblems(t, problems)
	if !reflect.DeepEqual(got.Privacy, Privacy{Exclude: []string{"customers/"}}) {
		t.Errorf("got %+v", got.Privacy)
	}
}
