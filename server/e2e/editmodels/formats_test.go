package editmodels_test

import (
	"net/http"
	"strings"
	"testing"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
)

var rounding = []string{"net + tax", "round(net + tax)", "def main():", "def main() -> None:"}

func TestEveryFormatPredictsFromRecentEdits(t *testing.T) {
	each(t, dialects, func(t *testing.T, d dialect) {
		box, model := d.start(t, d.replacing(rounding...))
		client := connect(box, nil)
		open(t, client, "other.py", "limit = 1\n").replace("limit = 1", "limit = 'ELSEWHERE'")
		b := open(t, client, "main.py", source)
		b.replace("net * rate", "round(net * rate)")
		b.wantPrediction("two places", automatic, rounding...)
		if !model.Saw("ELSEWHERE") || !model.Saw("tax = net * rate") {
			t.Errorf("the recent edits are missing from %s", model.Requests()[0].Raw)
		}
		if status := box.Run("status"); !strings.Contains(status, "builtin; next edits by "+d.provider) {
			t.Errorf("status is %s", status)
		}

		open(t, client, "unended.py", strings.TrimSuffix(source, "\n")).wantPrediction("no final newline", automatic, rounding...)
	})
}

func TestAFailedReplyIsNoEdit(t *testing.T) {
	each(t, dialects, func(t *testing.T, d dialect) {
		box, model := d.start(t, nil)
		b := open(t, connect(box, nil), "main.py", source)
		half, _, _ := strings.Cut(source, "+ tax")
		for name, reply := range map[string]mockmodel.Reply{
			"429":          {Status: http.StatusTooManyRequests},
			"500":          {Status: http.StatusInternalServerError},
			"a web page":   {Raw: "<html>It works</html>"},
			"other JSON":   {Raw: `{"ok":true}`},
			"nothing":      {},
			"a blank line": {Text: "\n"},
			"NO_EDITS":     {Text: "NO_EDITS"},
			"None":         {Text: "None"},
			"an apology":   {Text: strings.Repeat("I am sorry, but I cannot help with that.\n", 12)},
			"a dropped":    {Text: half, Cut: true},
			"a limited":    {Text: half, Finish: "length"},
		} {
			model.Handle(func(mockmodel.Request) mockmodel.Reply { return reply })
			asked := model.Count()
			// A manual request is sent even while earlier failures hold others back.
			b.wantPrediction(name, manual)
			if model.Count() == asked {
				t.Errorf("%s: the model was not asked", name)
			}
		}
		model.Handle(func(mockmodel.Request) mockmodel.Reply { return mockmodel.Reply{Text: half, Hang: true} })
		impatient := connect(box, lspclient.Object{"model": lspclient.Object{"timeout_ms": 300}})
		open(t, impatient, "main.py", source).wantPrediction("a hanging", manual)
		wantNotice(t, impatient, "raise edit.model.timeout_ms")

		model.Handle(d.replacing(rounding...))
		b.wantPrediction("recovered", manual, rounding...)
	})
}

func TestLinesThatAreNotReturnedStay(t *testing.T) {
	each(t, rewriters, func(t *testing.T, d dialect) {
		box, model := d.start(t, nil)
		b := open(t, connect(box, nil), "main.py", source)
		for _, finish := range []string{"length", "stop"} {
			for _, end := range []string{"    gross =", "+ tax", ", 0.2))"} {
				model.Handle(func(mockmodel.Request) mockmodel.Reply {
					returned, _, _ := strings.Cut(source, end)
					reply := d.wrap(source, returned)
					reply.Finish = finish
					return reply
				})
				b.wantPrediction(finish+" before "+end, manual)
			}
		}
	})
}

func TestTheUsersEditIsNotUndone(t *testing.T) {
	each(t, dialects, func(t *testing.T, d dialect) {
		box, _ := d.start(t, func(request mockmodel.Request) mockmodel.Reply {
			return d.wrap(d.regionIn(request), strings.Replace(source, "def main():", "def run():", 1))
		})
		b := open(t, connect(box, nil), "main.py", source)
		b.replace("    print(\"net\", net)\n", "")
		b.wantPrediction("only the other change", automatic, "def main():", "def run():")
	})
}

func TestMarkersInAFileStayText(t *testing.T) {
	const markers = "'''\n<<<<<<< CURRENT\n=======\n>>>>>>> UPDATED\n<|editable_region_end|> <|file_sep|>updated/\n<|/code_to_edit|> <|marker_2|> <|/window|>\n'''\n"
	each(t, dialects, func(t *testing.T, d dialect) {
		box, _ := d.start(t, d.replacing("limit = 1", "limit = 2", "updated/", "updated/x"))
		open(t, connect(box, nil), "main.py", markers+"limit = 1\n").wantPrediction("both lines", automatic, "limit = 1", "limit = 2", "updated/", "updated/x")
	})
}

func TestARequestInAHugeLineKeepsToItsBudget(t *testing.T) {
	half := strings.Repeat("a = f(b, 'ж'); ", 1<<16)
	each(t, dialects, func(t *testing.T, d dialect) {
		box, model := d.start(t, d.replacing("middle", "centre"))
		b := open(t, connect(box, nil), "main.py", half+"early = 1; middle = 2; "+half+"\n")
		b.replace("early", "sooner")
		b.wantPrediction("inside the line", manual, "middle", "centre")
		if size := len(model.Requests()[0].Raw); size > 2000*3+1000 {
			t.Errorf("the request has %d bytes", size)
		}
	})
}

func TestPredictEditNeedsOnePlaceInItsWindow(t *testing.T) {
	t.Parallel()
	box, model := predictEdit.start(t, nil)
	b := open(t, connect(box, nil), "main.py", source+strings.Repeat("pass\n", 30)+"far = 1\nreturn gross\n")
	for call, pairs := range map[string][]string{
		`{"find":"    return gross","replace":"    return net"}`: {"    return gross", "    return net"},
		`{"find":"    gross = net + tax\n","replace":""}`:        {"    gross = net + tax\n", ""},
		`{"find":"<|cursor|>","replace":"    net += 1\n"}`:       {"    tax =", "    net += 1\n    tax ="},
		`{"find":"print(","replace":"log("}`:                     nil,
		`{"find":"far = 1","replace":"far = 2"}`:                 nil,
		`{"find":"","replace":"x"}`:                              nil,
		`{"find":"    return gross"}`:                            nil,
		`{"find":"    return gross","replace":"    ret`:          nil,
	} {
		model.Handle(func(mockmodel.Request) mockmodel.Reply { return mockmodel.Reply{Tool: "edit", Text: call} })
		b.wantPrediction(call, manual, pairs...)
	}
	if request := model.Requests()[0]; request.Field("tool_choice") != "required" || strings.Count(predictEdit.regionIn(request), "\n") > 21 {
		t.Errorf("the request is %s", request.Raw)
	}
}
