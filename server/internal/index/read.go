package index

import (
	"io"
	"os"
	"strings"
	"syscall"

	"snek/server/internal/text"
)

const (
	// maxFileBytes is the size past which a file is taken for data.
	maxFileBytes = 1 << 20
	// A file is minified when its lines are longer than longLine on average,
	// and it has fewer spaces than prose has: under one in sparseSpaces bytes.
	longLine     = 300
	sparseSpaces = 12
)

// readText returns a regular file's text, unless it is huge, binary or minified.
func readText(path string) (string, bool) {
	// The file may have become a link or a pipe since it was listed.
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK, 0)
	if err != nil {
		return "", false
	}
	defer func() { _ = f.Close() }()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxFileBytes {
		return "", false
	}
	raw := make([]byte, info.Size())
	if _, err := io.ReadFull(f, raw); err != nil {
		return "", false
	}
	s, ok := text.Decode(raw)
	return s, ok && !isMinified(s)
}

func isMinified(s string) bool {
	return len(s) > longLine*(strings.Count(s, "\n")+1) && len(s) > sparseSpaces*strings.Count(s, " ")
}
