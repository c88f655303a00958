package main

import (
	"errors"
	"time"

	"snek/server/e2e/sandbox"
)

// A size is how much a daemon has to deal with.
type size struct {
	// lines is the open file's length, and files the workspace's.
	lines, files int
	// edits is the history: changes made before the timed keys.
	edits int
}

var usual = size{lines: 1000, files: 200, edits: 300}

const timedKeys = 100

// runScale makes each of the three ten times its usual size.
func runScale(t *trial) error {
	usualMS, usualMiB, err := t.cost(usual)
	if err != nil {
		return err
	}
	for _, larger := range []struct {
		name string
		size
	}{
		{"file", size{10 * usual.lines, usual.files, usual.edits}},
		{"workspace", size{usual.lines, 10 * usual.files, usual.edits}},
		{"history", size{usual.lines, usual.files, 10 * usual.edits}},
	} {
		ms, mib, err := t.cost(larger.size)
		if err != nil {
			return err
		}
		t.compare("ten times the "+larger.name+": time", "ms", usualMS, ms, 10*usualMS, t.judgesTimes)
		t.compare("ten times the "+larger.name+": memory", "MiB", usualMiB, mib, 10*usualMiB, true)
	}
	return nil
}

// cost returns the medians of several sessions.
func (t *trial) cost(s size) (ms, mib float64, err error) {
	var times, memories []float64
	for range t.turns {
		ms, mib, err := t.session(s)
		if err = errors.Join(err, t.close()); err != nil {
			return 0, 0, err
		}
		times, memories = append(times, ms), append(memories, mib)
	}
	return percentile(times, 50), percentile(memories, 50), nil
}

// session times a daemon from its start, through indexing and the history, to the last key's suggestion.
func (t *trial) session(s size) (ms, mib float64, err error) {
	box, err := t.sandbox()
	if err != nil {
		return 0, 0, err
	}
	a := newAuthor(t.seed, 0, "shared")
	text := a.file(s.lines)
	if err := a.fill(box, s.files); err != nil {
		return 0, 0, err
	}
	began := time.Now()
	client, err := t.connect(box)
	if err != nil {
		return 0, 0, err
	}
	document, err := openPlain(client, box.Path("draft.py"), text)
	if err != nil {
		return 0, 0, err
	}
	status, err := t.awaitIndex(client)
	for i := 0; i < s.edits && err == nil; i++ {
		document.cursor = document.lineEnd(a.IntN(len(document.text)))
		err = document.insert(pick(a.Rand, []string{", ", " + "}) + a.name())
	}
	typist := &typist{author: a, plainEditor: document}
	for i := 0; i < timedKeys && err == nil; i++ {
		err = typist.typeKey()
	}
	if err != nil {
		return 0, 0, err
	}
	ms = millisecondsSince(began)
	mib, err = sandbox.ResidentMiB(status.PID)
	return ms, mib, err
}
