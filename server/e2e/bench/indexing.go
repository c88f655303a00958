package main

import (
	"errors"
	"time"

	"snek/server/e2e/sandbox"
)

// hurriedGap fits more keys into the short time that indexing takes.
const hurriedGap = 30 * time.Millisecond

// echoWhileIndexing types while a new daemon reads the workspace. The baseline is a bare Neovim on
// the idle machine, so competition for the processor counts against snek.
func echoWhileIndexing(l *lab, box *sandbox.Sandbox) (row, error) {
	writer := newAuthor()
	typeName := func(t *typist) (echoes []float64) {
		t.press("<CR>", hurriedGap)
		for _, letter := range writer.name() {
			echoes = append(echoes, t.echo(letter, hurriedGap))
		}
		return echoes
	}
	open := func(init string) (*typist, error) {
		t, err := l.editor(box, init, "notes.txt")
		if err == nil {
			t.press("i", 0)
		}
		return t, err
	}

	var with, without []float64
	for range l.rounds {
		snek, err := open(withSnek)
		if err == nil {
			err = sandbox.AwaitDaemon(snek.Editor)
		}
		for err == nil && snek.err == nil {
			echoes := typeName(snek)
			var status sandbox.Status
			if status, err = box.Status(); err == nil && !status.Index.Building {
				break
			}
			with = append(with, echoes...)
		}
		if err != nil {
			return row{}, err
		}
		snek.Kill()
		if err := errors.Join(snek.err, box.KillAll()); err != nil {
			return row{}, err
		}

		bare, err := open("")
		if err != nil {
			return row{}, err
		}
		for len(without) < len(with) {
			without = append(without, typeName(bare)...)
		}
		bare.Kill()
		if bare.err != nil {
			return row{}, bare.err
		}
	}
	return echoRow("echo p95 while indexing", with, without), nil
}
