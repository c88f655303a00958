// Command bench measures snek in a real Neovim, beside a bare one in the same run, and prints each
// figure against its target. Run it through `make bench`.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
)

// A section is one group of measurements, in a file of its own.
type section struct {
	name, about string
	measure     func(*lab) ([]row, error)
}

var sections = []section{
	{"typing", "key to painted suggestion at 500 and 100,000 lines, with a mock model of 100 ms", atEachLength(measureTyping)},
	{"nextedit", "accept to the next stage painted, in a rename with no model, at 500 and 100,000 lines", atEachLength(measureNextEdit)},
	{"servers", "the typing figures with gopls attached, beside an editor in which snek does not use it", measureServers},
	{"model", "typing with a real model on llama-server, as ratios to that server's own speed; other plugins beside snek", measureModel},
	{"longline", "key echo on a 2 MB line", measureLongLine},
	{"startup", "what the plugin adds to Neovim's start", measureStartup},
	{"workspace", "memory and the built-in predictor, in a small project and in Go's standard library", measureWorkspace},
	{"rest", "what the daemon costs while nobody types, with 20,000 and 200,000 files", measureRest},
	{"terminal", "100 MB of output through snek term run, beside script", measureTerminal},
	{"sources", "the typing figures with every context source on and 200 pins, beside snek with none", atEachLength(measureSources)},
	{"syscalls", "the daemon's use of files during 1,000 model requests, under strace", measureSyscalls},
	{"stability", "how much of each prompt a server's cache has, while a recorded trace is typed", measureStability},
	{"definitions", "how often a function of another file is in the prompt once its name is typed", measureDefinitions},
}

func main() {
	only := flag.String("only", "", "comma-separated `sections` to run (default all)")
	rounds := flag.Int("rounds", 7, "how often each measurement is repeated")
	flag.Usage = usage
	flag.Parse()
	chosen, err := choose(*only)
	if *rounds < 1 || flag.NArg() > 0 {
		err = errors.New("give only flags, and at least one round")
	}
	if err == nil {
		err = run(chosen, *rounds)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func usage() {
	fmt.Fprintln(os.Stderr, `Usage: make bench ARGS="[-only SECTIONS] [-rounds N] [-trace FILE] [-corpus FOLDERS] [-gguf FILE]"`)
	flag.PrintDefaults()
	fmt.Fprintln(os.Stderr, "Sections:")
	for _, s := range sections {
		fmt.Fprintf(os.Stderr, "  %-12s %s\n", s.name, s.about)
	}
}

func choose(names string) ([]section, error) {
	if names == "" {
		return sections, nil
	}
	var chosen []section
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(sections, func(s section) bool { return s.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no section %q: see -help", name)
		}
		chosen = append(chosen, sections[i])
	}
	return chosen, nil
}

func run(chosen []section, rounds int) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := printMachine(rounds); err != nil {
		return err
	}
	var all []row
	for _, s := range chosen {
		fmt.Printf("\n%s: %s\n", s.name, s.about)
		l := &lab{ctx: ctx, rounds: rounds}
		rows, err := s.measure(l)
		if err := errors.Join(err, l.close()); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		printRows(rows)
		all = append(all, rows...)
	}
	printSummary(all)
	return nil
}
