package repeat

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/rs/zerolog"

	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/learnt"
	"snek/server/internal/text"
)

const threeUses = "def f(count):\n    first(count)\n    second(count)\n    third(count)\n\ndef g():\n    pass\n"

func (e *editor) expect(want string) {
	e.tb.Helper()
	if got := strings.TrimSpace(e.offered()); got != want {
		e.tb.Fatalf("offered %q, want %q", got, want)
	}
}

// acceptAll returns how many offers there were.
func (e *editor) acceptAll() (count int) {
	for p := e.predict(); len(p.Edits) > 0 && count < 1000; p = e.predict() {
		e.accept(p)
		count++
	}
	return count
}

func renamed(t *testing.T) *editor {
	e := editorOn(t, "a.py", threeUses)
	e.replaceNext("count", "total")
	return e
}

func TestADismissedPlaceComesBackOnlyOnRequest(t *testing.T) {
	e := renamed(t)
	sure := e.predict()
	e.Feedback(sure, predict.Rejected)
	if next := e.predict(); sure.Confidence < 0.85 || next.Confidence >= sure.Confidence {
		t.Errorf("confidence went from %v to %v", sure.Confidence, next.Confidence)
	}
	e.expect("second(total)")
	e.accept(e.predict())
	e.splice(text.Insert(0, "import os\n"))
	e.accept(e.predict())
	e.expect("")
	e.Manual = true
	e.expect("first(total)")
}

func TestTwoDismissalsEndAWalk(t *testing.T) {
	e := renamed(t)
	e.Feedback(e.predict(), predict.Rejected)
	e.Feedback(e.predict(), predict.Rejected)
	e.expect("")
	e.Manual = true
	e.expect("first(total)")
}

// An editor that only asks for edits never says that one was ignored.
func TestAnUnansweredOfferIsNotRepeatedForEver(t *testing.T) {
	e := renamed(t)
	for n := range maxMisses + 1 {
		if offered := e.offered(); (offered != "") != (n < maxMisses) {
			t.Fatalf("after %d other edits the offer is %q", n, offered)
		}
		e.splice(text.Insert(e.File.Doc.Len()-(1-n%2)*len("def g():\n    pass\n"), fmt.Sprintf("\n\n%d\n", n)))
		e.now = e.now.Add(time.Minute)
	}
}

func TestAWrappedSignatureThatIsReindentedReachesItsCallers(t *testing.T) {
	e := editorOn(t, "a.py", "def handle(request: Request,\n           user: User) -> None:\n    pass\n\ndef main(rid):\n    handle(a, b)\n")
	e.Cursor = strings.Index(e.File.Doc.String(), ") ->")
	e.press(", rid:")
	cursor, line := e.Cursor, e.File.Doc.LineStart(1)
	e.splice(text.Edit{Start: line, End: line + 11, Text: "        "})
	e.Cursor = cursor - 3
	e.press(" str")
	e.escape()
	e.expect("handle(a, b, rid)")
}

func TestWhatIsLearntSurvivesARestart(t *testing.T) {
	dir := t.TempDir()
	start := func() (*editor, *learnt.Store) {
		store := learnt.Open(dir, zerolog.Nop())
		e := &editor{tb: t, Predictor: New(index.New(index.Options{}), "/workspace", store)}
		e.visit("a.js", strings.Repeat("if (secretName == null) stop();\n", 4))
		e.replaceNext("==", "===")
		e.Manual = true
		return e, store
	}
	e, store := start()
	fresh := e.predict()
	e.splice(text.Insert(0, "never(shown);\n"))
	e.predict()
	store.Save()
	if e, store = start(); e.predict().Confidence != fresh.Confidence {
		t.Fatal("it learnt from an offer that was not shown")
	}
	e.accept(e.predict())
	store.Save()
	if e, _ = start(); e.predict().Confidence <= fresh.Confidence {
		t.Errorf("after an accept, confidence went from %v to %v", fresh.Confidence, e.predict().Confidence)
	}
	if saved, err := os.ReadFile(filepath.Join(dir, "learnt.json")); err != nil || strings.Contains(string(saved), "secretName") {
		t.Errorf("the file holds %s: %v", saved, err)
	}
}

func TestAcceptsRaiseConfidence(t *testing.T) {
	e := editorOn(t, "a.js", strings.Repeat("if (a == null) stop();\n", 4))
	e.replaceNext("==", "===")
	first := e.predict()
	e.accept(first)
	if second := e.predict(); second.Confidence <= first.Confidence {
		t.Errorf("confidence went from %v to %v", first.Confidence, second.Confidence)
	}
}

func TestTypingOnIsNoRefusal(t *testing.T) {
	e := renamed(t)
	before := e.predict()
	for _, key := range "_sum" {
		e.Feedback(e.predict(), predict.Ignored)
		e.press(string(key))
	}
	e.expect("first(total_sum)")
	if got := e.predict().Confidence; got != before.Confidence {
		t.Errorf("confidence went from %v to %v", before.Confidence, got)
	}
}

func TestASkippedPlaceComesLast(t *testing.T) {
	e := renamed(t)
	e.Feedback(e.predict(), predict.Ignored)
	e.replaceNext("second(count", "second(total")
	e.expect("third(total)")
	e.accept(e.predict())
	e.expect("first(total)")
}

func TestAHalfTypedNameIsNoRename(t *testing.T) {
	e := editorOn(t, "a.py", "def f(userId):\n    return userId + accountant\n")
	e.replaceNext("userId", "")
	e.expect("")
	for _, key := range "accountI" {
		e.press(string(key))
		e.expect("")
	}
	e.press("d")
	e.expect("return accountId + accountant")
}

