package fit

import "io"

// A Repository is a public project whose history is replayed, up to a revision.
type Repository struct {
	// Name is the project's owner and name on GitHub.
	Name, Revision string
	// Root is the absolute path of a clone.
	Root string
}

// A Run is what `make fit` gives each fitter.
type Run struct {
	// Tuning holds a project in each of Go, Python, Rust and TypeScript.
	Tuning []Repository
	// HeldOut is only for scoring. Nothing may be fitted to it.
	HeldOut Repository
	// Cache is a folder that lasts between runs, for recorded data.
	Cache string
	// Report takes the scores.
	Report io.Writer
}
