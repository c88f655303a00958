package editmodels_test

import (
	"encoding/json"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

func TestEvalScoresALiveProvider(t *testing.T) {
	t.Parallel()
	box, model := rewriters[1].start(t, rewriters[1].replacing("show(1)", "show(one)"))
	box.Write("cases/a.txtar", "file: a.py\nrow: 2\ncol: 0\n-- buffer.txt --\none = 1\nshow(1)\n-- history --\n<|file|> b.py\n<|old|>\nEARLIER\n<|new|>\nlater\n"+
		"-- expected --\none = 1\nshow(one)\n")
	box.Write("cases/b.txtar", "file: b.py\nrow: 1\ncol: 0\ncursor-positions: 2:1\n-- buffer.txt --\ntwo = 2\nshow(two)\n")
	var report struct {
		Results []struct {
			Target string
			Score  float64
			Cases  []any
		}
	}
	harness.Check(t, json.Unmarshal([]byte(box.Run("--json", "eval", "scenarios", "cases")), &report))
	if got := report.Results[len(report.Results)-1]; !strings.HasPrefix(got.Target, "zeta-2") || got.Score != 1 || len(got.Cases) != 3 {
		t.Errorf("got %+v", report)
	}
	if requests := model.Requests(); !strings.Contains(requests[0].Raw, "-EARLIER") || strings.Contains(requests[1].Raw, "EARLIER") {
		t.Error("a scenario's history is not in its own request alone")
	}

	model.Close()
	for args, want := range map[string]string{"cases": "refused the connection", "cases --recorded": "no recorded replies", ".": "holds no scenario"} {
		if got := box.Try(strings.Fields("eval scenarios " + args)...); got.Code == 0 || !strings.Contains(got.Stderr, want) {
			t.Errorf("%s gave %+v", args, got)
		}
	}
}
