package cli

import (
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// A progressBar redraws one line on a terminal. Elsewhere it writes a line for each quarter.
type progressBar struct {
	out      io.Writer
	unit     string
	terminal bool
	// label and step are those last shown.
	label string
	step  int
}

func newProgressBar(out io.Writer, unit string) *progressBar {
	file, ok := out.(*os.File)
	return &progressBar{out: out, unit: unit, terminal: ok && term.IsTerminal(int(file.Fd()))}
}

func (b *progressBar) show(label string, done, total int) {
	const cells = 20
	permille := 1000 * min(done, total) / max(total, 1)
	step := permille
	if !b.terminal {
		step /= 250
	}
	if label == b.label && step == b.step {
		return
	}
	b.label, b.step = label, step
	if !b.terminal {
		fmt.Fprintf(b.out, "%s: %d of %d %s\n", label, done, total, b.unit)
		return
	}
	filled := cells * permille / 1000
	fmt.Fprintf(b.out, "\r%.28s [%s%s] %d of %d %s\x1b[K", label, strings.Repeat("=", filled), strings.Repeat(" ", cells-filled), done, total, b.unit)
}

func (b *progressBar) finish() {
	if b.terminal && b.label != "" {
		fmt.Fprint(b.out, "\r\x1b[K")
	}
}
