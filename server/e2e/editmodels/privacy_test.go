package editmodels_test

import (
	"slices"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
)

// secret is made up. It is in two parts so that no scanner takes it for real.
const secret = "AKIA" + "Q7ZP3XK9M2TW5VBN"

func TestASecretIsNeitherSentNorChanged(t *testing.T) {
	each(t, dialects, func(t *testing.T, d dialect) {
		box, model := d.start(t, d.replacing("key =", "access_key =", "net + tax", "net"))
		client := connect(box, nil)
		open(t, client, ".env", "A=1\n").replace("1", "CANARY7")
		b := open(t, client, "main.py", "key = ''\n"+source)
		b.replace("''", "'"+secret+"'")
		b.wantPrediction("beside the secret", manual, "key =", "access_key =", "net + tax", "net")

		for _, harm := range [][]string{{"~*'", "'"}, {"~*'", "~*~*'"}, {"'~*", "'x' # ~*"}, {"return gross", "return '~*~*~*'"}} {
			model.Handle(d.replacing(harm...))
			b.wantPrediction(harm[1], manual)
		}
		if model.Saw(secret[4:]) || model.Saw("CANARY7") || strings.Contains(box.Log(), secret[4:]) {
			t.Error("a secret left the editor")
		}
	})
}

func TestEachModelGetsOnlyItsOwnKey(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	edits := mockmodel.Start(rewriters[1].replacing(rounding...))
	t.Cleanup(edits.Close)
	ghost := box.Model(harness.Knows("total = ‸1"))
	box.Env["SNEK_API_KEY"], box.Env["SNEK_EDIT_PROVIDER"], box.Env["SNEK_EDIT_API_BASE_URL"] = "ghost-key", "zeta-2", edits.URL
	client := connect(box, nil)
	open(t, client, "main.py", source).wantPrediction("next edit", automatic, rounding...)
	if got := client.Open("other.py", "total = ").Inline(); got != "1" || !ghost.Saw("ghost-key") || ghost.Saw("CURRENT") {
		t.Errorf("ghost text is %q", got)
	}
	if key := edits.Requests()[0].Header.Get("Authorization"); key != "" {
		t.Errorf("the edit model got %q", key)
	}
}

func TestLocalOnlyKeepsALocalModelAndRefusesCopilot(t *testing.T) {
	t.Parallel()
	box, _ := rewriters[1].start(t, rewriters[1].replacing(rounding...))
	box.Write(".snek/config.json", `{"privacy":{"local_only":true}}`)
	open(t, connect(box, nil), "main.py", source).wantPrediction("on this machine", automatic, rounding...)

	copilot := lspclient.Object{"edit": lspclient.Object{"provider": "copilot", "copilot_command": box.Path("absent")}}
	wantNotice(t, connect(box, copilot), "privacy.local_only is set, so copilot is not used")
}

func TestFeedbackIsSentOnlyByChoice(t *testing.T) {
	each(t, []dialect{rewriters[4], sweepAPI}, func(t *testing.T, d dialect) {
		box, model := d.start(t, d.replacing("net + tax", "net + tax + 1"))
		feedback := func() []mockmodel.Request {
			return slices.DeleteFunc(model.Requests(), func(r mockmodel.Request) bool { return !strings.Contains(r.Raw, `"reply-`) })
		}
		accept := func(optIn bool) {
			b := open(t, connect(box, lspclient.Object{"privacy": lspclient.Object{"feedback": optIn}}), "main.py", source)
			b.wantPrediction("offered", automatic, "net + tax", "net + tax + 1")
			b.replace("net + tax", "net + tax + 1")
			b.predicted(manual)
		}
		if accept(false); len(feedback()) > 0 {
			t.Fatalf("sent %s", feedback()[0].Raw)
		}
		accept(true)
		harness.Eventually(t, "an acceptance", func() bool {
			return slices.ContainsFunc(feedback(), func(r mockmodel.Request) bool { return strings.Contains(r.Raw, "accept") })
		})
		for _, request := range feedback() {
			if strings.Contains(request.Raw, "tax") {
				t.Errorf("feedback holds code: %s", request.Raw)
			}
		}
	})
}
