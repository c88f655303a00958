// Package shell holds the scripts that make bash, zsh and fish mark their commands, and starts a shell with its script.
package shell

import (
	"embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

//go:embed snek.bash snek.zsh snek.fish
var scripts embed.FS

// Names are the shells that have a script.
var Names = []string{"bash", "zsh", "fish"}

// Script returns a shell's integration.
func Script(name string) (string, error) {
	if !slices.Contains(Names, name) {
		return "", fmt.Errorf("shell must be bash, zsh or fish, not %q", name)
	}
	script, err := scripts.ReadFile("snek." + name)
	return string(script), err
}

// IsInteractive reports whether a command line starts a shell that prompts, not one that runs a script.
func IsInteractive(argv []string) bool {
	if name := filepath.Base(argv[0]); !slices.Contains(Names, name) && !slices.Contains([]string{"sh", "dash", "ksh", "nu"}, name) {
		return false
	}
	for i := 1; i < len(argv); i++ {
		switch arg := argv[i]; {
		case slices.Contains([]string{"--rcfile", "--init-file", "-o", "-O", "-C", "--init-command"}, arg):
			i++
		case !strings.HasPrefix(arg, "-"), strings.HasPrefix(arg, "--command"), arg == "--version", arg == "--help":
			return false
		}
	}
	return true
}

// ForcesPrompt reports whether an argument makes a shell prompt even when it has no terminal.
func ForcesPrompt(arg string) bool {
	return arg == "--interactive" || strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "--") && strings.Contains(arg, "i")
}

// Integrate makes an interactive shell load its script after the user's own files, which stay
// untouched. It writes into dir, which must last until the shell has started. Other shells are left alone.
func Integrate(cmd *exec.Cmd, dir string) error {
	name := filepath.Base(cmd.Args[0])
	if !slices.Contains(Names, name) {
		return nil
	}
	script, err := Script(name)
	if err != nil {
		return err
	}
	file := filepath.Join(dir, "snek."+name)
	switch name {
	case "bash":
		startup, args := bashStartup(cmd.Args[1:])
		script, cmd.Args = startup+script, slices.Concat([]string{cmd.Args[0], "--rcfile", file}, args)
	case "fish":
		cmd.Args = append(cmd.Args, "--init-command", "source "+Quote(file))
	case "zsh":
		if err := os.WriteFile(filepath.Join(dir, ".zshenv"), []byte(zshStartup(file)), 0o600); err != nil {
			return err
		}
		cmd.Env = append(cmd.Environ(), "ZDOTDIR="+dir)
	}
	return os.WriteFile(file, []byte(script), 0o600)
}

// bashStartup returns the commands that read what bash would have read, and the arguments that they do not replace.
func bashStartup(args []string) (startup string, rest []string) {
	rc, login, profile := "~/.bashrc", false, true
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--norc":
			rc = os.DevNull
		case arg == "--noprofile":
			profile = false
		case arg == "--login", arg == "-l", arg == "-il", arg == "-li":
			login = true
		case (arg == "--rcfile" || arg == "--init-file") && i+1 < len(args):
			i++
			rc = Quote(args[i])
		default:
			rest = append(rest, arg)
		}
	}
	switch {
	case !login:
		startup = fmt.Sprintf("[ ! -r %s ] || . %[1]s\n", rc)
	case profile:
		startup = `[ ! -r /etc/profile ] || . /etc/profile
if [ -r ~/.bash_profile ]; then . ~/.bash_profile
elif [ -r ~/.bash_login ]; then . ~/.bash_login
elif [ -r ~/.profile ]; then . ~/.profile
fi
`
	}
	return startup, rest
}

// zshStartup returns a .zshenv that gives the user's ZDOTDIR back, and loads the script.
// That comes before .zshrc, so the hooks are set again if .zshrc assigns to their lists.
func zshStartup(file string) string {
	restore := "unset ZDOTDIR"
	if own, isSet := os.LookupEnv("ZDOTDIR"); isSet {
		restore = "ZDOTDIR=" + Quote(own)
	}
	return restore + `
[[ ! -r ${ZDOTDIR-$HOME}/.zshenv ]] || source "${ZDOTDIR-$HOME}/.zshenv"
if [[ -o interactive ]]; then
  source ` + Quote(file) + `
  zmodload zsh/sched && sched +0 __snek_after
fi
`
}

// Quote makes one word of a text, for a POSIX shell.
func Quote(word string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=@%+,"
	if word != "" && strings.Trim(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
