// Package privacy decides what may be collected and what may leave the machine.
// A Gate keeps whole files out, by their names and by ignore rules; masking
// hides key-like strings in the text that remains.
package privacy

import (
	"os"
	"strings"

	"snek/server/internal/ignore"
)

// The reasons in Verdict.Excluded.
const (
	reasonSecret     = "a secret file"
	reasonInternal   = "an internal file of snek or of version control"
	reasonExclude    = "matches privacy.exclude"
	reasonSnekignore = "matches .snekignore"
	reasonGit        = "ignored by git"
	reasonUnchecked  = "its ignore rules could not be checked"
	reasonTemporary  = "a temporary file in no project; privacy.allow can name it"
	reasonNoFile     = "its URL does not show which file it stands for"
)

// A Filter is one editor's immutable rules for file names, in any letter case.
// The zero Filter has the default rules.
type Filter struct{ exclude, allow patterns }

// NewFilter takes patterns in the syntax of .gitignore. Those in exclude add to
// the defaults: a negated one undoes only an earlier one of the list. Those in
// allow lift the defaults and git's ignore rules, and never undo exclude.
func NewFilter(exclude, allow []string) Filter {
	return Filter{exclude: parsePatterns(exclude), allow: parsePatterns(allow)}
}

// patterns match a path in lower case, as it is in a folder and as an absolute one.
type patterns struct{ relative, absolute ignore.List }

// parsePatterns also reads "~/a" and "/a/b" as absolute paths. "/a" is the workspace's own
// folder only, or "/tmp" and "/src" would exclude every workspace that lies under one of them.
func parsePatterns(lines []string) patterns {
	home, _ := os.UserHomeDir()
	var absolute []string
	for _, line := range lines {
		path := strings.TrimPrefix(line, "!")
		negation := line[:len(line)-len(path)]
		if rest, ok := strings.CutPrefix(path, "~/"); ok {
			path = home + "/" + rest
		}
		if strings.HasPrefix(path, "/") && strings.Contains(strings.Trim(path, "/"), "/") {
			absolute = append(absolute, negation+path, negation+Resolve(path))
		}
	}
	return patterns{relative: parseFolded(lines), absolute: parseFolded(absolute)}
}

func parseFolded(lines []string) ignore.List {
	folded := make([]string, len(lines))
	for i, line := range lines {
		folded[i] = strings.ToLower(line)
	}
	return ignore.Parse(folded)
}

func (p patterns) match(folder, rel string) bool {
	return p.relative.Matches(rel) || p.absolute.Matches(strings.TrimLeft(folder+"/"+rel, "/"))
}

// Excludes judges a slash-separated path relative to the workspace, from memory alone.
func (f Filter) Excludes(relPath string) bool { return f.reason("", strings.ToLower(relPath)) != "" }

// reason takes a path and the folder that it is relative to, both in lower
// case. The folder matters when it is itself a place for secrets, such as ~/.ssh.
func (f Filter) reason(folder, rel string) string {
	var reason string
	switch {
	case f.exclude.match(folder, rel):
		return reasonExclude
	case isInternal(rel):
		reason = reasonInternal
	case isSecret(folder, rel):
		reason = reasonSecret
	}
	if reason == "" || f.allow.match(folder, rel) {
		return ""
	}
	return reason
}
