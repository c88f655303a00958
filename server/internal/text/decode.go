package text

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decode turns a file into UTF-8 with LF line ends. The file is UTF-8, or UTF-16 with a byte order
// mark. Each byte of invalid UTF-8 becomes Opaque. For a binary file, which holds a zero, ok is false.
func Decode(raw []byte) (s string, ok bool) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	if err != nil || bytes.IndexByte(decoded, 0) >= 0 {
		return "", false
	}
	if !utf8.Valid(decoded) {
		for at := 0; at < len(decoded); {
			r, size := utf8.DecodeRune(decoded[at:])
			if r == utf8.RuneError && size == 1 {
				decoded[at] = Opaque[0]
			}
			at += size
		}
	}
	if s = string(decoded); !strings.Contains(s, "\n") {
		return strings.ReplaceAll(s, "\r", "\n"), true
	}
	return strings.ReplaceAll(s, "\r\n", "\n"), true
}
