package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"
	"time"

	"snek/server/e2e/sandbox"
)

// goProgram returns about 500 lines that compile, with the cursor's line in the middle of a function.
func goProgram(writer author) (program string, line int) {
	const functions, linesEach = 100, 5
	var text strings.Builder
	text.WriteString("package typing\n\nimport \"strings\"\n\n")
	for range functions {
		fmt.Fprintf(&text, "func %s(%s string) string {\n%s := strings.ToLower(%[2]s)\nreturn %[3]s\n}\n\n", writer.name(), writer.name(), writer.name())
	}
	return text.String(), functions/2*linesEach + 6
}

// measureServers types in two editors that each have snek and a gopls. In one of them snek does not use it.
func measureServers(l *lab) ([]row, error) {
	writer := newAuthor()
	passages, model := l.teachModel(writer)
	defer model.Close()
	program, line := goProgram(writer)
	var editors [2]*typist
	for i, used := range []bool{false, true} {
		box, err := l.sandbox()
		if err != nil {
			return nil, err
		}
		box.UseModel(model)
		attach, err := box.UseServer(sandbox.Gopls)
		if err := errors.Join(err, box.WriteFile("go.mod", "module typing\n"), box.WriteFile("typing.go", program)); err != nil {
			return nil, err
		}
		init := fmt.Sprintf("%s\nrequire('snek').setup({ language_servers = %t })", attach, used)
		if editors[i], err = l.editor(box, init, "--cmd", "filetype indent off", fmt.Sprintf("+%d", line), "typing.go"); err != nil {
			return nil, err
		}
		l.later(func() error { return box.SignalServer(syscall.SIGKILL) })
		if err := errors.Join(sandbox.AwaitDaemon(editors[i].Editor), sandbox.AwaitServer(editors[i].Editor)); err != nil {
			return nil, err
		}
	}
	var samples [2]typingSamples
	for round, p := range passages {
		// The editors take turns, so that both meet the same noise.
		for i, editor := range editors {
			samples[i].typeName(editor, p)
			samples[i].follow(editor, p)
			time.Sleep(reading)
		}
		if round == 0 {
			clear(samples[:])
		}
	}
	off, on := samples[0], samples[1]
	return []row{
		figure("first", median(on.first), "ms").beside("off", median(off.first)).ratioAtMost(1.2),
		figure("echo", median(on.echo), "ms").beside("off", median(off.echo)).ratioAtMost(1.2),
		figure("echo p95", percentile(on.echo, 95), "ms").beside("off", percentile(off.echo, 95)).ratioAtMost(1.2),
	}, errors.Join(editors[0].err, editors[1].err)
}
