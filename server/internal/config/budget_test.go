package config

import (
	"fmt"
	"reflect"
	"testing"
)

func TestAnUntrustedWorkspaceCannotReplaceTheModelOrRaiseABudget(t *testing.T) {
	const (
		plain  = `{"provider":"chat","edit":{"provider":"predict-edit"},"model":{"model_name":"mine"}}`
		frugal = `{"provider":"sweep","model":{"context_tokens":500,"max_tokens":50},"completion":{"debounce_ms":900}}`
	)
	cases := [][2]string{
		{plain, `{"model":{"model_name":"dear"}}`}, {plain, `{"edit.model.model_name":"dear"}`}, {"", `{"model":{"model_name":"dear"}}`},
		{plain, `{"completion":{"debounce_ms":0}}`}, {frugal, `{"completion":{"debounce_ms":-1}}`},
		{frugal, `{"model":{"max_tokens":0}}`}, {frugal, `{"model":{"max_tokens":51}}`},
		{frugal, `{"edit":{"model":{"context_tokens":2000}}}`}, // The default, but more than it inherits.
	}
	for _, f := range fields {
		if f.typ.Kind() == reflect.Int && f.path != "completion.debounce_ms" {
			cases = append(cases, [2]string{plain, fmt.Sprintf(`{%q:%s}`, f.path, f.tag.Get("max"))})
		}
	}
	for _, c := range cases {
		want, _ := setup{user: c[0]}.load(t)
		got, problems := setup{user: c[0], workspace: c[1]}.load(t)
		checkProblems(t, problems, trustAdvice)
		trusted, _ := setup{user: c[0], workspace: c[1], trusted: true}.load(t)
		if !reflect.DeepEqual(got, want) || reflect.DeepEqual(trusted, want) {
			t.Errorf("%s gave %+v, and with trust %+v", c[1], got, trusted)
		}
	}
}

func TestAnUntrustedWorkspaceMayLowerABudget(t *testing.T) {
	got, problems := setup{
		user:      `{"model":{"context_tokens":8000}}`,
		workspace: `{"model":{"context_tokens":4000,"max_tokens":64},"completion":{"max_lines":12,"debounce_ms":400}}`,
	}.load(t)
	checkProblems(t, problems)
	if got.Model.ContextTokens != 4000 || got.Model.MaxTokens != 64 || got.Completion.DebounceMS != 400 {
		t.Errorf("got %+v", got)
	}
}
