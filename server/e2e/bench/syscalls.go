package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/sandbox"
)

const tracedRequests = 1000

var (
	fileCalls = []string{"-y", "-s", "0", "-e", "trace=%file,read,readv,pread64,preadv,getdents64"}
	// fileUse matches a call that takes a path, or a descriptor that strace shows as one.
	fileUse = regexp.MustCompile(`(?m)^\d+ +(\w+)\((?:AT_FDCWD|"|\d+</).*$`)
	// The Go runtime reads the CPU limit by the clock, with or without requests.
	cpuLimit = regexp.MustCompile(`</sys/fs/cgroup/.*cpu\.`)
)

// A tally is the daemon's use of files up to a moment.
type tally struct {
	at time.Time
	// uses are all calls but those of the stat family.
	uses  []string
	stats int
}

func (t tally) statsPerSecond(since tally) float64 {
	return float64(t.stats-since.stats) / t.at.Sub(since.at).Seconds()
}

func measureSyscalls(l *lab) ([]row, error) {
	if _, missing := exec.LookPath("strace"); missing != nil {
		fmt.Println("  skipped: strace is not installed")
		return nil, nil //nolint:nilerr // A missing tool only skips the section.
	}
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	source, output := newAuthor().statements(tracedRequests, "\n"), filepath.Join(box.Root, "strace.txt")
	library := regexp.MustCompile(`(?m)^(\w+) = `).ReplaceAllString(source, "def $1():\n    return ")
	if err := errors.Join(box.WriteFile("library.py", library), pinMany(box), startTraced(l, box, output, fileCalls...)); err != nil {
		return nil, err
	}
	editor, err := l.listen(box)
	if err != nil {
		return nil, err
	}
	failCommand(box)
	uri := lspclient.FileURI(box.Path("typed.py"))
	if err := errors.Join(editor.DidOpen(lspclient.FileURI(box.Path("library.py")), "python", library+"# unsaved\n"), editor.DidOpen(uri, "python", "")); err != nil {
		return nil, err
	}
	time.Sleep(rest)
	idle, idleErr := count(output)
	time.Sleep(2 * rest)

	before, err := count(output)
	for n := 0; n < tracedRequests && err == nil; n++ {
		changeErr := editor.DidChange(uri, n+2, lspclient.Insertion(positionAfter(source[:n]), source[n:n+1]))
		_, builtinErr := editor.InlineCompletion(uri, positionAfter(source[:n+1]))
		_, modelErr := editor.ask(uri, positionAfter(source[:n+1]))
		err = errors.Join(changeErr, builtinErr, modelErr, l.ctx.Err())
	}
	after, afterErr := count(output)
	if err := errors.Join(err, idleErr, afterErr); err != nil {
		return nil, err
	}
	for _, use := range after.uses[len(before.uses):] {
		fmt.Println("  " + use)
	}
	return []row{
		figure("opens and reads while starting", float64(len(before.uses)), "").atLeast(1),
		figure("opens and reads during the requests", float64(len(after.uses)-len(before.uses)), "").atMost(0),
		figure("stat calls a second during the requests", after.statsPerSecond(before), ""),
		figure("stat calls a second at rest", before.statsPerSecond(idle), "").atMost(2),
	}, nil
}

// startTraced runs the sandbox's daemon under strace, which ends when the sandbox kills the daemon.
func startTraced(l *lab, box *sandbox.Sandbox, output string, options ...string) error {
	tracer := box.Command("strace", slices.Concat([]string{"-f", "-o", output}, options, []string{box.Program(sandbox.Snek), "daemon"})...)
	if err := tracer.Start(); err != nil {
		return err
	}
	go func() { _ = tracer.Wait() }()
	return l.await("the daemon", func() (bool, error) {
		_, notRunning := box.Status()
		return notRunning == nil, nil
	})
}

func count(output string) (tally, error) {
	trace, err := os.ReadFile(output)
	t := tally{at: time.Now()}
	for _, use := range fileUse.FindAllStringSubmatch(string(trace), -1) {
		if strings.Contains(use[1], "stat") {
			t.stats++
		} else if !cpuLimit.MatchString(use[0]) {
			t.uses = append(t.uses, use[0])
		}
	}
	return t, err
}
