package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func wantStaged(t *testing.T, root, gitDir, want string, wantWithheld ...string) {
	t.Helper()
	diff, withheld, err := Staged(t.Context(), root, gitDir, func(path string) bool { return strings.HasSuffix(path, "private") })
	must(t, err)
	var added string
	for line := range strings.Lines(diff) {
		if strings.HasPrefix(line, "+") && !strings.HasPrefix(line, "+++") {
			added += line
		}
	}
	if added != want || !slices.Equal(withheld, wantWithheld) {
		t.Errorf("withheld %q, and got:\n%s", withheld, diff)
	}
}

func TestStagedNamesAreNotPatternsOrFolders(t *testing.T) {
	dir := repository(t, map[string]string{"was": "a file\n"})
	commitAll(t, dir)
	must(t, os.Remove(filepath.Join(dir, "was")))
	write(t, dir, map[string]string{"*": "star\n", "private": "hidden\n", "was/private": "hidden too\n", "was/public": "shown\n"})
	plainGit(t, dir, "add", ".")
	wantStaged(t, dir, filepath.Join(dir, ".git"), "+star\n+shown\n", "private", "was/private")
}

func TestStagedFollowsTheMessagesRepository(t *testing.T) {
	dir := repository(t, map[string]string{"a": "0\n"})
	commitAll(t, dir)
	linked := filepath.Join(t.TempDir(), "linked")
	plainGit(t, dir, "worktree", "add", linked)
	write(t, dir, map[string]string{"a": "main\n", "sub/b": "below\n"})
	write(t, linked, map[string]string{"a": "linked\n"})
	plainGit(t, dir, "add", ".")
	plainGit(t, linked, "add", ".")

	gitDir := filepath.Join(dir, ".git")
	wantStaged(t, filepath.Join(dir, "sub"), gitDir, "+below\n")
	wantStaged(t, dir, filepath.Join(gitDir, "worktrees/linked"), "+linked\n")
	wantStaged(t, linked, filepath.Join(gitDir, "worktrees/linked"), "+linked\n")
	wantStaged(t, linked, gitDir, "")
}
