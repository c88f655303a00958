// Package logfile opens logs that are private to the user and bounded in size.
package logfile

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"syscall"

	"gopkg.in/natefinch/lumberjack.v2"
)

const (
	maxMiB     = 2
	maxBackups = 2
)

// Open appends to the log at path, making it and its folder if need be. At
// 2 MiB the log is renamed with the time, and two such files are kept. The
// writer is safe for concurrent use.
func Open(path string) (io.WriteCloser, error) {
	if err := prepare(path); err != nil {
		return nil, fmt.Errorf("cannot open the log: %w", err)
	}
	return &lumberjack.Logger{Filename: path, MaxSize: maxMiB, MaxBackups: maxBackups}, nil
}

// prepare does what lumberjack would leave to the first write, where no one
// sees an error. Each later file copies this one's mode.
func prepare(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND|syscall.O_NOFOLLOW, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(file.Chmod(0o600), file.Close())
}
