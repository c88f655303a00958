package cli

import (
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/spf13/cobra"
)

// setupLines holds each editor's lines. SHIM stands for the quoted path of snek-shim, FOLDER for that of
// its folder, VIMPLUGIN for that of the Vim plugin, and TARGET for this machine's part in the names of `make dist`'s files.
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
			editor := strings.NewReplacer("nvim", "neovim", "hx", "helix", "vscodium", "vscode").Replace(strings.ToLower(args[0]))
			template, err := setupLines.ReadFile("setup/" + editor + ".txt")
			if err != nil {
				return fmt.Errorf("no lines for %q: choose from %s, or name snek-shim as a language server", args[0], strings.Join(editors, ", "))
			}
			self, err := os.Executable()
			if err != nil {
				return err
			}
			lines := strings.NewReplacer(
				"SHIM", quoteForEditor(filepath.Join(filepath.Dir(self), "snek-shim")),
				"FOLDER", quoteForEditor(filepath.Dir(self)),
				"VIMPLUGIN", quoteForEditor(vimPlugin(self)),
				"TARGET", runtime.GOOS+"_"+runtime.GOARCH,
			).Replace(string(template))
			return a.print(cmd, map[string]string{"editor": editor, "lines": lines}, func(out io.Writer) { fmt.Fprint(out, lines) })
		},
	}
}

// vimPlugin returns the Vim plugin's folder: where install.sh puts it, or else where a checkout and an archive have it.
func vimPlugin(program string) string {
	prefix := filepath.Dir(filepath.Dir(program))
	installed := filepath.Join(prefix, "share/nvim/site/pack/snek/start/snek/shim/vim")
	if _, err := os.Stat(installed); err == nil {
		return installed
	}
	return filepath.Join(prefix, "shim/vim")
}

// quoteForEditor uses the two escapes that JSON, TOML, Lisp, Lua and Vim script read alike.
func quoteForEditor(path string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(path) + `"`
}
