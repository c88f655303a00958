package gather

import (
	"context"
	"net/url"
	"path"
	"slices"
	"strings"

	"snek/server/internal/git"
	"snek/server/internal/predict"
	"snek/server/internal/prompt"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	fileHeading = "diff --git "
	// maxMessageBytes is how much of a commit message is used, and maxDiffBytes how much of a diff.
	maxMessageBytes = 64 << 10
	maxDiffBytes    = 2 << 20
)

// IsCommitMessage reports whether a file is one that git has the user edit for a commit.
func IsCommitMessage(file text.File) bool {
	return slices.Contains([]string{"COMMIT_EDITMSG", "MERGE_MSG", "SQUASH_MSG"}, path.Base(file.Path))
}

// MessageEnd returns where the diff of `git commit --verbose` begins in a commit
// message. No model may see past it: git puts excluded files there too.
func MessageEnd(doc text.Doc) int {
	head := doc.Slice(0, maxMessageBytes)
	if at := strings.Index("\n"+head, "\n"+fileHeading); at >= 0 {
		return at
	} else if len(head) < doc.Len() {
		return lineStart(head, len(head))
	}
	return len(head)
}

// staged gives a commit message the changes that it is about. They are read once, when it opens.
type staged struct{ *Workspace }

func (staged) Key(q *Query) any {
	if !IsCommitMessage(q.File) {
		return nil
	}
	return q.URI
}

func (s staged) Collect(ctx context.Context, q *Query) (items []Item) {
	uri, err := url.Parse(q.URI)
	if err != nil {
		return nil
	}
	diff, withheld, err := git.Staged(ctx, s.Root, path.Dir(uri.Path), s.Excludes)
	snippet := predict.Snippet{Path: "staged.diff", Language: "diff"}
	if err != nil {
		return []Item{{Snippet: snippet, Withheld: err.Error()}}
	}
	if diff = strings.ToValidUTF8(maskedHead(diff, maxDiffBytes), ""); diff != "" {
		// A long diff is clipped to twice the budget, so that it still does not fit and its Brief is sent instead.
		limit := prompt.Bytes(q.Tokens)
		snippet.Text = strings.Clone(clip(diff, 2*limit))
		items = append(items, Item{Snippet: snippet, Brief: strings.Clone(clip(signatures(diff), limit))})
	}
	for _, name := range withheld {
		items = append(items, Item{Snippet: predict.Snippet{Path: name}, Withheld: reasonExcluded})
	}
	return items
}

// signatures reduces a diff to its files, and the definitions that it adds, removes or changes inside.
func signatures(diff string) string {
	var out strings.Builder
	language := syntax.ByID("")
	var lastHunk string
	for line := range strings.Lines(diff) {
		switch {
		case strings.HasPrefix(line, fileHeading):
			language, lastHunk = syntax.ByPath(strings.TrimRight(line, "\"\n")), ""
			out.WriteString(line)
		case strings.HasPrefix(line, "new file"), strings.HasPrefix(line, "deleted file"):
			out.WriteString(line)
		case strings.HasPrefix(line, "@@"):
			if _, inside, found := strings.Cut(line, " @@ "); found && inside != lastHunk {
				out.WriteString("@@ " + inside)
				lastHunk = inside
			}
		case line[0] == '+', line[0] == '-':
			if name, _ := language.Defined(line[1:]); name != "" {
				out.WriteString(line)
			}
		}
	}
	return out.String()
}
