package terminal_test

import (
	"strings"
	"testing"

	"snek/server/e2e/sandbox"
)

func TestAnEditorsTerminalIsRecordedFromStandardInput(t *testing.T) {
	box := newBox(t)
	cmd := box.Command(box.Program(sandbox.Snek), "term", "record", "--name", "panel")
	cmd.Stdin = strings.NewReader("\x1b]133;C;cmdline_url=make%20test\a\x1b[31mstore.go:3: wrong\x1b[0m\r\n\x1b]133;D;2\a")
	if output, err := cmd.CombinedOutput(); err != nil || len(output) > 0 {
		t.Fatalf("%v: %s", err, output)
	}
	wantCommand(t, awaitCommand(t, box), "make test", 2, "store.go:3: wrong")
	if list := box.Run("term", "list"); !strings.Contains(list, "panel") {
		t.Errorf("no terminal is named panel:\n%s", list)
	}
}
