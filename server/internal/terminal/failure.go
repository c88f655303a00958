package terminal

// A Failure is the workspace's latest failed command. It is immutable.
type Failure struct {
	// ID rises with each failure, from 1.
	ID       int
	Command  string
	ExitCode int
	// Output is bounded. It and Command are masked, and hold nothing that is known to come from an excluded file.
	Output string
	// Targets are the places that the output names, the likeliest cause first.
	Targets []Target
}

// A Target is a place in a file of the workspace that is not excluded.
type Target struct {
	// Path is absolute and free of links.
	Path string
	// Line and Column count from 1, as tools print them. Column is 0 when none was given.
	Line, Column int
}
