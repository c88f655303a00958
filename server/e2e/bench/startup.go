package main

import (
	_ "embed"
	"errors"
	"time"

	"snek/server/e2e/sandbox"
)

//go:embed startup.lua
var timedSetup string

func measureStartup(l *lab) ([]row, error) {
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	if err := box.WriteFile("start.txt", newAuthor().statements(500, "\n")); err != nil {
		return nil, err
	}
	var setup, cold, warm, with, without []float64
	for range l.rounds {
		coldSetup, coldConnect, coldErr := timeStart(l, box)
		warmSetup, warmConnect, warmErr := timeStart(l, box)
		snek, snekErr := processorTime(l, box, withSnek)
		bare, bareErr := processorTime(l, box, "")
		if err := errors.Join(coldErr, warmErr, snekErr, bareErr, box.KillAll()); err != nil {
			return nil, err
		}
		setup, cold, warm = append(setup, coldSetup, warmSetup), append(cold, coldConnect), append(warm, warmConnect)
		with, without = append(with, snek), append(without, bare)
	}
	return []row{
		figure("require and setup", median(setup), "ms").atMost(2),
		figure("connected in the background, new daemon", median(cold), "ms"),
		figure("connected in the background, running daemon", median(warm), "ms"),
		figure("Neovim's processor time, start and connection", median(with), "ms").beside("bare", median(without)),
	}, nil
}

func timeStart(l *lab, box *sandbox.Sandbox) (setup, connect float64, err error) {
	editor, err := l.editor(box, timedSetup, "start.txt")
	if err != nil {
		return 0, 0, err
	}
	defer editor.Kill()
	var times []float64
	err = l.await("the plugin to connect", func() (bool, error) {
		err := editor.Lua("return { vim.g.setup_ms, vim.g.connect_ms }", &times)
		return len(times) == 2, err
	})
	if err != nil {
		return 0, 0, err
	}
	return times[0], times[1], nil
}

// processorTime counts the work that set-up defers, too.
func processorTime(l *lab, box *sandbox.Sandbox, init string) (ms float64, err error) {
	editor, err := l.editor(box, init, "start.txt")
	if err != nil {
		return 0, err
	}
	defer editor.Kill()
	time.Sleep(reading)
	err = editor.Lua("return os.clock() * 1000", &ms)
	return ms, err
}
