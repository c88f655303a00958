package servers_test

import (
	"strings"
	"testing"

	"snek/server/e2e/harness"
)

const vehicles = `package main

type Dog struct{ Name string }

type Car struct{ Model string }

func label(v Dog) string {
	return v.Name
}

func title(v Dog) string {
	return v.Name
}

func describe(v Car) string {
	panic(0)
}
`

func TestBuiltInGhostTextNamesNoMemberThatIsNotThere(t *testing.T) {
	e := edit(t, "main.go", files{"main.go": vehicles})
	e.goTo("‸panic")
	e.Press("cc")
	for _, key := range "return v." {
		e.Type(string(key))
		if e.Settle(); strings.Contains(e.Ghost(), "Name") {
			t.Errorf("after %q the ghost text is %q", key, e.Ghost())
		}
	}
}

func TestAModelsGhostTextIsCutBeforeAMemberThatIsNotThere(t *testing.T) {
	box := project(t, files{"main.go": vehicles})
	box.Model(harness.Knows("print(v.‸Model + v.Colour)"))
	e := open(t, box, config("main.go"))
	e.goTo("‸panic")
	e.Press("cc")
	e.Type("print(v.")
	e.WantGhost("Model + v.")
}

func TestAPromptHasTheDefinitionThatTheServerNames(t *testing.T) {
	box := project(t, files{
		".snekignore": "vault.py\n",
		"vault.py":    "class Vault:\n    def unlock(self, hidden_combination):\n        pass\n",
		"door.py":     "class Door:\n    def swing(self, door_angle):\n        pass\n",
		"far/gate.py": "class Gate:\n    def swing(self, gate_angle):\n        pass\n",
		"a.py":        "from far.gate import Gate\nfrom vault import Vault\n\nthing, safe = Gate(), Vault()\n",
	})
	model := box.Model(harness.Knows())
	e := open(t, box, config("a.py"))
	prompt := func(call string) string {
		e.Press("<Esc>Go")
		e.Type(call)
		e.Settle()
		e.Type("1")
		return model.Asked(call + "1").Prompt()
	}
	if got := prompt("thing.swing("); !strings.Contains(got, "gate_angle") || strings.Contains(got, "door_angle") {
		t.Errorf("the prompt is:\n%s", got)
	}
	if prompt("safe.unlock("); model.Saw("hidden_combination") {
		t.Error("an excluded file's definition was sent")
	}
}
