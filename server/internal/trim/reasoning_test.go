package trim_test

import (
	"testing"

	"snek/server/internal/trim"
)

func TestReasoningIsNeverInserted(t *testing.T) {
	for _, e := range []example{
		{"x = ‸", "Okay, the user wants a sum (a and b).\nSo:\nx = a + b\n</think>\n\na + b", "a + b"},
		{"x = ‸", "need a sum\n\n\n\nyes\n</think>a + b", "a + b"},
		{"f(‸)", "Hmm.\nTwo arguments.\n</think>\na, b", "a, b"},
		{"x = ‸", "用户想要求和(a, b)。\n</think>\n```python\na + b\n```", "a + b"},
		{"x = ‸", "I could add them.\n</thinking>\na + b", "a + b"},
		{"x = ‸", "[THINK]Add them.[/THINK]a + b", "a + b"},
		{"x = ‸", "Nothing fits.\n</think>", ""},
		{"tag = ‸", `"</think>"`, `"</think>"`},
		{"sub(\"<\u200bthink>‸", `.*</think>", "")`, `.*</think>", "")`},
	} {
		check(t, site(e.file, true), e)
	}
}

func TestAChatReplyThatIsCutGivesOnlyCode(t *testing.T) {
	for reply, want := range map[string]string{
		"We need to add the two.\nThe first is": "",
		"total\nprint(x)\nprint(":               "total\nprint(x)",
	} {
		if got, _ := site("x = ‸", true).Clean(reply, trim.Cut); got != want {
			t.Errorf("%q: got %q, want %q", reply, got, want)
		}
	}
}

func TestAChatReplyThatIsEvidentlyCodeStreams(t *testing.T) {
	if got, _ := site("x = ‸", true).Clean("sum(prices)\npri", trim.Open); got != "sum(prices)" {
		t.Errorf("got %q", got)
	}
}
