package selection

import (
	"context"
	"os/exec"
	"time"

	"snek/server/internal/config"
	"snek/server/internal/model/llamaserver"
	"snek/server/internal/model/modelstore"
)

// patience is how long a model may take to load, or to answer one request.
const patience = 2 * time.Minute

// A Runtime is an installed program that runs models.
type Runtime interface {
	// Name is for people.
	Name() string
	// Warning says how to get a faster build, or is empty.
	Warning(ctx context.Context) string
	// Install makes a model of the store available to the runtime, and Release undoes that.
	Install(ctx context.Context, m modelstore.Model) error
	Release(ctx context.Context, m modelstore.Model)
	// Time loads an installed model and measures it.
	Time(ctx context.Context, m modelstore.Model) (Speed, error)
	// Settings returns those that choose an installed model.
	Settings(m modelstore.Model) []config.Assignment
}

// FindRuntime prefers llama.cpp, which answers sooner and gives more probabilities, to Ollama. Command is
// the setting model.server_command. With the error comes a llama.cpp that can only install models and give settings.
func FindRuntime(command string) (Runtime, error) {
	program, err := llamaserver.Program(command)
	if path, absent := exec.LookPath("ollama"); err != nil && command == "" && absent == nil {
		return ollama{program: path}, nil
	}
	return llamaCpp{program: program}, err
}

// assignments moves the settings for a next-edit model into their own block.
func assignments(m modelstore.Model, chosen ...config.Assignment) []config.Assignment {
	if modelstore.RewriteFormat(m.Name) != "" {
		for i := range chosen {
			chosen[i].Name = "edit." + chosen[i].Name
		}
	}
	return chosen
}