func TestFreshTypingIsNoRename(t *testing.T) {
	e := editorOn(t, "a.py", "def f(i, item):\n    \n    use(i, item)\n")
	e.Cursor = len("def f(i, item):\n    ")
	for _, key := range "items = item.all(index)" {
		e.now = e.now.Add(time.Minute)
		e.press(string(key))
		e.expect("")
	}
}

func TestAnUndoneEditIsForgotten(t *testing.T) {
	e := renamed(t)
	e.Cursor = 0
	e.replaceNext("total", "count")
	e.expect("")
}

func TestTheUsersEditIsNotUndone(t *testing.T) {
	e := editorOn(t, "a.js", "run(fast);\nrun(slow);\n")
	e.replaceNext("fast", "slow")
	e.replaceNext("slow", "fast")
	e.Manual = true
	e.expect("")
}

func TestAWalkOutlastsTheHistory(t *testing.T) {
	const places = 80
	var calls strings.Builder
	for n := range places {
		fmt.Fprintf(&calls, "    move(x + %d, y)\n", n)
	}
	content := "def move(a, b):\n    pass\n\ndef f(x):\n" + calls.String() + "\ndef g(x):\n    return x\n"
	for old, updated := range map[string]string{"f(x": "f(left", "move": "shift", "a, b": "b, a"} {
		e := editorOn(t, "a.py", content)
		e.replaceNext(old, updated)
		if got := e.acceptAll(); got != places {
			t.Errorf("%q gave %d offers, want %d", updated, got, places)
		}
	}
}

func TestAWalkCrossesAHugeFile(t *testing.T) {
	e := editorOn(t, "main.go", "var early = lookup\n"+strings.Repeat("// filler\n", 20_000)+source(100_000, 2500))
	e.replaceNext("func lookup", "func find")
	if got := e.acceptAll(); got != 5 || strings.Contains(e.File.Doc.String(), "lookup") {
		t.Errorf("got %d offers, want 5", got)
	}
}

func TestALocalIsFollowedThroughAHugeFunction(t *testing.T) {
	e := editorOn(t, "a.go", "func f() {\n\tn := 1\n"+strings.Repeat("\tonce(again, and, again)\n", 5000)+"\tuse(n)\n\tmore(n)\n}\n\nfunc g() { use(n) }\n")
	e.replaceNext("n :=", "size :=")
	if got := e.acceptAll(); got != 2 {
		t.Errorf("got %d offers, want 2", got)
	}
}

func TestOneEditOfSeveralLinesTeachesToo(t *testing.T) {
	e := editorOn(t, "a.py", threeUses)
	e.replaceNext("count):\n    first(count", "total):\n    first(total")
	e.expect("second(total)")
}

func TestOtherFiles(t *testing.T) {
	files := map[string]string{"a.py": "def load():\n    pass\n", "b c.py": "load()\n"}
	e := newEditor(t, files)
	e.visit("a.py", files["a.py"])
	e.replaceNext("load", "read")
	if p := e.predict(); !strings.HasSuffix(p.File.URI, "/a%20folder/b%20c.py") || p.File.Version != 0 || p.File.Language != "python" {
		t.Errorf("the offer is for %+v", p.File)
	}
	e.ThisFileOnly = true
	e.expect("")
	e.ThisFileOnly = false

	e.visit("b c.py", "unsaved = load()\n")
	e.visit("a.py", "")
	e.expect("unsaved = read()")
	e.History = e.History.Forget(e.File.URI)
	e.expect("")
}

func TestRequestsMayOverlapFeedback(t *testing.T) {
	e := renamed(t)
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			p, _ := e.Predict(t.Context(), e.Request, nil)
			e.Feedback(p, predict.Ignored)
			e.Changed(text.Change{After: e.File})
		})
	}
	group.Wait()
	e.expect("first(total)")
}

// FuzzPredict makes any two edits to any text. Offers must be well formed and leave valid UTF-8.
func FuzzPredict(f *testing.F) {
	f.Add(threeUses, 6, 5, "größe", 20, 0, "wrap(", uint8(0))
	f.Add("f(a, b)\nf(c, 'd')\n", 2, 4, "b, a", 0, 0, "// x\n", uint8(1))
	f.Add("func (r *T) f(a int) {\n\tx  := g(a)\n\tyy := g(a[1])\n}", 30, 4, "h(g(a))", 19, 0, ", b int", uint8(2))
	f.Fuzz(func(t *testing.T, content string, at, length int, first string, next, nextLength int, second string, language uint8) {
		e := editorOn(t, []string{"a.py", "a.c", "a.go", "a.lua"}[language%4], content)
		e.Manual = language&4 != 0
		for _, edit := range []text.Edit{{Start: at, End: at + length, Text: first}, {Start: next, End: next + nextLength, Text: second}} {
			if edit.Start < 0 || edit.End < edit.Start || edit.End > e.File.Doc.Len() || !utf8.ValidString(e.File.Doc.Slice(0, edit.Start)) ||
				!utf8.ValidString(e.File.Doc.Slice(edit.End, e.File.Doc.Len())) || !utf8.ValidString(content) || !utf8.ValidString(edit.Text) {
				return
			}
			e.splice(edit)
			if p := e.predict(); !utf8.ValidString(p.File.Doc.Apply(p.Edits...).String()) {
				t.Fatalf("%+v cuts a character", p.Edits)
			}
		}
	})
}
