package main

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"text/tabwriter"

	"snek/server/e2e/sandbox"
)

// A row is one figure, perhaps with a baseline from the same run and a target.
type row struct {
	name, unit string
	value      float64

	baselineName string
	baseline     float64

	target string
	met    bool
}

func figure(name string, value float64, unit string) row {
	return row{name: name, value: value, unit: unit}
}

func (r row) beside(name string, baseline float64) row {
	r.baselineName, r.baseline = name, baseline
	return r
}

func (r row) atMost(limit float64) row {
	r.target, r.met = "<= "+quantity(limit, r.unit), r.value <= limit
	return r
}

// ratioAtMost bounds the figure by a multiple of its baseline.
func (r row) ratioAtMost(limit float64) row {
	r.target, r.met = fmt.Sprintf("<= %gx", limit), r.value/r.baseline <= limit
	return r
}

func quantity(value float64, unit string) string {
	if value == never {
		return "never"
	}
	return strings.TrimSpace(fmt.Sprintf("%g %s", math.Round(value*100)/100, unit))
}

func printMachine(rounds int) error {
	version, err := exec.Command(sandbox.Neovim(), "--version").Output()
	if err != nil {
		return fmt.Errorf("run Neovim: %w", err)
	}
	neovim, _, _ := strings.Cut(string(version), "\n")
	fmt.Printf("%s, %s/%s, %d cores, %d rounds\n", neovim, runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), rounds)
	return nil
}

func printRows(rows []row) {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "  measure\tsnek\tbaseline\tratio\ttarget\tresult")
	for _, r := range rows {
		baseline, ratio, target, result := "-", "-", "-", "-"
		if r.baselineName != "" {
			baseline = quantity(r.baseline, r.unit) + " " + r.baselineName
			ratio = fmt.Sprintf("%.2fx", r.value/r.baseline)
		}
		if r.target != "" {
			target, result = r.target, "MISSED"
		}
		if r.met {
			result = "met"
		}
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\t%s\t%s\n", r.name, quantity(r.value, r.unit), baseline, ratio, target, result)
	}
	table.Flush()
}

func printSummary(rows []row) {
	var met, targets int
	for _, r := range rows {
		if r.target != "" {
			targets++
		}
		if r.met {
			met++
		}
	}
	fmt.Printf("\n%d of %d targets met\n", met, targets)
}

// percentile takes the nearest rank. With no samples, the thing measured never happened.
func percentile(samples []float64, percent int) float64 {
	if len(samples) == 0 {
		return never
	}
	return slices.Sorted(slices.Values(samples))[(len(samples)*percent+99)/100-1]
}

func median(samples []float64) float64 {
	return percentile(samples, 50)
}

func mean(samples []float64) float64 {
	if len(samples) == 0 {
		return never
	}
	var sum float64
	for _, sample := range samples {
		sum += sample
	}
	return sum / float64(len(samples))
}
