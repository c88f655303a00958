package privacy

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	temporaryNames = setOf("tmp temp .tmp shm")
	// memoryFolders hold nothing that outlasts a restart, which is why password managers decrypt into them.
	memoryFolders = []string{"/dev/shm", "/run/shm", "/run/user"}
	// temporaryMessage matches the commit messages that Mercurial, Jujutsu and Subversion keep in a temporary folder.
	temporaryMessage = regexp.MustCompile(`^(hg-editor-.*\.txt|.*\.jjdescription|svn-commit(\.\d+)?\.tmp)$`)
)

// isTemporary reports whether a resolved path is under a temporary or shared-memory folder
// and in no project, as is the decrypted file of `pass edit`, `sudoedit` or `ansible-vault`.
func isTemporary(root, absPath string) bool {
	if name := strings.ToLower(filepath.Base(absPath)); commitMessages[name] || temporaryMessage.MatchString(name) {
		return false
	}
	home, _ := os.UserHomeDir()
	temporary, inMemory := false, false
	for dir := range foldersOf(absPath) {
		inMemory = inMemory || slices.Contains(memoryFolders, dir)
		switch {
		case isTemporaryFolder(dir):
			temporary = true
		case dir == Resolve(home):
			temporary = false // The home folder is no project, even when it is kept in git.
		case isRepository(dir), dir == root && !inMemory && !isWithin(root, Resolve(home)):
			return false
		}
	}
	return temporary
}

func isTemporaryFolder(dir string) bool {
	return slices.Contains(memoryFolders, dir) || dir == "/private/var/folders" || dir == Resolve(os.TempDir()) ||
		temporaryNames[strings.ToLower(filepath.Base(dir))]
}
