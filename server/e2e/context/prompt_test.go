package context_test

import (
	"bytes"
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

func TestPromptShowsExactlyWhatIsSent(t *testing.T) {
	for _, provider := range []string{"fim", "chat"} {
		t.Run(provider, func(t *testing.T) {
			box, model := start(t)
			box.Env["SNEK_PROVIDER"] = provider
			box.Write("main.py", "key = 'AKIA"+"QZQZQZQZQZQZQZQZ'\narea_of(\n"+strings.Repeat("# below\n", 1000))
			box.Write("geometry.py", "def area_of(shape):\n    pass\n")
			box.Write("long.txt", strings.Repeat("a pinned line\n", 1000))
			box.Run("chat", "add", "Be brief. \x1b[2J")
			box.Run("context", "add", "long.txt:1-500", "long.txt:501-1000")

			var shown struct{ Body json.RawMessage }
			harness.Check(t, json.Unmarshal([]byte(box.Run("prompt", "--json", "main.py:2:9")), &shown))
			plain := box.Run("prompt", "main.py:2:9")
			if model.Count() != 0 {
				t.Fatal("a request was sent")
			}
			for _, row := range []string{
				`rules +1 \(\w+\) +14 +14 +0\n`, `pins +long.txt:1-500 .* dropped: no room`, `pins +long.txt:501-1000 .* cut to fit`,
				`definitions +geometry.py:1-2 +29 +29 +0\n`, `current file +main.py +\d+ +\d+ +20 `, model.URL, `def area_of\(shape\)`,
			} {
				if !regexp.MustCompile(row).MatchString(plain) {
					t.Errorf("no %s in:\n%s", row, plain)
				}
			}
			wantOut(t, plain, "\x1b", "QZ")

			box.Run("complete", "main.py:2:9")
			var body bytes.Buffer
			harness.Check(t, json.Compact(&body, shown.Body))
			if sent := strings.TrimSpace(model.Requests()[0].Raw); sent != body.String() {
				t.Errorf("shown:\n%s\nsent:\n%s", &body, sent)
			}
		})
	}
}

func TestTheNextEditPromptHasRulesToo(t *testing.T) {
	box, model := start(t)
	box.Env["SNEK_EDIT_PROVIDER"] = "zeta-2"
	box.Write("main.py", "x = 1\n")
	box.Run("chat", "add", "Be brief.")
	wantIn(t, box.Run("prompt", "--edit", "main.py:1:1"), "zeta-2 would send", "Be brief.")
	if model.Count() != 0 {
		t.Error("a request was sent")
	}
}

func TestPromptSaysWhyNothingWouldBeSent(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Write("main.py", "x = 1\n")
	box.Write(".env", "x = 1\n")
	box.Run("chat", "add", "Be brief.")
	wantIn(t, box.Run("prompt", "main.py:1:1"), "built-in predictor sends nothing", "rules")
	wantIn(t, box.Run("prompt", ".env:1:1"), "a secret file")
	wantIn(t, box.Try("prompt", "main.py").Stderr, "FILE:LINE:COL")
}
