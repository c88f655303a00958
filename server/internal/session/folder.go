package session

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/jsonfile"
	"snek/server/internal/privacy"
)

// defaultName is the name of a workspace's first session.
const defaultName = "default"

var (
	errLink           = errors.New("a symbolic link that leads elsewhere is not followed until you run `snek trust` in this workspace")
	errNoSession      = errors.New("this workspace has no session")
	errSessionMissing = errors.New("the file is missing: choose another session with `snek session use`, or make one with `snek session new`")
)

// A Folder is a workspace's .snek folder, which need not exist.
type Folder struct {
	root    string
	trusted bool
}

// Open returns the folder of the workspace at root, under the trust that it has now.
func Open(root string) Folder {
	if absolute, err := filepath.Abs(root); err == nil {
		root = absolute
	}
	f := Folder{root: privacy.Resolve(root)}
	_, err := os.Stat(f.trustFile())
	f.trusted = err == nil
	return f
}

// Root is the workspace's path, free of symbolic links.
func (f Folder) Root() string { return f.root }

func (f Folder) join(name string) string { return filepath.Join(f.root, folderName, name) }

// resolve returns where a name in the folder really is. Without trust, the folder
// must be in the workspace and its files must be in the folder.
func (f Folder) resolve(name string) (string, error) {
	dir, actual := privacy.Resolve(f.join("")), privacy.Resolve(f.join(name))
	if !f.trusted && (dir == f.root || !within(f.root, dir) || !within(dir, actual)) {
		return "", errLink
	}
	return actual, nil
}

func within(dir, file string) bool {
	rel, err := filepath.Rel(dir, file)
	return err == nil && filepath.IsLocal(rel)
}

func (f Folder) readText(name string) (string, error) {
	actual, err := f.resolve(name)
	if err != nil {
		return "", err
	}
	return jsonfile.ReadText(actual, maxFileBytes)
}

// watched returns the paths whose change may change a name in the folder.
func (f Folder) watched(name string) []string {
	if actual, err := f.resolve(name); err == nil {
		return []string{f.join(name), actual}
	}
	return nil
}

// fault names the file in an error about it.
func fault(name string, err error) error {
	return fmt.Errorf("%s: %w", path.Join(folderName, name), err)
}

// read decodes a file into doc and returns its text. A missing or empty file leaves doc alone.
func (f Folder) read(name string, doc document) (string, error) {
	source, err := f.readText(name)
	if err == nil {
		err = decode(source, doc)
	}
	switch {
	case err == nil, errors.Is(err, fs.ErrNotExist), errors.Is(err, jsonfile.ErrEmpty):
		return source, nil
	default:
		return "", fault(name, err)
	}
}

// ids lists the sessions: the folders that hold a session.json.
func (f Folder) ids() ([]string, error) {
	dir, err := f.resolve(sessionsDir)
	if err != nil {
		return nil, fault(sessionsDir, err)
	}
	entries, _ := os.ReadDir(dir) // A missing folder has none.
	var ids []string
	for _, e := range entries {
		if _, err := os.Lstat(filepath.Join(dir, e.Name(), sessionName)); err == nil && !strings.HasPrefix(e.Name(), ".") {
			ids = append(ids, e.Name())
		}
	}
	return ids, nil
}

// activeID returns the session in use, or errNoSession.
func (f Folder) activeID() (string, error) {
	var active activeDocument
	if _, err := f.read(activeName, &active); err != nil || active.ID != "" {
		return active.ID, err
	}
	return f.impliedID()
}

// presentID is activeID for a session that must exist.
func (f Folder) presentID() (string, error) {
	id, err := f.activeID()
	if err != nil {
		return "", err
	}
	name := sessionFile(id, sessionName)
	if _, err := f.readText(name); errors.Is(err, fs.ErrNotExist) {
		return "", fault(name, errSessionMissing)
	} else if err != nil {
		return "", fault(name, err)
	}
	return id, nil
}

// impliedID stands in for a missing active.json: the only session, or else the one named "default".
func (f Folder) impliedID() (string, error) {
	ids, err := f.ids()
	switch {
	case err != nil:
		return "", err
	case len(ids) == 0:
		return "", errNoSession
	case len(ids) > 1:
		ids = slices.DeleteFunc(ids, func(id string) bool { return f.describe(id).Name != defaultName })
	}
	if len(ids) != 1 {
		return "", fault(activeName, errors.New("the file is missing: choose a session with `snek session use`"))
	}
	return ids[0], nil
}
