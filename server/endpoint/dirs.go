package endpoint

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
)

// maxSocketPath is the limit on macOS; Linux allows 107 bytes.
const maxSocketPath = 103

// StateDir returns the folder for what outlives a daemon: $XDG_STATE_HOME/snek,
// by default ~/.local/state/snek. It may not exist yet. A user with no home gets
// the sockets' folder, and "" when there is not even that.
func StateDir() string {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "snek")
	}
	if home := os.Getenv("HOME"); filepath.IsAbs(home) {
		return filepath.Join(home, ".local", "state", "snek")
	}
	dir, _ := socketDir()
	return dir
}

// socketDirs lists the folders with paths short enough for a socket, the best first.
func socketDirs() []string {
	perUser := "snek-" + strconv.Itoa(os.Geteuid())
	dirs := slices.Compact([]string{
		filepath.Join(os.Getenv("XDG_RUNTIME_DIR"), "snek"),
		filepath.Join(os.TempDir(), perUser),
		filepath.Join("/tmp", perUser),
	})
	return slices.DeleteFunc(dirs, func(dir string) bool {
		return !filepath.IsAbs(dir) || len(dir)+len("/")+socketNameLen > maxSocketPath
	})
}

func socketDir() (dir string, err error) {
	for _, dir = range socketDirs() {
		if err = makePrivate(dir); err == nil {
			return dir, nil
		}
	}
	return "", fmt.Errorf("no private folder for the socket (%w): set XDG_RUNTIME_DIR to a folder of your own", err)
}

func makePrivate(dir string) error {
	if err := os.Mkdir(dir, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return checkPrivate(dir)
}

// checkPrivate refuses a folder that is open to others instead of mending it,
// since they may have left files in it.
func checkPrivate(dir string) error {
	info, err := os.Lstat(dir)
	if err != nil {
		return err
	}
	switch stat, ok := info.Sys().(*syscall.Stat_t); {
	case !info.IsDir():
		return fmt.Errorf("%s is not a real folder", dir)
	case !ok || int(stat.Uid) != os.Geteuid():
		return fmt.Errorf("%s belongs to another user", dir)
	case info.Mode().Perm() != 0o700:
		return fmt.Errorf("%s has mode %#o, not 0700", dir, info.Mode().Perm())
	}
	return nil
}
