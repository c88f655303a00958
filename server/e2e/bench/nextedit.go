package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"snek/server/internal/nvimui"
)

// uses is how often each function uses its parameter: three lines apart, so each use is a stage.
const uses = 6

// A rename is a function's parameter, the name that it gets, and the variable assigned at each use.
type rename struct {
	from, to string
	targets  [uses]string
}

func newRename(writer author) (r rename, function string) {
	r.from, r.to = writer.name(), writer.name()
	function = fmt.Sprintf("def %s(%s):\n", writer.name(), r.from)
	for i := range r.targets {
		r.targets[i] = writer.name()
		function += fmt.Sprintf("    %s\n    %s\n    %s = %s\n", writer.statement(), writer.statement(), r.targets[i], r.from)
	}
	return r, function
}

// previewed is true of a frame with the old name and then the new one at a use.
func (r rename) previewed(use int) func(*nvimui.Frame) bool {
	return func(f *nvimui.Frame) bool { return f.Contains(r.targets[use] + " = " + r.from + r.to) }
}

func measureNextEdit(l *lab, lines int) ([]row, error) {
	writer, renames := newAuthor(), make([]rename, 1+l.rounds)
	var functions strings.Builder
	for i := range renames {
		var function string
		renames[i], function = newRename(writer)
		functions.WriteString(function)
	}
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	half := max(lines-strings.Count(functions.String(), "\n"), 2) / 2
	if err := box.WriteFile("walk.py", writer.statements(half, "\n")+functions.String()+writer.statements(half, "\n")); err != nil {
		return nil, err
	}
	bare, snek, err := l.pair(box, fmt.Sprintf("+%d", half), "walk.py")
	if err != nil {
		return nil, err
	}

	var echo, first, next []float64
	for round, r := range renames {
		bare.press("<Esc>o", keyGap)
		snek.press("/^def <CR>zt0f(lcw"+r.to[:nameLength-1], keyGap)
		first = append(first, snek.timed(r.to[nameLength-1:]+"<Esc>", keyGap, r.previewed(0)))
		for use := 1; use < uses && first[len(first)-1] != never; use++ {
			// The editors take turns, so that both meet the same noise.
			time.Sleep(keyGap)
			echo = append(echo, bare.echo(rune(r.to[use]), keyGap))
			time.Sleep(keyGap)
			next = append(next, snek.timed("<Tab>", keyGap, r.previewed(use)))
		}
		snek.press("<Tab>", keyGap)
		if round == 0 {
			echo, first, next = nil, nil, nil
		}
	}
	in := fmt.Sprintf(", %d lines", lines)
	return []row{
		figure("rename to first stage"+in, median(first), "ms").beside("bare key", median(echo)),
		figure("accept to next stage"+in, median(next), "ms").beside("bare key", median(echo)).ratioAtMost(3),
	}, errors.Join(bare.err, snek.err)
}
