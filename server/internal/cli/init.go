package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"snek/server/internal/git"
	"snek/server/internal/session"
)

func init() { register((*app).initCommand) }

func (a *app) initCommand() *cobra.Command {
	var share bool
	cmd := &cobra.Command{
		Use: "init", Short: "Create the workspace's .snek folder", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		Long: "Create the workspace's .snek folder, with a default session. It is private, and git does not show it.\n" +
			"With --shared, a new or existing folder is made fit to commit. What is already in it is kept.",
		Example: "  snek init --shared && git add .snek",
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			created, err := folder.Init(cmd.Context())
			if err == nil && share {
				err = folder.Share(cmd.Context())
			}
			if err != nil {
				return err
			}
			if share {
				warnIfIgnored(cmd, folder)
			}
			dir := filepath.Join(folder.Root(), ".snek")
			return a.print(cmd, map[string]any{"path": dir, "created": created, "shared": folder.Shared()}, func(out io.Writer) {
				switch {
				case share:
					fmt.Fprintf(out, "%s is ready to commit\n", dir)
				case created:
					fmt.Fprintf(out, "created a default session in %s\n", dir)
				default:
					fmt.Fprintf(out, "%s is already set up\n", dir)
				}
			})
		},
	}
	cmd.Flags().BoolVar(&share, "shared", false, "make the folder committable, with paths relative to the workspace")
	return cmd
}

func warnIfIgnored(cmd *cobra.Command, folder session.Folder) {
	const probe = ".snek/.gitignore"
	if ignored, _ := git.Ignored(cmd.Context(), folder.Root(), []string{probe}); ignored[probe] {
		fmt.Fprintln(cmd.ErrOrStderr(), "snek: one of your own rules still hides .snek from git: `git check-ignore -v "+probe+"` shows which")
	}
}

// folder returns the .snek folder of the current workspace.
func (a *app) folder() (session.Folder, error) {
	root := a.workspace(".")
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return session.Folder{}, fmt.Errorf("the workspace %s is not a folder", root)
	}
	return session.Open(root), nil
}

// projectFolder is folder for a command that adds to it. Only `snek init` makes a project of a plain folder.
func (a *app) projectFolder() (session.Folder, error) {
	folder, err := a.folder()
	if err == nil && !folder.InProject() {
		err = fmt.Errorf("%s is not a project: run `snek init` in the project's top folder", folder.Root())
	}
	return folder, err
}

// sessionFolder is projectFolder, with a default session made if there is none.
func (a *app) sessionFolder(ctx context.Context) (session.Folder, error) {
	folder, err := a.projectFolder()
	if err == nil {
		_, err = folder.Init(ctx)
	}
	return folder, err
}

// group returns a command that only holds others. Alone it prints its help, and it refuses an unknown one.
func group(use, short string, members ...*cobra.Command) *cobra.Command {
	cmd := &cobra.Command{
		Use: use, Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(members...)
	return cmd
}

// oneLine makes a repository's text safe for a row on a terminal.
func oneLine(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) }), " ")
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
