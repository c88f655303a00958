package main

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

// What a Tab did.
const (
	ghostAccepted = "ghost texts accepted"
	editAccepted  = "next edits accepted"
)

const (
	// snapshotMethod gives the daemon's copy of a document.
	snapshotMethod = "snek/document"
	// A buffer stays near usualLines, so that only a leak makes the daemon grow.
	usualLines  = 120
	longestLine = 160
)

// taken is the outcome of asking to accept. The zero value means that there was no suggestion.
type taken struct{ kind, text string }

// An editor does what a user asks, and keeps the page that its buffer must equal.
type editor interface {
	expected() *page
	insert(text string) error
	backspace() error
	deleteLine() error
	move(to int) error
	accept() (taken, error)
	daemonCopy() (string, error)
}

// A user makes random edits in one editor.
type user struct {
	author
	editor
	name    string
	project *project
	// unsaid is the rest of the line being typed.
	unsaid []rune
	counts map[string]int
}

// step makes one edit or accept.
func (u *user) step() error {
	p := u.expected()
	lineStart, lineEnd := p.lineStart(p.cursor), p.lineEnd(p.cursor)
	isLastLine := lineEnd == len(p.text)-1
	switch roll := u.IntN(100); {
	case !isLastLine && (lineEnd-lineStart > longestLine || roll < 10 && p.lines() > usualLines):
		return u.deleteLine()
	case roll < 10:
		return u.insert("\n")
	case roll < 18 && p.cursor > 0:
		return u.backspace()
	case roll < 26:
		to := p.boundary(u.IntN(len(p.text)))
		if u.IntN(3) > 0 {
			to = p.lineEnd(to)
		}
		if err := u.move(to); err != nil {
			return err
		}
	case roll < 50:
		return u.take()
	}
	if len(u.unsaid) == 0 {
		u.unsaid = []rune("\n    " + u.statement())
	}
	// Keys come singly, or in a burst as over a slow link.
	keys := min(pick(u.Rand, []int{1, 1, 1, 2, 6}), len(u.unsaid))
	text := string(u.unsaid[:keys])
	u.unsaid = u.unsaid[keys:]
	return u.insert(text)
}

func (u *user) take() error {
	took, err := u.accept()
	if err != nil || took.kind == "" {
		return err
	}
	u.counts[took.kind]++
	for _, marker := range debris {
		if strings.Contains(took.text, marker) {
			return fmt.Errorf("a suggestion holds %q: %q", marker, took.text)
		}
	}
	return u.project.mustOwn("a suggestion", took.text)
}

// agree checks that the daemon's copy of the buffer is exact.
func (u *user) agree() error {
	text, err := u.daemonCopy()
	if err != nil {
		return err
	}
	return u.expected().mustEqual("the daemon's copy", text)
}

// probe checks that the model's suggestions reach this editor again, with no help from the user.
func (u *user) probe() error {
	p := u.expected()
	if err := errors.Join(u.move(len(p.text)-1), u.insert(fmt.Sprintf("\nprobe%d%s", u.Uint32(), probeCue))); err != nil {
		return err
	}
	time.Sleep(300 * time.Millisecond)
	took, err := u.accept()
	if err == nil && !strings.HasPrefix(took.text, probeAnswer) {
		err = fmt.Errorf("the model's suggestions did not come back: got %+v", took)
	}
	return err
}
