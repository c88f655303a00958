package session

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/google/renameio/v2"

	"snek/server/internal/jsonfile"
)

const (
	lockPatience = 30 * time.Second
	lockRetry    = 5 * time.Millisecond
)

// locked runs change while no other writer does. The lock is on the folder itself, so
// there is no lock file to commit or to go stale. Readers need none.
func (f Folder) locked(ctx context.Context, change func() error) error {
	dir, err := f.resolve("")
	if err != nil {
		return fault("", err)
	}
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(dir, flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	switch _, err := lock.TryLockContext(ctx, lockRetry); {
	case errors.Is(err, fs.ErrNotExist):
		return errNoSession
	case errors.Is(err, context.DeadlineExceeded):
		return fault("", fmt.Errorf("another program has held its lock for %v", lockPatience))
	case err != nil:
		return err
	}
	return change()
}

// write replaces a file at one stroke. It keeps the permissions of a file that exists.
func (f Folder) write(name string, content []byte) error {
	if len(content) > maxFileBytes {
		return fault(name, fmt.Errorf("the file would be over the limit of %d KiB", maxFileBytes>>10))
	}
	actual, err := f.resolve(name)
	if err != nil {
		return fault(name, err)
	}
	dir, mode := filepath.Dir(actual), fs.FileMode(0o700)
	if f.Shared() {
		mode = 0o777
	}
	if err := os.MkdirAll(dir, mode); err != nil {
		return err
	}
	return renameio.WriteFile(actual, content, mode&0o666, renameio.WithTempDir(dir))
}

// A draft is a file that is being changed, with every member and comment that it had.
type draft struct {
	name, source string
	jsonfile.Object
}

// edit reads a file, which may be missing, into doc and a draft. It refuses one that a write would harm.
func (f Folder) edit(name string, doc document) (*draft, error) {
	source, err := f.read(name, doc)
	d := &draft{name: name, source: source}
	if err == nil {
		err = jsonfile.Parse(source, &d.Object)
	}
	if err != nil && !errors.Is(err, jsonfile.ErrEmpty) {
		return nil, fmt.Errorf("%w; nothing was changed", err)
	}
	d.Set("schema", schemaVersion)
	return d, nil
}

func (f Folder) save(d *draft) error {
	content, err := jsonfile.Update(d.source, d.Object)
	if err != nil {
		return err
	}
	return f.write(d.name, content)
}

// editList changes the list in one of a session's files. Each item keeps its unknown
// members. Doc holds the same items, decoded, by the time change is called.
func (f Folder) editList(id, name, key string, doc document, change func([]jsonfile.Object) ([]jsonfile.Object, error)) error {
	var old sessionDocument
	session, err := f.edit(sessionFile(id, sessionName), &old)
	if err != nil {
		return err
	}
	file, err := f.edit(sessionFile(id, name), doc)
	if err != nil {
		return err
	}
	var items []jsonfile.Object
	if err := file.Get(key, &items); err != nil {
		return fault(file.name, err)
	}
	if items, err = change(items); err != nil {
		return err
	}
	file.Set(key, append([]jsonfile.Object{}, items...))
	// The version comes last: whoever sees it rise also sees the change.
	if err := f.save(file); err != nil {
		return err
	}
	session.Set("version", old.Version+1)
	session.Set("updated_at", timestamp(time.Now()))
	return f.save(session)
}

// editActive runs change on the session in use, under the lock.
func (f Folder) editActive(ctx context.Context, change func(id string) error) error {
	return f.locked(ctx, func() error {
		id, err := f.presentID()
		if err != nil {
			return err
		}
		return change(id)
	})
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
