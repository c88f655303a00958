package terminal_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/sandbox"
	"snek/server/internal/terminal/record"
)

// A setup is a user's shell, whose own hook writes each exit status into ~/seen.
type setup struct{ shell, file, content, load string }

var (
	bash = setup{"bash", ".bashrc", "PS1='ready> '\nPROMPT_COMMAND='echo $? >>~/seen'\n", `eval "$(snek term init bash)"`}
	zsh  = setup{"zsh", ".zshrc", "PS1='ready> ' RPS1=right\nhook() { echo $? >>~/seen }\nprecmd_functions=(hook)\n", `eval "$(snek term init zsh)"`}
	fish = setup{"fish", "../config/fish/config.fish", "set fish_greeting\nfunction fish_prompt; echo $status >>~/seen; printf 'ready> '; end\n", "snek term init fish | source"}
)

func (s setup) with(lines string) setup {
	s.content += lines + "\n"
	return s
}

// install makes the shell the user's.
func (s setup) install(t *testing.T) *harness.Box {
	box := newBox(t, s.shell)
	box.Env["SHELL"] = s.shell
	box.Env["PATH"] = filepath.Dir(box.Program(sandbox.Snek)) + ":" + box.Env["PATH"]
	box.Write(filepath.Join(box.Env["HOME"], s.file), s.content)
	// Without this folder, fish starts by reading every manual page.
	harness.Check(t, os.MkdirAll(filepath.Join(box.Env["XDG_CACHE_HOME"], "fish", "generated_completions"), 0o755))
	return box
}

func TestShells(t *testing.T) {
	t.Parallel()
	const ownMarks = `PS0='\e]133;C\a' PS1='\[\e]133;D;$?\a\e]133;A\a\]ready> \[\e]133;B\a\]'`
	for name, user := range map[string]setup{
		"bash":                    bash,
		"bash with hook array":    bash.with(`PROMPT_COMMAND=(true 'echo $? >>~/seen' "PS1='ready> '")`),
		"bash with its own marks": bash.with(ownMarks),
		"bash loading it too":     bash.with("set -u\n" + bash.load),
		"zsh":                     zsh,
		"zsh with its own marks":  zsh.with(`preexec() { printf '\e]133;C\a' }`),
		"zsh loading it too":      zsh.with("setopt no_unset ksh_arrays\n" + zsh.load),
		"fish":                    fish,
		"fish loading it too":     fish.with(fish.load),
		"fish without its marks":  fish,
	} {
		t.Run(name, func(t *testing.T) {
			box := user.install(t)
			if name == "fish without its marks" {
				box.Env["fish_features"] = "no-mark-prompt"
			}
			const folder = "a b;本%41"
			box.Write(folder+"/file", "")
			w := openWindow(t, box)
			lines := []string{"sh -c 'echo one; printf two; exit 7'", "cd '" + folder + "'", "echo " + strings.Repeat("long ", 20) + "line"}
			for i, line := range lines {
				awaitPrompt(t, box, i)
				w.press(line + "\r")
			}
			s := awaitPrompt(t, box, len(lines))
			wantCommand(t, s.Commands[0], lines[0], 7, "one\ntwo")
			wantCommand(t, s.Commands[1], lines[1], 0, "")
			wantCommand(t, s.Commands[2], lines[2], 0, lines[2][len("echo "):])
			if *s.Commands[0].Cwd != box.Workspace || *s.Commands[2].Cwd != box.Path(folder) || len(s.CwdHistory) != 1 {
				t.Errorf("the folders are %q and %q, in %d changes", *s.Commands[0].Cwd, *s.Commands[2].Cwd, len(s.CwdHistory))
			}
			if seen := box.Read(filepath.Join(box.Env["HOME"], "seen")); !strings.Contains(seen, "\n7\n") {
				t.Errorf("the user's hook saw %q", seen)
			}
			if marks := strings.Count(w.text(), "\x1b]133;C"); marks != len(lines) {
				t.Errorf("%d marks for %d commands", marks, len(lines))
			}
			w.press("exit 3\r")
			w.wantExit(3)
		})
	}
}

func TestBashKeepsContinuationPromptsAndEmptyLinesOut(t *testing.T) {
	box := bash.with("PS2='more> '").install(t)
	w := openWindow(t, box)
	awaitPrompt(t, box, 0)
	w.press("\recho 'a\r")
	w.want("more> ")
	w.press("b'\r")
	wantCommand(t, awaitCommand(t, box), "echo 'a\nb'", 0, "a\nb")
}

func TestInitWorksInAnyTerminal(t *testing.T) {
	box := bash.with("PROMPT_COMMAND=(true true)\n" + bash.load).install(t)
	w := startWindow(t, box.Command("bash"))
	w.want("ready> ")
	w.press("(exit 7)\r")
	w.want("133;D;7")
	box.Write("recording", w.text())
	s := decode[record.Snapshot](t, box.Run("term", "snapshot", "--from", "recording", "--scope", "recent"))
	wantCommand(t, s.Commands[0], "(exit 7)", 7, "")
	box.WantProcesses(sandbox.Snek, 0)
}
