package session

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"snek/server/endpoint"
)

// Trusted reports whether the user had trusted the workspace when the folder was opened.
func (f Folder) Trusted() bool { return f.trusted }

// trustFile exists while the workspace is trusted. It is the user's, where no repository can put it.
func (f Folder) trustFile() string {
	state := endpoint.StateDir()
	if state == "" {
		return ""
	}
	sum := sha256.Sum256([]byte(f.root))
	return filepath.Join(state, "trusted", hex.EncodeToString(sum[:]))
}

// Trust lets the workspace's .snek folder set endpoints, models and commands, raise budgets,
// lift exclusions and name outside files.
func (f Folder) Trust() error { return f.recordTrust(f.trustFile()) }

func (f Folder) recordTrust(file string) error {
	if !filepath.IsAbs(file) {
		return errors.New("there is no folder to record trust in: set XDG_STATE_HOME")
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return err
	}
	return os.WriteFile(file, []byte(f.root+"\n"), 0o600)
}

// Distrust undoes Trust.
func (f Folder) Distrust() error {
	if err := os.Remove(f.trustFile()); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

var errRaisedLimit = fmt.Errorf("limits.max_tokens above %d is ignored until you run `snek trust` in this workspace", DefaultMaxTokens)

// limitFile exists if the user, and not the repository, gave a session this limit.
func (f Folder) limitFile(id string, maxTokens int) string {
	return fmt.Sprintf("%s.%s.%d", f.trustFile(), id, maxTokens)
}

func (f Folder) allowMaxTokens(id string, maxTokens int) error {
	if maxTokens <= DefaultMaxTokens {
		return nil
	}
	return f.recordTrust(f.limitFile(id, maxTokens))
}

func (f Folder) allowsMaxTokens(id string, maxTokens int) bool {
	if f.trusted || maxTokens <= DefaultMaxTokens {
		return true
	}
	_, err := os.Stat(f.limitFile(id, maxTokens))
	return err == nil
}
