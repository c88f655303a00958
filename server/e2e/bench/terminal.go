package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"

	"snek/server/e2e/sandbox"
)

const (
	floodBytes   = 100_000_000
	plainLine    = "[%d] Compiling src/storage/segment_writer.c with the usual flags\n"
	colouredLine = "\x1b[1m[%d]\x1b[0m \x1b[32mCompiling\x1b[0m src/storage/segment_writer.c … ✓\n"
)

// flood returns numbered lines, marked as the output of that many commands.
func flood(line string, commands int) string {
	output := make([]byte, 0, floodBytes+4096)
	for command, i := 1, 0; command <= commands; command++ {
		for output = append(output, "\x1b]133;C;cmdline_url=make\a"...); len(output) < floodBytes/commands*command; i++ {
			output = fmt.Appendf(output, line, i)
		}
		output = append(output, "\x1b]133;D;0\a"...)
	}
	return string(output)
}

// measureTerminal pours output through a pseudo-terminal into /dev/null, so that no display hides the cost of recording it.
func measureTerminal(l *lab) ([]row, error) {
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	bare, snek, err := l.pair(box, "notes.txt")
	if err != nil {
		return nil, err
	}
	status, err := box.Status()
	if err != nil {
		return nil, err
	}
	before, err := sandbox.ResidentMiB(status.PID)
	if err != nil {
		return nil, err
	}
	file := box.Root + "/flood"
	// A redirected command would get a pipe, which is quicker than script's terminal. A shell always gets a terminal.
	shell := box.Root + "/flooding-shell"
	if err := errors.Join(box.WriteFile(shell, "#!/bin/sh\nexec cat "+file+"\n"), os.Chmod(shell, 0o755)); err != nil {
		return nil, err
	}
	recorded := func() *exec.Cmd {
		cmd := box.Command(box.Program(sandbox.Snek), "term", "run")
		cmd.Env = append(cmd.Env, "SHELL="+shell)
		return cmd
	}
	scripted := func() *exec.Cmd {
		if runtime.GOOS == "darwin" {
			return box.Command("script", "-q", "/dev/null", "cat", file)
		}
		return box.Command("script", "-qec", "cat "+file, "/dev/null")
	}

	var rows []row
	for _, kind := range []struct {
		name, line string
		commands   int
		subscribed bool
	}{
		{"plain", plainLine, 1, false},
		{"plain, with 20 subscribers", plainLine, 1, true},
		{"plain, as 10 commands, with 20 subscribers", plainLine, 10, true},
		{"coloured", colouredLine, 1, false},
	} {
		if err := box.WriteFile(file, flood(kind.line, kind.commands)); err != nil {
			return nil, err
		}
		measure := func() (float64, error) { return secondsFor(recorded()) }
		if kind.subscribed {
			measure = func() (float64, error) { return secondsWithSubscribers(l.ctx, box, recorded(), kind.commands) }
		}
		var with, without []float64
		for range l.rounds {
			baseline, baselineErr := secondsFor(scripted())
			seconds, err := measure()
			if err := errors.Join(baselineErr, err, l.ctx.Err()); err != nil {
				return nil, err
			}
			with, without = append(with, seconds), append(without, baseline)
			if len(rows) == 0 {
				after, err := sandbox.ResidentMiB(status.PID)
				if err != nil {
					return nil, err
				}
				rows = append(rows, figure("daemon's growth for one terminal", after-before, "MiB").atMost(30))
			}
		}
		rows = append(rows, figure("100 MB, "+kind.name, median(with), "s").beside("script", median(without)).ratioAtMost(1.5))
	}

	var with, without []float64
	bare.press("i", 0)
	snek.press("i", 0)
	for range l.rounds {
		baseline, baselineErr := echoesDuring(bare, scripted())
		echoes, err := echoesDuring(snek, recorded())
		if err := errors.Join(baselineErr, err); err != nil {
			return nil, err
		}
		with, without = append(with, echoes...), append(without, baseline...)
	}
	return append(rows, echoRow("echo p95 during the flood", with, without)), nil
}

func secondsFor(cmd *exec.Cmd) (float64, error) {
	began := time.Now()
	err := cmd.Run()
	return time.Since(began).Seconds(), err
}

// echoesDuring types for as long as a command runs.
func echoesDuring(t *typist, cmd *exec.Cmd) (echoes []float64, err error) {
	done := make(chan error, 1)
	go func() { done <- cmd.Run() }()
	for writer := newAuthor(); len(done) == 0 && t.err == nil; {
		t.press("<CR>", hurriedGap)
		for _, letter := range writer.name() {
			if len(done) == 0 {
				echoes = append(echoes, t.echo(letter, hurriedGap))
			}
		}
	}
	return echoes, errors.Join(<-done, t.err)
}
