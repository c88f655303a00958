package cli

import (
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
)

// setupLines holds each editor's lines, with SHIM for the quoted path of snek-shim.
//
//go:embed setup/*.txt
var setupLines embed.FS

func init() { register((*app).setupCommand) }

func (a *app) setupCommand() *cobra.Command {
	var editors []string
	files, _ := setupLines.ReadDir("setup")
	for _, file := range files {
		editors = append(editors, strings.TrimSuffix(file.Name(), ".txt"))
	}
	return &cobra.Command{
		Use:       "setup EDITOR",
		Short:     "Print the lines that connect an editor: " + strings.Join(editors, ", "),
		Args:      cobra.ExactArgs(1),
		ValidArgs: editors,
		RunE: func(cmd *cobra.Command, args []string) error {
			editor := strings.NewReplacer("nvim", "neovim", "hx", "helix").Replace(strings.ToLower(args[0]))
			template, err := setupLines.ReadFile("setup/" + editor + ".txt")
			if err != nil {
				return fmt.Errorf("no lines for %q: choose from %s, or name snek-shim as a language server", args[0], strings.Join(editors, ", "))
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			// TOML, Lisp, Lua and Vim script all read these two escapes alike.
			shim := `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(filepath.Join(filepath.Dir(self), "snek-shim")) + `"`
			lines := strings.ReplaceAll(string(template), "SHIM", shim)
			return a.print(cmd, map[string]string{"editor": editor, "lines": lines}, func(out io.Writer) { fmt.Fprint(out, lines) })
		},
	}
}
