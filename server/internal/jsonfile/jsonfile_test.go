package jsonfile

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

type sample struct {
	Name string `json:"name"`
}

func read(t *testing.T, content string) (got sample, err error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.json")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	err = Read(path, 1<<10, &got)
	return got, err
}

func TestReadTakesFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\r\n\"name\": \"x\"}\r\n"
	for _, content := range []string{clean, "// a\n{/* b */ \"name\": \"x\", \"c\": [\"//\",],} // d", "\ufeff" + clean, "\xff\xfe" + strings.Join(strings.Split(clean, ""), "\x00") + "\x00"} {
		if got, err := read(t, content); err != nil || got.Name != "x" {
			t.Errorf("%q gave %v, %v", content, got, err)
		}
	}
}

func TestReadSaysWhereAndWhy(t *testing.T) {
	for content, want := range map[string]string{
		"{\r\n \"ж\" 1}":             "line 2, column 6: invalid character '1'",
		"{\"a\":\n":                  "line 1, column 6: the JSON ends too early",
		"/* ж */ {\"a\": 1,,\n}":     "line 1, column 17: invalid character ','",
		"{\n# note\n}":               "line 2, column 1: a comment starts with //",
		"{\"a\": secret}":            "line 1, column 7: not a JSON value",
		"{} /* open":                 "the JSON ends too early",
		"// only a note":             "empty",
		"/* ж */ {\"name\": 7}":      "line 1, column 18: name cannot be this number",
		"{“a”: 1}":                   "line 1, column 2: JSON needs straight",
		"{\u00a0}":                   "line 1, column 2: invalid character U+00A0",
		"{\"name\": \"caf\xe9\"}":    "line 1, column 14: not valid UTF-8",
		"{\n\"name\": 7}":            "line 2, column 9: name cannot be this number",
		"[]":                         "line 1, column 1: a JSON array does not belong",
		" \n":                        "empty",
		"\x00\x00\x01":               "not a text file",
		strings.Repeat(" ", 1<<10+1): "limit of 1 KiB",
	} {
		if _, err := read(t, content); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q gave %v, want %s", content, err, want)
		}
	}
}

func TestReadRefusesWhatIsNotAFile(t *testing.T) {
	dir := t.TempDir()
	fifo := filepath.Join(dir, "fifo")
	if err := syscall.Mkfifo(fifo, 0o600); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir, fifo} {
		if err := Read(path, 1<<10, new(sample)); err == nil || err.Error() != "not a regular file" {
			t.Errorf("%s: %v", path, err)
		}
	}
	for _, path := range []string{dir + "/missing", fifo + "/below"} {
		if err := Read(path, 1<<10, new(sample)); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("{\"name\": \"ж\",\n}")
	f.Fuzz(func(t *testing.T, source string) {
		switch err := Parse(source, new(sample)); {
		case err == nil && !json.Valid([]byte(source)) && !strings.ContainsAny(source, "/,"):
			t.Error("broken JSON was accepted")
		case err != nil && !errors.Is(err, ErrEmpty) && !strings.HasPrefix(err.Error(), "line "):
			t.Errorf("no position in %v", err)
		}
	})
}
