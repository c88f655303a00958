package daemon_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

func TestLearningGoesOnAfterARestart(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	// afterAMiss returns the saved shift of the threshold, after a new daemon has shown one wrong suggestion.
	afterAMiss := func() float32 {
		client := box.Connect()
		doc := client.Open("main.py", strings.Repeat("ledger.reconcile()\n", 3)+"ledger.rec"+harness.Cursor)
		harness.Eventually(t, "a suggestion", func() bool { return doc.Suggestion() != "" })
		doc.Type("zz ")
		doc.Inline()
		pid := box.Daemon()
		_ = client.Close() // The daemon is stopped next, however the shim ended.
		box.Run("stop")
		box.WantGone(pid)

		var saved struct {
			Entries map[string]struct{ Numbers []float32 }
		}
		content, err := os.ReadFile(filepath.Join(box.Env["XDG_STATE_HOME"], "snek", "learnt.json"))
		harness.Check(t, err)
		harness.Check(t, json.Unmarshal(content, &saved))
		numbers := saved.Entries["ghost"].Numbers
		return numbers[len(numbers)-1]
	}
	if first, second := afterAMiss(), afterAMiss(); first <= 0 || second <= first {
		t.Errorf("the threshold rose by %v, and after a restart by %v in all", first, second)
	}
}

func TestGhostTextKnowsAnIgnoredDependencyUntilItIsExcluded(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Env["SNEK_LIBRARIES"] = "true"
	box.Write(".gitignore", ".venv/\n")
	for i := range 8 {
		box.Write(fmt.Sprintf(".venv/lib/python3.12/site-packages/harbour/m%d.py", i), "x = harbour.weigh_anchor()\n")
	}
	doc := box.Connect().Open("main.py", "y = harbour.weigh_a"+harness.Cursor)
	known := func() bool { return strings.HasPrefix(doc.Inline(), "nchor") }
	harness.Eventually(t, "the dependency's name", known)
	box.Write(".snekignore", ".venv/\n")
	harness.Eventually(t, "the name to be forgotten", func() bool { return !known() })
}
