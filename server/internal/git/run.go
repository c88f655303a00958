// Package git asks git about a workspace, and never lets a repository's own
// configuration run a program.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const (
	maxOutput  = 32 << 20
	maxMessage = 4 << 10
	maxTime    = 30 * time.Second
)

// ErrTooLarge comes with the first 32 MiB of a longer output.
var ErrTooLarge = errors.New("the output is over 32 MiB")

// safeFlags lists the commands that Run accepts, each with the flags that keep
// it from running a program. A submodule has a configuration of its own, so no
// command may look inside one.
var safeFlags = map[string][]string{
	"check-ignore": nil,
	"diff":         {"--no-ext-diff", "--no-textconv", "--no-color", "--ignore-submodules=dirty", "--submodule=short"},
	"ls-files":     nil,
	"rev-parse":    nil,
}

var safeOptions = []string{
	"--no-pager",
	"-c", "core.fsmonitor=",
	"-c", "core.hooksPath=" + os.DevNull,
	"-c", "core.quotePath=false",
	// The refresh locks the index even when optional locks are off.
	"-c", "diff.autoRefreshIndex=false",
}

var safeVariables = []string{
	"GIT_OPTIONAL_LOCKS=0",
	"GIT_TERMINAL_PROMPT=0",
	"GIT_NO_LAZY_FETCH=1",
	// A git too old for the line above is left with no transport to fetch by.
	"GIT_ALLOW_PROTOCOL=",
	"LC_ALL=C",
}

// Run runs a read-only command in root and returns its output. The first of
// args is check-ignore, diff, ls-files or rev-parse; stdin may be nil.
func Run(ctx context.Context, root string, stdin io.Reader, args ...string) ([]byte, error) {
	if len(args) == 0 {
		return nil, errors.New("git: no command given")
	}
	flags, known := safeFlags[args[0]]
	if !known {
		return nil, fmt.Errorf("git %s: not among the commands known to be safe in an untrusted repository", args[0])
	}
	options, err := withoutFilters(ctx, root)
	if err != nil {
		return nil, err
	}
	return execute(ctx, root, stdin, options, slices.Concat(args[:1], flags, args[1:])...)
}

// withoutFilters returns options that turn off each content filter, as no one flag does.
func withoutFilters(ctx context.Context, root string) ([]string, error) {
	out, err := execute(ctx, root, nil, nil, "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	var options []string
	for _, key := range records(out) {
		if strings.Contains(key, "=") {
			return nil, errors.New(`git: the repository has a filter with "=" in its name, which cannot be turned off`)
		}
		options = append(options, "-c", key+"=")
	}
	return options, nil
}

// execute leaves content filters on: it is for commands that read no file's content.
func execute(ctx context.Context, root string, stdin io.Reader, options []string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, maxTime)
	defer cancel()
	stdout, stderr := cappedBuffer{limit: maxOutput, onFull: cancel}, cappedBuffer{limit: maxMessage}
	cmd := exec.CommandContext(ctx, "git", slices.Concat(safeOptions, options, args)...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = root, stdin, &stdout, &stderr
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool { return strings.HasPrefix(entry, "GIT_") })
	cmd.Env = append(cmd.Env, safeVariables...)
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	switch {
	case stdout.full:
		return stdout.data, fmt.Errorf("git %s: %w", args[0], ErrTooLarge)
	case err == nil:
		return stdout.data, nil
	case ctx.Err() != nil:
		return nil, fmt.Errorf("git %s: %w", args[0], ctx.Err())
	}
	if reason, _, _ := bytes.Cut(stderr.data, []byte("\n")); len(reason) > 0 {
		return nil, fmt.Errorf("git %s: %s: %w", args[0], reason, err)
	}
	return nil, fmt.Errorf("git %s: %w", args[0], err)
}

// foundNothing recognises the status by which config and check-ignore say "no match".
func foundNothing(err error) bool {
	exit, ok := errors.AsType[*exec.ExitError](err)
	return ok && exit.ExitCode() == 1
}

// records splits NUL-terminated output, dropping a last record that was cut short.
func records(out []byte) []string {
	all := strings.Split(string(out), "\x00")
	return all[:len(all)-1]
}

// A cappedBuffer keeps the first bytes written to it and discards the rest.
type cappedBuffer struct {
	data   []byte
	limit  int
	full   bool
	onFull func()
}

func (b *cappedBuffer) Write(p []byte) (int, error) {
	kept := min(len(p), b.limit-len(b.data))
	b.data = append(b.data, p[:kept]...)
	if kept < len(p) {
		b.full = true
		if b.onFull != nil {
			b.onFull()
		}
	}
	return len(p), nil
}
