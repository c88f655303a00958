package git

import (
	"context"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/ignore"
)

// Ignored returns the set of those slash-separated paths under root that git
// ignores. They need not exist. A path in a nested repository answers to that
// repository, unless the whole of it is ignored. Where git cannot answer, the
// ignore files alone decide, so a tracked file that matches counts as ignored.
func Ignored(ctx context.Context, root string, relPaths []string) (map[string]bool, error) {
	routes := make(map[string][]question, len(relPaths))
	asked := map[string][]string{}
	for _, rel := range relPaths {
		routes[rel] = route(root, rel)
		for _, q := range routes[rel] {
			asked[q.repository] = append(asked[q.repository], q.name)
		}
	}
	answers := make(map[string]map[string]bool, len(asked))
	for repository, names := range asked {
		slices.Sort(names)
		answers[repository] = ignoredIn(ctx, filepath.Join(root, repository), slices.Compact(names))
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	ignored := map[string]bool{}
	for rel, questions := range routes {
		if slices.ContainsFunc(questions, func(q question) bool { return answers[q.repository][q.name] }) {
			ignored[rel] = true
		}
	}
	return ignored, nil
}

// A question is a name to look up in the repository that owns it.
type question struct{ repository, name string }

// route cuts a path at each nested repository, and ends it at a symbolic link,
// past which git refuses to look.
func route(root, rel string) []question {
	if rel = path.Clean(rel); rel == "." || !filepath.IsLocal(rel) {
		return nil
	}
	var questions []question
	owner := ""
	for step, isDir := range ignore.Steps(rel) {
		here := question{repository: owner, name: step[len(owner):]}
		if !isDir {
			return append(questions, here)
		}
		dir := filepath.Join(root, step)
		if info, err := os.Lstat(dir); err == nil && info.Mode()&fs.ModeSymlink != 0 {
			return append(questions, here)
		}
		if isRepository(dir) {
			questions, owner = append(questions, here), step+"/"
		}
	}
	return questions
}

func ignoredIn(ctx context.Context, dir string, names []string) map[string]bool {
	if _, inside := repositoryTop(dir); inside {
		if ignored, err := askGit(ctx, dir, names); err == nil {
			return ignored
		}
	}
	rules, ignored := readRules(ctx, dir), map[string]bool{}
	for _, name := range names {
		info, err := os.Lstat(filepath.Join(dir, name))
		if err == nil && info.IsDir() {
			ignored[name] = rules.covers(name + "/")
		} else {
			ignored[name] = rules.covers(name)
		}
	}
	return ignored
}

// askGit consults the index in a step of its own, because check-ignore would
// match names against it as globs, and fail on one inside a submodule.
func askGit(ctx context.Context, dir string, names []string) (map[string]bool, error) {
	ignored, err := matchIgnoreRules(ctx, dir, names)
	if err != nil {
		return nil, err
	}
	matched := slices.Sorted(maps.Keys(ignored))
	const namesPerCommand = 500
	for chunk := range slices.Chunk(matched, namesPerCommand) {
		out, err := execute(ctx, dir, nil, []string{"--literal-pathspecs"}, append([]string{"ls-files", "-z", "--cached", "--"}, chunk...)...)
		if err != nil {
			return nil, err
		}
		for _, tracked := range records(out) {
			delete(ignored, tracked)
		}
	}
	return ignored, nil
}

// matchIgnoreRules returns the names that an ignore rule matches, tracked or not.
func matchIgnoreRules(ctx context.Context, dir string, names []string) (map[string]bool, error) {
	var input strings.Builder
	for _, name := range names {
		// The dot keeps a leading colon from being read as pathspec magic.
		input.WriteString("./" + name + "\x00")
	}
	out, err := execute(ctx, dir, strings.NewReader(input.String()), nil, "check-ignore", "--no-index", "--stdin", "-z")
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	matched := map[string]bool{}
	for _, name := range records(out) {
		matched[strings.TrimPrefix(name, "./")] = true
	}
	return matched, nil
}
