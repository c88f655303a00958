// Package privacy decides what may be collected and what may leave the machine.
// A Gate keeps whole files out, by their names and by ignore rules; masking
// hides key-like strings in the text that remains.
package privacy

import (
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
)

// A Filter is one editor's immutable rules for file names, in any letter case.
// The zero Filter has the default rules.
type Filter struct{ exclude, allow ignore.List }

// NewFilter takes patterns in the syntax of .gitignore. Those in exclude add to
// the defaults: a negated one undoes only an earlier one of the list. Those in
// allow lift the defaults and git's ignore rules, and never undo exclude.
func NewFilter(exclude, allow []string) Filter {
	return Filter{exclude: parseFolded(exclude), allow: parseFolded(allow)}
}

func parseFolded(patterns []string) ignore.List {
	folded := make([]string, len(patterns))
	for i, pattern := range patterns {
		folded[i] = strings.ToLower(pattern)
	}
	return ignore.Parse(folded)
}

// Excludes judges a slash-separated path relative to the workspace, from memory alone.
func (f Filter) Excludes(relPath string) bool { return f.reason("", strings.ToLower(relPath)) != "" }

// reason takes a path and the folder that it is relative to, both in lower
// case. The folder matters when it is itself a place for secrets, such as ~/.ssh.
func (f Filter) reason(folder, rel string) string {
	var reason string
	switch {
	case f.exclude.Matches(rel):
		return reasonExclude
	case isInternal(rel):
		reason = reasonInternal
	case isSecret(folder, rel):
		reason = reasonSecret
	}
	if reason == "" || f.allow.Matches(rel) {
		return ""
	}
	return reason
}
