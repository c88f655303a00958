package nextedit_test

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

func TestARangePastTheTextIsDroppedAndOneToItsEndApplies(t *testing.T) {
	replacingUpTo := func(end int) mockmodel.Handler {
		return func(mockmodel.Request) mockmodel.Reply {
			return mockmodel.Reply{Raw: fmt.Sprintf(`{"start_index":0,"end_index":%d,"completion":"cd"}`+"\n", end)}
		}
	}
	e := withModel(t, "sweepapi", harness.Config{Text: "ab\n", Setup: "manual = true"}, replacingUpTo(9))
	e.Press(ask)
	e.wantAnswered()
	e.wantNothingToOffer()
	e.model.Handle(replacingUpTo(len("ab\n")))
	e.Press(ask)
	e.wantPreview("-ab +cd Tab ✓")
	e.Press("<Tab>")
	e.WantText("c‸d")
}

func TestALongEditToAOneLineFileLandsInIt(t *testing.T) {
	long := strings.Repeat("word ", 400)
	e := withModel(t, "predict-edit", harness.Config{Text: "t = \"\"\n"}, calling(`""`, `"`+long+`"`))
	e.Press(ask)
	e.WantScreen(`t = "word word`)
	e.Press("<Tab>")
	e.WantText(`t = "` + long + `"`)
}
