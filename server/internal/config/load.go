package config

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
)

// Sources says where one editor's settings come from. Any field may be empty.
type Sources struct {
	// Env is the editor's environment, which also locates the user's file.
	Env       map[string]string
	Workspace string
	// Trusted lets the workspace's file set endpoints, models and keys, raise budgets and lift exclusions.
	Trusted bool
	// Editor is the JSON object of the editor's own options.
	Editor json.RawMessage
	// Read, if set, replaces ReadFile. With an error it may also give the last good JSON, which then applies.
	Read func(path string) (json.RawMessage, error)
}

// A Problem is something that Load had to leave out. It holds no key.
type Problem struct {
	// Source is a file's path, "environment" or "editor options".
	Source  string
	Message string
	// Broken is set when nothing of the source could be read.
	Broken bool
}

func (p Problem) String() string { return p.Source + ": " + p.Message }

// Defaults returns the settings of a user who has set nothing.
func Defaults() Settings {
	var s Settings
	for _, f := range fields {
		if text, ok := f.tag.Lookup("default"); ok {
			value, err := f.check(f.fromText(text))
			if err != nil {
				panic("config: the default of " + f.path + " " + err.Error())
			}
			f.store(&s, value)
		}
	}
	return s
}

// Load merges the defaults, the user's file, the workspace's file, the
// environment and the editor's options, later ones winning. The settings are
// always usable: one that has a Problem keeps its earlier value. A Problem that
// may hide a privacy setting also sets Privacy.Unclear.
func Load(from Sources) (Settings, []Problem) {
	if from.Read == nil {
		from.Read = ReadFile
	}
	var layers []*layer
	if path := userFile(from.Env); path != "" {
		layers = append(layers, fileLayer(from.Read, path, true))
	}
	if from.Workspace != "" {
		layers = append(layers, fileLayer(from.Read, filepath.Join(from.Workspace, ".snek", "config.json"), from.Trusted))
	}
	layers = append(layers, envLayer(from.Env), editorLayer(from.Editor))

	for i, l := range layers {
		if !l.trusted {
			own, _ := merge(slices.Concat(layers[:i], layers[i+1:]), from.Env)
			l.dropRaisedBudgets(&own)
		}
	}
	return merge(layers, from.Env)
}

func merge(layers []*layer, env map[string]string) (Settings, []Problem) {
	settings := Defaults()
	var problems []Problem
	for _, l := range layers {
		problems = append(problems, l.problems...)
		settings.Privacy.Unclear = cmp.Or(settings.Privacy.Unclear, l.unclear)
		for _, a := range l.values {
			if _, latch := a.field.tag.Lookup("latch"); latch && a.value == false && a.field.in(&settings).Bool() {
				problems = append(problems, Problem{Source: l.source, Message: a.field.path + " stays on, since an earlier layer of settings turned it on"})
				continue
			}
			a.field.store(&settings, a.value)
		}
	}
	problems = append(problems, settle(&settings, layers, env)...)
	settleNetwork(&settings, env)
	return settings, problems
}

func userFile(env map[string]string) string {
	if dir := env["XDG_CONFIG_HOME"]; filepath.IsAbs(dir) {
		return filepath.Join(dir, "snek", "config.json")
	}
	if home := env["HOME"]; filepath.IsAbs(home) {
		return filepath.Join(home, ".config", "snek", "config.json")
	}
	return ""
}
