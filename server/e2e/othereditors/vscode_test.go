package othereditors_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

// The extension itself is tested by `make test-vscode`.
func TestSetupNamesThisMachinesExtension(t *testing.T) {
	t.Parallel()
	lines := harness.New(t).Run("setup", "VSCode")
	if want := fmt.Sprintf("--install-extension snek_*_%s_%s.vsix", runtime.GOOS, runtime.GOARCH); !strings.Contains(lines, want) {
		t.Errorf("no %q in:\n%s", want, lines)
	}
}
