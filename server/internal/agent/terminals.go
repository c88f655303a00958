package agent

import (
	"context"
	"path/filepath"

	"snek/server/internal/terminal"
)

const maxTerminals = 20

func (w Workspace) terminalList(ctx context.Context) map[string][]terminal.Info {
	list := w.Terminals.List(ctx)
	list = list[:min(len(list), maxTerminals)]
	for i := range list {
		info := &list[i]
		info.Name = terminal.Label(info.Name)
		for _, label := range []**string{&info.Cwd, &info.Hostname} {
			if *label != nil {
				*label = new(terminal.Label(**label))
			}
		}
	}
	return map[string][]terminal.Info{"terminals": list}
}

type failure struct {
	Command  string  `json:"command"`
	Cwd      string  `json:"cwd"`
	ExitCode int     `json:"exit_code"`
	Output   string  `json:"output"`
	Places   []place `json:"places"`
}

type place struct {
	Path    string `json:"path"`
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message,omitempty"`
}

func (w Workspace) lastFailure(ctx context.Context) map[string]*failure {
	latest, failed := w.Terminals.FailureFor(ctx, w.excluded)
	if !failed {
		return map[string]*failure{"failure": nil}
	}
	places := []place{}
	for _, target := range latest.Targets {
		if path, err := filepath.Rel(w.Root, target.Path); err == nil {
			places = append(places, place{filepath.ToSlash(path), target.Line, target.Column, target.Message})
		}
	}
	return map[string]*failure{"failure": {latest.Command, latest.Cwd, latest.ExitCode, latest.Output, places}}
}
