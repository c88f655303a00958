package main

import (
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"snek/server/e2e/sandbox"
)

const manyPins = 200

//go:embed sources.lua
var withEverySource string

func measureSources(l *lab, lines int) ([]row, error) {
	writer := newAuthor()
	passages, model := l.teachModel(writer)
	defer model.Close()
	typed := writer.statements(lines, "\n")
	var boxes [2]*sandbox.Sandbox
	for i := range boxes {
		var err error
		if boxes[i], err = l.sandbox(); err != nil {
			return nil, err
		}
		boxes[i].UseModel(model)
		if err := boxes[i].WriteFile("typing.py", typed); err != nil {
			return nil, err
		}
	}
	args := []string{fmt.Sprintf("+%d", lines/2), "typing.py"}
	plain, plainErr := l.editor(boxes[0], withSnek, args...)
	loaded, loadedErr := loadedEditor(l, boxes[1], passages, args)
	if err := errors.Join(plainErr, loadedErr); err != nil {
		return nil, err
	}

	var without, with typingSamples
	for round, p := range passages {
		without.typeName(plain, p)
		without.follow(plain, p)
		time.Sleep(reading)
		with.typeName(loaded, p)
		with.follow(loaded, p)
		time.Sleep(reading)
		if round == 0 {
			without, with = typingSamples{}, typingSamples{}
		}
	}
	requests := model.Requests()
	if last := requests[len(requests)-1].Prompt(); !strings.Contains(last, "pinned.py") || !strings.Contains(last, "TERMINAL.md") {
		return nil, errors.New("the sources did not reach the prompt")
	}
	const none = "with none"
	in := fmt.Sprintf(", %d lines", lines)
	return []row{
		figure("first"+in, median(with.first), "ms").beside(none, median(without.first)).atMost(7),
		figure("blank"+in, mean(with.blank), "ms").atMost(0),
		figure("backspace"+in, median(with.backspace), "ms").beside(none, median(without.backspace)).atMost(5),
		figure("chain"+in, median(with.chain), "ms").beside(none, median(without.chain)).atMost(6),
		figure("echo p95"+in, percentile(with.echo, 95), "ms").beside(none, percentile(without.echo, 95)).ratioAtMost(2),
	}, errors.Join(plain.err, loaded.err)
}

// loadedEditor starts Neovim where each typed name has a definition, after an edit to another file and a failed command.
func loadedEditor(l *lab, box *sandbox.Sandbox, passages []passage, args []string) (*typist, error) {
	var library strings.Builder
	for _, p := range passages {
		fmt.Fprintf(&library, "def %s(first, second):\n    return first\n\n", p.line[:nameLength])
	}
	if err := errors.Join(box.WriteFile("library.py", library.String()), pinMany(box)); err != nil {
		return nil, err
	}
	editor, err := l.editor(box, withEverySource, args...)
	if err != nil {
		return nil, err
	}
	if err := sandbox.AwaitDaemon(editor.Editor); err != nil {
		return nil, err
	}
	for _, keys := range []string{":edit library.py<CR>", "O# edited<Esc>", "<C-^>"} {
		editor.press(keys, reading)
	}
	failCommand(box)
	return editor, editor.err
}

func pinMany(box *sandbox.Sandbox) error {
	// These names are not the typed file's, whose author starts afresh too.
	pinned := strings.ToUpper(newAuthor().statements(4*manyPins, "\n"))
	return errors.Join(box.WriteFile("pinned.py", pinned), furnish(box, "pinned.py", manyPins))
}

func failCommand(box *sandbox.Sandbox) {
	_ = box.Command(box.Program(sandbox.Snek), "term", "run", "--", "sh", "-c", "echo 2 tests failed; exit 1").Run() // It is meant to fail.
}
