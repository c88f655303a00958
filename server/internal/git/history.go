package git

import (
	"context"
	"strconv"
	"strings"
)

// Commits returns up to count commits that lead to a revision and have one parent each, the oldest first.
func Commits(ctx context.Context, root, revision string, count int) ([]string, error) {
	out, err := execute(ctx, root, nil, nil, "rev-list", "--min-parents=1", "--max-parents=1", "--reverse",
		"--max-count="+strconv.Itoa(count), "--end-of-options", revision, "--")
	return strings.Fields(string(out)), err
}

// Modified returns the files under root that a commit changed in place, relative to root.
func Modified(ctx context.Context, root, commit string) ([]string, error) {
	out, err := Run(ctx, root, nil, "diff", "--relative", "--name-only", "--diff-filter=M", "-z", commit+"^", commit, "--")
	return records(out), err
}

// Content returns a file under root as it is stored at a revision.
func Content(ctx context.Context, root, revision, path string) ([]byte, error) {
	return execute(ctx, root, nil, nil, "cat-file", "blob", revision+":./"+path)
}
