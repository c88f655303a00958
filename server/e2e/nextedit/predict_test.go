package nextedit_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
)

// calling is a chat model that answers with one call of the edit tool.
func calling(find, replace string) mockmodel.Handler {
	arguments, _ := json.Marshal(map[string]string{"find": find, "replace": replace})
	quoted, _ := json.Marshal(string(arguments))
	const event = `data: {"choices":[{"delta":{"tool_calls":[{"index":0,"function":{"name":"edit","arguments":%s}}]},"finish_reason":"tool_calls"}]}`
	return func(mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Raw: fmt.Sprintf(event+"\n\ndata: [DONE]\n\n", quoted)}
	}
}

func TestCtrlLAsksAndThenAccepts(t *testing.T) {
	e := withModel(t, "predict-edit", harness.Config{Text: orders}, calling("order.price", "order.cost"))
	e.Press("A # sum")
	harness.Stays(t, e, "requests", 0, e.model.Count)
	e.Press("<C-L>")
	e.wantPreview("-price +cost Tab ✓")
	e.Press("<C-L>")
	e.wantLine("        result += order.cost‸")
	e.Want("vim.fn.mode()", "i")
}

func TestTypingOrLeavingInsertModeDismissesAPrediction(t *testing.T) {
	e := withModel(t, "predict-edit", harness.Config{Text: orders}, calling("order.price", "order.cost"))
	for _, keys := range []string{"#", "<Esc>", "<C-C>"} {
		e.Press("<Esc>A<C-L>")
		e.wantPreview("-price +cost Tab ✓")
		e.Press(keys)
		e.wantNoPreview()
	}
	e.wantFile(strings.Replace(orders, ":", ":#", 1))
}

func TestAFindThatIsMissingAmbiguousOrOutsideTheWindowIsNoEdit(t *testing.T) {
	text := orders + filler("gap", 30) + "faraway = 1\n"
	for _, find := range []string{"absent", "result", "faraway"} {
		t.Run(find, func(t *testing.T) {
			e := withModel(t, "predict-edit", harness.Config{Text: text}, calling(find, "changed"))
			e.Press("A<C-L>")
			e.wantAnswered()
			e.wantNothingToOffer()
			e.Press("<C-L>")
			e.wantFile(text)
		})
	}
}
