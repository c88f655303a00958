// Package jsonfile reads the JSON files that people edit, with comments and trailing commas,
// says where one is broken, and changes one without losing what it does not understand.
package jsonfile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"snek/server/internal/text"
)

// ErrEmpty means that a file holds nothing but white space and comments.
var ErrEmpty = errors.New("the file is empty")

// Read decodes the file at path, in any encoding that text.Decode reads, into
// v. Errors leave the path for the caller to name, and give lines and columns from 1.
func Read(path string, limit int, v any) error {
	source, err := ReadText(path, limit)
	if err != nil {
		return err
	}
	return Parse(source, v)
}

// ReadText returns the text of a regular file of at most limit bytes. A missing
// file gives an error that is fs.ErrNotExist.
func ReadText(path string, limit int) (string, error) {
	raw, err := readRegular(path, limit)
	if errors.Is(err, syscall.ENOTDIR) {
		return "", fs.ErrNotExist
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return "", pathErr.Err
	}
	if err != nil {
		return "", err
	}
	source, ok := text.Decode(raw)
	if !ok {
		return "", errors.New("not a text file")
	}
	return source, nil
}

func readRegular(path string, limit int) ([]byte, error) {
	// Without O_NONBLOCK, opening a FIFO waits for a writer.
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	if info, err := file.Stat(); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	raw, err := io.ReadAll(io.LimitReader(file, int64(limit)+1))
	if len(raw) > limit {
		return nil, fmt.Errorf("the file is over the limit of %d KiB", limit>>10)
	}
	return raw, err
}
