// Command soak gives snek a day of hard use in minutes: many editors, random edits and every kind
// of fault. It fails if text is harmed or leaks, an editor hangs, or a bound is passed. Run it
// through `make soak`.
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
	"time"
)

// A plan says how much to do.
type plan struct {
	// steps is the number of random edits and accepts, over all editors.
	steps int
	// turns is how often each timing is taken, and turn how long editors type in one.
	turns int
	turn  time.Duration
	// judgesTimes is off where there are too few samples to fail a run by.
	judgesTimes bool
	// limit bounds the whole run.
	limit time.Duration
	seed  uint64
}

var (
	fullPlan  = plan{steps: 100_000, turns: 5, turn: 12 * time.Second, judgesTimes: true, limit: 45 * time.Minute}
	shortPlan = plan{steps: 4000, turns: 1, turn: 2 * time.Second, limit: 10 * time.Minute}
)

type part struct {
	name string
	run  func(*trial) error
}

var parts = []part{{"endurance", runEndurance}, {"crowd", runCrowd}, {"scale", runScale}, {"limits", runLimits}}

func main() {
	short := flag.Bool("short", false, "take under a minute, and report timings without judging them")
	only := flag.String("only", "", "run one `part`: endurance, crowd, scale or limits")
	seed := flag.Uint64("seed", 1, "chooses the edits and the faults")
	flag.Parse()
	chosen := fullPlan
	if *short {
		chosen = shortPlan
	}
	chosen.seed = *seed
	wanted := slices.DeleteFunc(parts, func(p part) bool { return *only != "" && p.name != *only })
	if len(wanted) == 0 || flag.NArg() > 0 {
		flag.Usage()
		os.Exit(2)
	}
	if err := run(chosen, wanted); err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		os.Exit(1)
	}
	fmt.Println("soak: passed")
}

func run(chosen plan, wanted []part) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	ctx, cancel := context.WithTimeoutCause(ctx, chosen.limit, fmt.Errorf("the run passed its limit of %s", chosen.limit))
	defer cancel()
	var failures []error
	for _, p := range wanted {
		fmt.Println(p.name)
		t, began := &trial{ctx: ctx, plan: chosen}, time.Now()
		err := p.run(t)
		if len(t.missed) > 0 {
			err = errors.Join(err, fmt.Errorf("over the bound: %s", strings.Join(t.missed, "; ")))
		}
		if err = errors.Join(err, t.close()); err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", p.name, err))
		}
		fmt.Printf("  took %s\n", time.Since(began).Round(time.Second))
		if ctx.Err() != nil {
			return errors.Join(append(failures, context.Cause(ctx))...)
		}
	}
	return errors.Join(failures...)
}
