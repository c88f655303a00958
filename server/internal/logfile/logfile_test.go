package logfile

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestLogsStayPrivateAndBounded(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "logs")
	log, err := Open(filepath.Join(dir, "a.log"))
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	for range maxMiB * (maxBackups + 3) {
		if _, err := log.Write(bytes.Repeat([]byte("x"), 1<<20-1)); err != nil {
			t.Fatal(err)
		}
		// Old logs are named by the millisecond.
		time.Sleep(2 * time.Millisecond)
	}
	var files []string
	for deadline := time.Now().Add(30 * time.Second); len(files) != maxBackups+1; time.Sleep(5 * time.Millisecond) {
		if files, _ = filepath.Glob(dir + "/*"); time.Now().After(deadline) {
			t.Fatalf("the folder holds %v", files)
		}
	}
	for _, path := range append(files, dir) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 || info.Size() > maxMiB<<20 {
			t.Errorf("%s: %+v, %v", path, info, err)
		}
	}
}

func TestOpenAppendsAndMendsTheMode(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.log")
	if err := os.WriteFile(path, []byte("old\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	log, err := Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	_, err = log.Write([]byte("new\n"))
	content, _ := os.ReadFile(path)
	if info, _ := os.Stat(path); err != nil || string(content) != "old\nnew\n" || info.Mode().Perm() != 0o600 {
		t.Errorf("got %q, %v, %v", content, info.Mode(), err)
	}
	if _, err := Open(filepath.Dir(path)); err == nil || !strings.Contains(err.Error(), "not a regular file") {
		t.Errorf("opening a folder gave %v", err)
	}
}
