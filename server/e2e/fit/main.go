// Command fit makes the predictors' weights files from the history of public repositories, and
// reports scores on one that it does not fit to. Run it from the repository's root, with `make fit`.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/predict/fit"
)

// A fitter makes one weights file. Each is in a file of its own, and adds itself to fitters.
type fitter struct {
	name string
	// path is the weights file's, from the repository's root.
	path string
	fit  func(context.Context, fit.Run) (fit.Weights, error)
}

var fitters []fitter

var (
	tuning = []fit.Repository{
		{Name: "junegunn/fzf", Revision: "956562daaa82"},
		{Name: "pallets/click", Revision: "2c8cd3ac958a"},
		{Name: "BurntSushi/ripgrep", Revision: "3fce3b5bb023"},
		{Name: "sindresorhus/ky", Revision: "3419113b48e0"},
	}
	heldOut = fit.Repository{Name: "spf13/cobra", Revision: "adbc8813901b"}
)

func main() {
	var names []string
	for _, f := range fitters {
		names = append(names, f.name)
	}
	only := flag.String("only", strings.Join(names, ","), "the weights to fit, separated by commas")
	clones := flag.String("repos", ".tools/fit/repos", "the folder of the repositories' clones; missing ones are cloned from GitHub")
	cache := flag.String("cache", ".tools/fit/cache", "the folder for recorded data")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := fitAll(ctx, strings.Split(*only, ","), *clones, *cache)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "fit:", err)
		os.Exit(1)
	}
}

func fitAll(ctx context.Context, names []string, clones, cache string) error {
	var chosen []fitter
	for _, name := range names {
		at := slices.IndexFunc(fitters, func(f fitter) bool { return f.name == name })
		if at < 0 {
			return fmt.Errorf("no weights are named %q; -help lists them", name)
		}
		chosen = append(chosen, fitters[at])
	}
	repositories := append(slices.Clone(tuning), heldOut)
	for i := range repositories {
		if err := clone(ctx, &repositories[i], clones); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(cache, 0o755); err != nil {
		return err
	}
	run := fit.Run{Tuning: repositories[:len(tuning)], HeldOut: repositories[len(tuning)], Cache: cache, Report: os.Stdout}
	for _, f := range chosen {
		fmt.Printf("== %s\n", f.name)
		weights, err := f.fit(ctx, run)
		if err == nil {
			err = weights.Write(f.path)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", f.name, err)
		}
		fmt.Println("wrote", f.path)
	}
	return nil
}

// clone sets a repository's Root, and clones it there unless that is done.
func clone(ctx context.Context, r *fit.Repository, clones string) (err error) {
	if r.Root, err = filepath.Abs(filepath.Join(clones, path.Base(r.Name))); err != nil {
		return err
	}
	if _, err := os.Stat(r.Root); err == nil {
		return nil
	}
	if out, err := exec.CommandContext(ctx, "git", "clone", "--quiet", "https://github.com/"+r.Name, r.Root).CombinedOutput(); err != nil {
		return fmt.Errorf("cannot clone %s into %s: %w: %s", r.Name, r.Root, err, out)
	}
	return nil
}
