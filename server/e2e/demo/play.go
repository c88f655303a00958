package main

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"snek/server/e2e/sandbox"
	"snek/server/internal/nvimui"
)

const (
	patience = 20 * time.Second
	keyGap   = 80 * time.Millisecond
)

// play types what the hint says, presses Tab, and prints the screen before and after.
func play(ctx context.Context, box *sandbox.Sandbox) error {
	editor, err := box.StartNeovim(initLua, nvimui.Options{Args: []string{sampleFile}, Width: 100, Height: 24})
	if err != nil {
		return err
	}
	defer editor.Kill()
	defer context.AfterFunc(ctx, editor.Kill)()
	if err := typeAndAccept(editor); err != nil {
		return fmt.Errorf("%w\n%s\n%s", err, editor.Screen(), box.Log())
	}
	return editor.Quit()
}

func typeAndAccept(editor *nvimui.Editor) error {
	if err := sandbox.AwaitDaemon(editor); err != nil {
		return err
	}
	for _, key := range hintedKeys {
		if _, err := editor.Press(string(key)); err != nil {
			return err
		}
		time.Sleep(keyGap)
	}
	offered := awaitScreen(editor, func(f *nvimui.Frame) bool {
		return ghost(f) != "" && strings.HasSuffix(textBeforeCursor(f), hintedKeys)
	})
	if offered == nil {
		return fmt.Errorf("no suggestion came after typing %q", hintedKeys)
	}
	show(fmt.Sprintf("Typed %q. The ghost text is %q", hintedKeys, ghost(offered)), offered)

	if _, err := editor.Press("<Tab>"); err != nil {
		return err
	}
	var text string
	if err := editor.Lua(`return table.concat(vim.fn.getline(1, "."), "\n")`, &text); err != nil {
		return err
	}
	if !strings.HasSuffix(withoutSpace(text), withoutSpace(hintedKeys+ghost(offered))) {
		return errors.New("the ghost text was not inserted by Tab")
	}
	accepted := awaitScreen(editor, func(f *nvimui.Frame) bool {
		return f.CursorRow != offered.CursorRow || f.CursorCol != offered.CursorCol
	})
	if accepted == nil {
		return errors.New("the cursor did not move after Tab")
	}
	show("Pressed Tab. The suggestion is now in the file", accepted)
	return nil
}

// awaitScreen judges only the latest frame, because the next key acts on that one.
func awaitScreen(editor *nvimui.Editor, shown func(*nvimui.Frame) bool) *nvimui.Frame {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); {
		frame := editor.Screen()
		time.Sleep(keyGap)
		if frame == editor.Screen() && shown(frame) {
			return frame
		}
	}
	return nil
}

func ghost(frame *nvimui.Frame) string {
	return frame.Highlighted(sandbox.GhostGroup)
}

// textBeforeCursor relies on the sample being ASCII, with one byte in each cell.
func textBeforeCursor(frame *nvimui.Frame) string {
	line := frame.Line(frame.CursorRow)
	return line[:min(frame.CursorCol, len(line))]
}

func withoutSpace(text string) string {
	return strings.Join(strings.Fields(text), "")
}

var fillerRows = regexp.MustCompile(`(\n~)+`)

func show(caption string, frame *nvimui.Frame) {
	rule := strings.Repeat("-", len(frame.Rows[0]))
	fmt.Printf("%s:\n%s\n%s\n%s\n\n", caption, rule, fillerRows.ReplaceAllString(frame.String(), "\n~"), rule)
}
