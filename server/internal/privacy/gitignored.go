package privacy

import (
	"context"
	"maps"
	"path"
	"time"

	"snek/server/internal/git"
)

const (
	maxRemembered = 10_000
	gitTimeout    = 10 * time.Second
)

// askGit says which names git ignores. A name that git did not judge in time is missing from the answer.
func (r *reading) askGit(ctx context.Context, names []location) map[location]bool {
	answers, unknown := map[location]bool{}, map[string][]location{}
	r.mu.Lock()
	for _, name := range names {
		if ignored, known := r.gitIgnored[name]; known {
			answers[name] = ignored
		} else {
			dir, _ := r.gitQuestion(name)
			unknown[dir] = append(unknown[dir], name)
		}
	}
	r.mu.Unlock()

	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	for dir, asked := range unknown {
		rels := make([]string, len(asked))
		for i, name := range asked {
			_, rels[i] = r.gitQuestion(name)
		}
		if ignored, err := git.Ignored(ctx, dir, rels); err == nil {
			for i, name := range asked {
				answers[name] = ignored[rels[i]]
			}
		}
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.gitIgnored) >= maxRemembered {
		clear(r.gitIgnored)
	}
	maps.Copy(r.gitIgnored, answers)
	return answers
}

// gitQuestion puts a file outside the workspace to its own repository.
func (r *reading) gitQuestion(name location) (dir, rel string) {
	if name.outside {
		return path.Dir("/" + name.path), path.Base(name.path)
	}
	return r.root, name.path
}
