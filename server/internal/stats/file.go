package stats

import (
	"context"
	"encoding/json"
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
	schema      = 1
	maxFileSize = 1 << 20
	// lockWait bounds the wait for another daemon's write, should that daemon be suspended.
	lockWait  = 2 * time.Second
	lockRetry = 5 * time.Millisecond
)

// Totals is the content of the file that all of a user's daemons add to.
type Totals struct {
	Schema int `json:"schema"`
	// Since is when counting began.
	Since time.Time `json:"since,omitzero"`
	Rows  []Row     `json:"rows"`
}

// Path returns the file's place in a state folder.
func Path(dir string) string { return filepath.Join(dir, "stats.json") }

// Read returns the saved totals. A missing or empty file has none.
func Read(dir string) (Totals, error) {
	var totals Totals
	switch err := jsonfile.Read(Path(dir), maxFileSize, &totals); {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, jsonfile.ErrEmpty):
		return Totals{Schema: schema}, nil
	case totals.Schema > schema:
		return Totals{}, fmt.Errorf("%s has schema %d, from a newer snek: upgrade, or move the file away", Path(dir), totals.Schema)
	case err != nil:
		return Totals{}, fmt.Errorf("%s: %w; mend the file or move it away", Path(dir), err)
	case totals.Schema != schema:
		return Totals{}, fmt.Errorf("%s lacks \"schema\": %d; mend the file or move it away", Path(dir), schema)
	}
	return totals, nil
}

// save adds rows to the file. One that Read refuses is left as it is.
func save(dir string, rows []Row) error {
	if dir == "" {
		return errors.New("no folder for state: set XDG_STATE_HOME")
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	lock := flock.New(Path(dir) + ".lock")
	if _, err := lock.TryLockContext(ctx, lockRetry); err != nil {
		return fmt.Errorf("cannot lock %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Unlock() }()

	totals, err := Read(dir)
	if err != nil {
		return err
	}
	if totals.Rows = add(totals.Rows, rows...); totals.Since.IsZero() {
		totals.Since = time.Now().Truncate(time.Second)
	}
	content, err := json.Marshal(totals)
	if err != nil {
		return err
	}
	return renameio.WriteFile(Path(dir), append(content, '\n'), 0o600, renameio.WithTempDir(dir))
}
