// Package layers_test holds the import order that docs/architecture.md states.
package layers_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const checkout = "../../.."

// documentedRows returns each folder's row in the table of packages, counting from the top.
func documentedRows(t *testing.T) map[string]int {
	t.Helper()
	page, err := os.ReadFile(checkout + "/docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Packages")
	rows, quoted := map[string]int{}, regexp.MustCompile("`([^`]+)`")
	for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]+").FindAllString(section, -1) {
		for _, name := range quoted.FindAllStringSubmatch(cell, -1) {
			if strings.HasPrefix(name[1], "/") {
				rows["snek"+name[1]] = row
			} else {
				rows["snek/server/internal/"+name[1]] = row
			}
		}
	}
	return rows
}

func TestPackagesImportOnlyFromRowsBelow(t *testing.T) {
	rows, unused := documentedRows(t), documentedRows(t)
	folderOf := func(pkg string) string {
		for folder := range rows {
			if strings.HasPrefix(pkg+"/", folder+"/") {
				return folder
			}
		}
		t.Fatalf("docs/architecture.md does not list %s", pkg)
		return ""
	}
	list := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./shim", "./server/cmd/...", "./server/endpoint", "./server/frame", "./server/internal/...")
	list.Dir = checkout
	listing, err := list.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		fields := strings.Fields(line)
		own := folderOf(fields[0])
		delete(unused, own)
		for _, imported := range fields[1:] {
			if strings.Contains(imported, "openai-go") && (own != "snek/server/internal/model" || !strings.HasSuffix(imported, "/ssestream")) {
				t.Errorf("%s imports %s: only model may use openai-go, and only its ssestream, since the root package doubles a first build", fields[0], imported)
			}
			if strings.HasPrefix(imported, "snek/") && folderOf(imported) != own && rows[folderOf(imported)] <= rows[own] {
				t.Errorf("%s imports %s, which is not below it", fields[0], imported)
			}
		}
	}
	for folder := range unused {
		t.Errorf("docs/architecture.md lists %s, which does not exist", folder)
	}
}
