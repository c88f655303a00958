package nvimui_test

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"snek/server/internal/nvimui"
)

func start(t *testing.T) *nvimui.Editor {
	t.Helper()
	t.Parallel()
	home := t.TempDir()
	editor, err := nvimui.Start(nvimui.Options{
		Program: os.Getenv("NVIM_BIN"), Args: []string{"--clean"}, Dir: home,
		Env: []string{"HOME=" + home}, Width: 40, Height: 10,
	})
	if err != nil {
		t.Fatalf("%v; run `make test`, or set NVIM_BIN", err)
	}
	t.Cleanup(editor.Kill)
	return editor
}

func pressUntil(t *testing.T, editor *nvimui.Editor, keys string, shown func(*nvimui.Frame) bool) *nvimui.Frame {
	t.Helper()
	sent, err := editor.Press(keys)
	if err != nil {
		t.Fatal(err)
	}
	frame := editor.Await(sent, 30*time.Second, shown)
	if frame == nil {
		t.Fatalf("after %s the screen is:\n%s", keys, editor.Screen())
	}
	return frame
}

func TestFramesKeepTheirTextCursorAndHighlights(t *testing.T) {
	editor := start(t)
	if err := editor.Call("nvim_command", nil, "highlight Found guifg=red | match Found /b\\+/"); err != nil {
		t.Fatal(err)
	}
	first := pressUntil(t, editor, "i本abb", func(f *nvimui.Frame) bool { return f.Line(0) == "本abb" && f.CursorCol == 5 })
	second := pressUntil(t, editor, "<CR>cb", func(f *nvimui.Frame) bool { return f.Line(1) == "cb" })

	if got := second.Highlighted("Found"); got != "bb\nb" {
		t.Errorf("highlighted text is %q", got)
	}
	if first.Contains("cb") {
		t.Errorf("a later paint changed an earlier frame:\n%s", first)
	}
	if frames := editor.Frames(first.At); len(frames) == 0 || frames[0] == first {
		t.Errorf("Frames gave %d frames, and must start after the first", len(frames))
	}
}

func TestScrollingKeepsRowsInOrder(t *testing.T) {
	editor := start(t)
	if err := editor.Call("nvim_command", nil, "call setline(1, range(1, 50))"); err != nil {
		t.Fatal(err)
	}
	for _, step := range []struct {
		keys string
		top  int
	}{{"<C-E>", 2}, {"3<C-E>", 5}, {"2<C-Y>", 3}} {
		var want []string
		for row := range 8 {
			want = append(want, strconv.Itoa(step.top+row))
		}
		pressUntil(t, editor, step.keys, func(f *nvimui.Frame) bool {
			return strings.HasPrefix(f.String(), strings.Join(want, "\n"))
		})
	}
}

func TestModeAnswersAtAPrompt(t *testing.T) {
	editor := start(t)
	pressUntil(t, editor, `:echo "a\nb\nc"<CR>`, func(f *nvimui.Frame) bool { return f.Contains("Press ENTER") })
	if mode, blocking, err := editor.Mode(); mode != "r" || !blocking || err != nil {
		t.Errorf("Mode() = %q, %v, %v", mode, blocking, err)
	}
}

func TestCallsFailOnceNeovimHasQuit(t *testing.T) {
	editor := start(t)
	var sum int
	if err := editor.Lua("return 1 + ...", &sum, 2); err != nil || sum != 3 {
		t.Fatalf("got %d, %v", sum, err)
	}
	if err := editor.Quit(); err != nil {
		t.Fatal(err)
	}
	if err := editor.Lua("return 1", nil); err == nil {
		t.Error("a call succeeded after Quit")
	}
}
