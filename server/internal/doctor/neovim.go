package doctor

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"snek/server/internal/nvimui"
)

const (
	oldestMinor = 11
	patience    = 20 * time.Second
	// The built-in predictor should finish the last line from those above it.
	habit       = "total = compute_total(orders)\n"
	habitTyped  = "total = comp"
	habitCopies = 4
)

// Neovim tries the plugin that came with program, the snek binary, in a Neovim and a home of its own.
func Neovim(ctx context.Context, program string) Finding {
	const check = "neovim"
	nvim, err := exec.LookPath("nvim")
	if err != nil {
		return finding(check, Info, "not on PATH, so the plugin was not tried")
	}
	about, _ := exec.CommandContext(ctx, nvim, "--version").Output()
	var major, minor int
	if _, err := fmt.Sscanf(string(about), "NVIM v%d.%d", &major, &minor); err != nil || major == 0 && minor < oldestMinor {
		return finding(check, Error, "the plugin needs Neovim 0.%d or later: update %s", oldestMinor, nvim)
	}
	if resolved, err := filepath.EvalSymlinks(program); err == nil {
		program = resolved
	}
	plugin := filepath.Dir(filepath.Dir(program))
	if _, err := os.Stat(filepath.Join(plugin, "lua", "snek")); err != nil {
		return finding(check, Info, "the plugin is not beside this program: run :checkhealth snek in Neovim")
	}
	if err := tryPlugin(ctx, nvim, plugin, program); err != nil {
		return finding(check, Error, "%v: run `make build` in %s, then :checkhealth snek", err, plugin)
	}
	return finding(check, OK, "Neovim %d.%d showed and accepted a suggestion", major, minor)
}

func tryPlugin(ctx context.Context, nvim, plugin, program string) error {
	home, err := os.MkdirTemp("", "snek-doctor")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	project := filepath.Join(home, "project")
	if err := errors.Join(os.MkdirAll(filepath.Join(project, ".snek"), 0o700),
		os.WriteFile(filepath.Join(project, "sample.py"), []byte(strings.Repeat(habit, habitCopies)), 0o600)); err != nil {
		return err
	}
	env := []string{"HOME=" + home, "XDG_RUNTIME_DIR=" + home, "PATH=" + os.Getenv("PATH"), "LANG=C.UTF-8"}
	if files := os.Getenv("VIMRUNTIME"); files != "" {
		env = append(env, "VIMRUNTIME="+files)
	}
	stop := exec.Command(program, "stop")
	stop.Dir, stop.Env = project, env
	defer func() { _ = stop.Run() }()

	editor, err := nvimui.Start(nvimui.Options{Program: nvim, Args: []string{"--clean", "sample.py"}, Dir: project, Env: env})
	if err != nil {
		return err
	}
	defer editor.Kill()
	defer context.AfterFunc(ctx, editor.Kill)()
	if editor.Lua(`vim.opt.runtimepath:prepend(...)`, nil, plugin) != nil ||
		editor.Lua(`require("snek").setup({ bin_dir = ... })`, nil, filepath.Dir(program)) != nil {
		return errors.New("the plugin does not load")
	}
	if !holds(editor, `return require("snek").status().connected`) {
		return errors.New("the plugin does not reach its daemon")
	}
	whole := strings.TrimSpace(habit)
	sent, _ := editor.Press("Go" + habitTyped)
	if editor.Await(sent, patience, func(frame *nvimui.Frame) bool { return strings.HasPrefix(frame.Line(habitCopies), whole) }) == nil {
		return errors.New("the plugin shows no suggestion")
	}
	if _, _ = editor.Press("<Tab>"); !holds(editor, `return vim.fn.getline(".") == ...`, whole) {
		return errors.New("the plugin's Tab accepts no suggestion")
	}
	return nil
}

func holds(editor *nvimui.Editor, chunk string, args ...any) (held bool) {
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if err := editor.Lua(chunk, &held, args...); err != nil || held {
			break
		}
	}
	return held
}
