package harness

import (
	"os"
	"path/filepath"
	"testing"
)

// ThirdPartyPlugin returns the folder of another project's editor plugin: the checkout of that name under
// $SNEK_TEST_PLUGINS. No package registry has these plugins, so without that variable the test is skipped.
func ThirdPartyPlugin(t testing.TB, name string) string {
	t.Helper()
	parent := os.Getenv("SNEK_TEST_PLUGINS")
	if parent == "" {
		t.Skipf("set SNEK_TEST_PLUGINS to a folder that holds a checkout of %s", name)
	}
	folder := filepath.Join(parent, name)
	_, err := os.Stat(folder)
	Check(t, err)
	return folder
}
