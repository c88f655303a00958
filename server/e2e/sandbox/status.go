package sandbox

import (
	"encoding/json"
	"fmt"
)

// Status is part of what `snek status --json` prints.
type Status struct {
	PID        int    `json:"pid"`
	Workspace  string `json:"workspace"`
	Socket     string `json:"socket"`
	Log        string `json:"log"`
	Goroutines int    `json:"goroutines"`
	Index      struct {
		Files    int  `json:"files"`
		Building bool `json:"building"`
	} `json:"index"`
}

// Status asks the workspace's daemon, which must be running.
func (s *Sandbox) Status() (status Status, err error) {
	output, err := s.Command(s.Program(Snek), "status", "--json").Output()
	if err == nil {
		err = json.Unmarshal(output, &status)
	}
	if err != nil || status.PID == 0 {
		return status, fmt.Errorf("snek status printed %q: %w", output, err)
	}
	return status, nil
}
