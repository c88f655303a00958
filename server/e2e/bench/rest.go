package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"time"

	"snek/server/e2e/sandbox"
)

const (
	treeFiles = 20_000
	// changeGap is longer than the watcher's quiet time, so that the daemon sees every change by itself.
	changeGap = 300 * time.Millisecond
	// changesPerRound are made, or waited out, in each round.
	changesPerRound = 4
	viewedProjects  = 15
)

func measureRest(l *lab) (rows []row, err error) {
	if runtime.GOOS != "linux" {
		fmt.Println("  skipped: it reads /proc")
		return nil, nil
	}
	for _, measure := range []func(*lab) ([]row, error){
		func(l *lab) ([]row, error) { return measureTree(l, treeFiles) },
		func(l *lab) ([]row, error) { return measureTree(l, 10*treeFiles) },
		measurePolling, measureViewing,
	} {
		more, err := measure(l)
		if err := errors.Join(err, l.close()); err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

// newTree makes a workspace of small files.
func newTree(l *lab, files, perFolder int) (*project, error) {
	box, err := l.sandbox()
	for i := 0; i < files && err == nil; i++ {
		err = errors.Join(l.ctx.Err(), box.WriteFile(fmt.Sprintf("folder%d/file%d.py", i/perFolder, i), fmt.Sprintf("value%d = %d\n", i, i)))
	}
	return &project{box: box}, err
}

func measureTree(l *lab, files int) ([]row, error) {
	p, err := newTree(l, files, 100)
	if err == nil {
		err = p.index(l)
	}
	if err != nil {
		return nil, err
	}
	time.Sleep(rest)
	before, beforeErr := sandbox.Wakeups(p.status.PID)
	quiet := time.Duration(l.rounds*changesPerRound) * changeGap
	time.Sleep(quiet)
	after, afterErr := sandbox.Wakeups(p.status.PID)

	folder := p.box.Path("folder1/empty")
	folders, foldersErr := p.coreShare(l, func(turn int) error {
		if turn%2 == 0 {
			return os.Mkdir(folder, 0o700)
		}
		return os.Remove(folder)
	})
	saves, savesErr := p.coreShare(l, func(turn int) error { return p.box.WriteFile("saved.py", fmt.Sprintln("turn =", turn)) })
	size := fmt.Sprintf(", %d files", files)
	return []row{
		figure("wake-ups a second at rest"+size, float64(after-before)/quiet.Seconds(), "").atMost(2),
		figure("making and removing a folder"+size, folders, "% of a core").atMost(3),
		figure("saving a file"+size, saves, "% of a core").atMost(3),
	}, errors.Join(beforeErr, afterErr, foldersErr, savesErr)
}

// coreShare returns the percentage of a core that the daemon and its runs of git take while change is repeated.
func (p *project) coreShare(l *lab, change func(turn int) error) (float64, error) {
	began := time.Now()
	before, err := sandbox.ProcessorTime(p.status.PID)
	for turn := 0; turn < l.rounds*changesPerRound && err == nil; turn++ {
		err = errors.Join(change(turn), l.ctx.Err())
		time.Sleep(changeGap)
	}
	after, afterErr := sandbox.ProcessorTime(p.status.PID)
	return 100 * (after - before).Seconds() / time.Since(began).Seconds(), errors.Join(err, afterErr)
}

// measurePolling has strace refuse this one daemon's watches, as the system does when it has none left.
func measurePolling(l *lab) ([]row, error) {
	if _, missing := exec.LookPath("strace"); missing != nil {
		fmt.Println("  polling skipped: strace is not installed")
		return nil, nil //nolint:nilerr // A missing tool only skips the row.
	}
	p, err := newTree(l, treeFiles, treeFiles)
	if err == nil {
		err = startTraced(l, p.box, os.DevNull, "--seccomp-bpf", "-e", "trace=inotify_add_watch", "-e", "inject=inotify_add_watch:error=ENOSPC")
	}
	if err == nil {
		err = p.index(l)
	}
	if err != nil {
		return nil, err
	}
	time.Sleep(rest)
	share, err := p.coreShare(l, func(int) error { return nil })
	return []row{figure(fmt.Sprintf("no watches left, one folder of %d files", treeFiles), share, "% of a core").atMost(3)}, err
}

// measureViewing looks at one file in each of many repositories, and wipes its buffer.
func measureViewing(l *lab) ([]row, error) {
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	editor, err := l.editor(box, withSnek)
	for i := 0; i < viewedProjects && err == nil; i++ {
		err = errors.Join(
			box.UseWorkspace(fmt.Sprint("viewed", i)), box.WriteFile("main.py", "total = 1\n"),
			editor.Call("nvim_command", nil, "edit "+box.Path("main.py")), sandbox.AwaitDaemon(editor.Editor),
		)
	}
	if err == nil {
		err = editor.Call("nvim_command", nil, "%bwipeout")
	}
	time.Sleep(2 * rest)
	made, globErr := filepath.Glob(filepath.Join(box.Root, "*", ".snek"))
	viewing := fmt.Sprintf(" after viewing %d repositories", viewedProjects)
	return []row{
		figure("daemons"+viewing, float64(len(box.Processes(sandbox.Snek))), "").atMost(1),
		figure(".snek folders"+viewing, float64(len(made)), "").atMost(0),
	}, errors.Join(err, globErr)
}
