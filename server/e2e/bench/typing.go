package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/nvimui"
)

const (
	modelDelay = 100 * time.Millisecond
	// reading is how long the typist looks at a new suggestion.
	reading = 400 * time.Millisecond
	// cueLength covers `name =`, which the model must see before it answers.
	cueLength = nameLength + len(" =")
)

// A passage is two lines that only the model knows.
type passage struct{ line, next string }

// typingSamples are in milliseconds.
type typingSamples struct {
	// echo runs from a key to its letter on the screen.
	echo []float64
	// first runs from the cue's last key to the suggestion, less the model's delay.
	first []float64
	// blank is the time for which a key that follows the suggestion takes it off the screen.
	blank []float64
	// backspace runs from erasing a typo to the suggestion's return.
	backspace []float64
	// chain runs from Enter, after Tab, to the next line's suggestion.
	chain []float64
}

// atEachLength makes a section of a measurement that is taken in a short file and in a long one.
func atEachLength(measure func(l *lab, lines int) ([]row, error)) func(*lab) ([]row, error) {
	return func(l *lab) (rows []row, err error) {
		for _, lines := range []int{500, 100_000} {
			more, err := measure(l, lines)
			if err := errors.Join(err, l.close()); err != nil {
				return nil, err
			}
			rows = append(rows, more...)
		}
		return rows, nil
	}
}

// teachModel returns a passage for each round and one to warm up, and a mock that knows them.
func (l *lab) teachModel(writer author) ([]passage, *mockmodel.Server) {
	passages := make([]passage, 1+l.rounds)
	for i := range passages {
		passages[i] = passage{writer.statement(), writer.statement()}
	}
	return passages, mockmodel.Start(func(request mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Text: continuation(passages, request.BeforeCursor()), Delay: modelDelay}
	})
}

func measureTyping(l *lab, lines int) ([]row, error) {
	writer := newAuthor()
	passages, model := l.teachModel(writer)
	defer model.Close()
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	box.UseModel(model)
	if err := box.WriteFile("typing.py", writer.statements(lines, "\n")); err != nil {
		return nil, err
	}
	// Python's indent script takes tens of milliseconds on Enter, with or without a plugin.
	bare, snek, err := l.pair(box, "--cmd", "filetype indent off", fmt.Sprintf("+%d", lines/2), "typing.py")
	if err != nil {
		return nil, err
	}

	var without, with typingSamples
	var warmUpRequests int
	for round, p := range passages {
		// The editors take turns, so that both meet the same noise.
		without.typeName(bare, p)
		with.typeName(snek, p)
		with.follow(snek, p)
		time.Sleep(reading)
		if round == 0 {
			without, with, warmUpRequests = typingSamples{}, typingSamples{}, model.Counts().Requests
		}
	}
	requests := float64(model.Counts().Requests-warmUpRequests) / float64(l.rounds)

	const floor = "bare key"
	key, in := median(without.echo), fmt.Sprintf(", %d lines", lines)
	return []row{
		figure("first"+in, median(with.first), "ms").beside(floor, key).atMost(7),
		figure("blank"+in, mean(with.blank), "ms").atMost(0),
		figure("backspace"+in, median(with.backspace), "ms").beside(floor, key).atMost(5),
		figure("chain"+in, median(with.chain), "ms").beside(floor, key).atMost(6),
		echoRow("echo p95"+in, with.echo, without.echo),
		figure("requests a round"+in, requests, "").atMost(16),
	}, errors.Join(bare.err, snek.err)
}

func echoRow(name string, with, without []float64) row {
	return figure(name, percentile(with, 95), "ms").beside("bare", percentile(without, 95)).ratioAtMost(2)
}

// continuation finishes the line that is being typed, and gives the next once that is whole.
func continuation(passages []passage, before string) string {
	for _, p := range passages {
		start := strings.LastIndex(before, p.line[:cueLength])
		if start < 0 {
			continue
		}
		for _, text := range []string{p.line, p.line + "\n" + p.next} {
			if rest, ok := strings.CutPrefix(text, before[start:]); ok && rest != "" {
				return rest
			}
		}
	}
	return ""
}

// typeName opens a line and types the name that starts the passage.
func (s *typingSamples) typeName(t *typist, p passage) {
	t.press("<Esc>", keyGap)
	t.press("o", keyGap)
	for _, letter := range p.line[:nameLength] {
		s.echo = append(s.echo, t.echo(letter, keyGap))
	}
}

// follow finishes the cue, types through the suggestion, mends a typo, accepts and goes on.
func (s *typingSamples) follow(t *typist, p passage) {
	showsLine := func(f *nvimui.Frame) bool { return f.Line(f.CursorRow) == p.line }
	t.press(" ", keyGap)
	first := t.timed("=", keyGap, showsLine) - milliseconds(modelDelay)
	s.first = append(s.first, first)
	if first == never {
		return
	}
	time.Sleep(reading)
	for _, letter := range p.line[cueLength : cueLength+4] {
		sent := t.press(string(letter), keyGap)
		time.Sleep(keyGap)
		s.blank = append(s.blank, timeWithout(t.Frames(sent), p.line))
	}
	t.press("Z", keyGap)
	s.backspace = append(s.backspace, t.timed("<BS>", 2*keyGap, showsLine))
	t.press("<Tab>", reading)
	s.chain = append(s.chain, t.timed("<CR>", keyGap, func(f *nvimui.Frame) bool {
		return f.Line(f.CursorRow-1) == p.line && f.Line(f.CursorRow) == p.next
	}))
}

// timeWithout adds up the milliseconds for which the frames, until now, lack text.
func timeWithout(frames []*nvimui.Frame, text string) (total float64) {
	end := time.Now()
	for i := len(frames) - 1; i >= 0; i-- {
		if !frames[i].Contains(text) {
			total += milliseconds(end.Sub(frames[i].At))
		}
		end = frames[i].At
	}
	return total
}
