// Package jsonfile reads the JSON files that people edit, says where one is broken,
// and changes one without losing what it does not understand.
package jsonfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"syscall"
	"unicode/utf8"

	"snek/server/internal/text"
)

// ErrEmpty means that a file holds nothing but white space.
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

// Parse is Read for text that ReadText has returned.
func Parse(source string, v any) error {
	if strings.TrimSpace(source) == "" {
		return ErrEmpty
	}
	if at := strings.Index(source, text.Opaque); at >= 0 {
		return errorAt(source, at, "not valid UTF-8: save the file as UTF-8")
	}
	err := json.Unmarshal([]byte(source), v)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return explain(source, syntax)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		kind, _, _ := strings.Cut(mismatch.Value, " ")
		if mismatch.Field == "" {
			return errorAt(source, int(mismatch.Offset)-1, "a JSON "+kind+" does not belong here")
		}
		return errorAt(source, int(mismatch.Offset)-1, fmt.Sprintf("%s cannot be this %s", mismatch.Field, kind))
	}
	return err
}

// explain names the slips that people make most, and otherwise keeps the parser's words.
func explain(source string, err *json.SyntaxError) error {
	if strings.HasPrefix(err.Error(), "unexpected end") {
		return errorAt(source, len(strings.TrimRight(source, " \t\n")), "the JSON ends too early")
	}
	at := min(max(int(err.Offset)-1, 0), len(source)-1)
	before := strings.TrimRight(source[:at], " \t\n")
	switch r, _ := utf8.DecodeRuneInString(source[at:]); {
	case strings.HasPrefix(source[at:], "<<<<<<<"):
		return errorAt(source, at, "a merge conflict is not resolved")
	case strings.HasPrefix(source[at:], "```"):
		return errorAt(source, at, "a Markdown code fence is not part of JSON")
	case r == '/' || r == '#':
		return errorAt(source, at, "JSON allows no comments")
	case (r == '}' || r == ']') && strings.HasSuffix(before, ","):
		return errorAt(source, len(before)-1, "JSON allows no comma after the last item")
	case strings.ContainsRune("'‘’“”", r):
		return errorAt(source, at, `JSON needs straight double quotes (")`)
	case r >= utf8.RuneSelf:
		return errorAt(source, at, fmt.Sprintf("invalid character %U", r))
	}
	return errorAt(source, at, err.Error())
}

func errorAt(source string, offset int, message string) error {
	before := source[:min(max(offset, 0), len(source))]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	return fmt.Errorf("line %d, column %d: %s", strings.Count(before, "\n")+1, column, message)
}
