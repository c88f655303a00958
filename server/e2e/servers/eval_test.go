package servers_test

import (
	"encoding/json"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

func TestSeededRenamesAndFixesAreScoredWithoutWriting(t *testing.T) {
	contents := spelt(jobs, "Close")
	box := project(t, contents)
	useServer(t, box, "job.go")
	var renames, fixes struct {
		Results []struct {
			Precision, Recall, Mended, Wrong float64
			Renames, Shared, Faults          int
		}
	}
	harness.Check(t, json.Unmarshal([]byte(box.Run("eval", "renames", ".", "--count", "4", "--json")), &renames))
	if got := renames.Results[0]; got.Renames != 4 || got.Shared != 1 || got.Precision != 1 || got.Recall != 1 {
		t.Errorf("renames: %+v", renames)
	}
	harness.Check(t, json.Unmarshal([]byte(box.Run("eval", "fixes", ".", "--count", "2", "--json")), &fixes))
	if got := fixes.Results[2]; got.Faults != 2 || got.Mended != 1 || got.Wrong != 0 {
		t.Errorf("fixes: %+v", fixes)
	}
	for name, content := range contents {
		if box.Read(name) != content {
			t.Errorf("%s was written", name)
		}
	}
}

func TestASeededScoreNamesWhatItLacks(t *testing.T) {
	box := project(t, spelt(jobs, "Close"))
	for flags, want := range map[string]string{
		"--server no-such-server": "cannot run the language server",
		"--server true":           "did not start as a language server",
		"--language python":       "has no python files",
		"--mode early":            "use server, late or none",
	} {
		if got := box.Try(append([]string{"eval", "renames", "."}, strings.Fields(flags)...)...); got.Code == 0 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s: %+v", flags, got)
		}
	}
}
