// Package context_test checks what reaches a model besides the current file.
package context_test

import (
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestMain(m *testing.M) { harness.Main(m) }

// start makes a sandbox with a model that suggests nothing, in a parallel test.
func start(t *testing.T) (*harness.Box, *harness.Model) {
	t.Helper()
	t.Parallel()
	box := harness.New(t)
	return box, box.Model(mockmodel.Always(""))
}

// promptAt returns the prompt that the model gets at a document's cursor.
func promptAt(model *harness.Model, doc *harness.Document) string {
	doc.Inline()
	requests := model.Requests()
	return requests[len(requests)-1].Prompt()
}

// awaitPrompt asks until the prompt holds every text.
func awaitPrompt(t *testing.T, model *harness.Model, doc *harness.Document, texts ...string) (prompt string) {
	t.Helper()
	for _, text := range texts {
		harness.Eventually(t, "a prompt with "+text, func() bool {
			prompt = promptAt(model, doc)
			return strings.Contains(prompt, text)
		})
	}
	return prompt
}

func wantIn(t *testing.T, whole string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(whole, part) {
			t.Errorf("%q is not in:\n%s", part, whole)
		}
	}
}

func wantOut(t *testing.T, whole string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(whole, part) {
			t.Errorf("%q is in:\n%s", part, whole)
		}
	}
}

func git(t *testing.T, box *harness.Box, args ...string) {
	t.Helper()
	identity := []string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}
	if out, err := box.Command("git", append(identity, args...)...).CombinedOutput(); err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
}
