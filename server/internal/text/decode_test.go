package text

import (
	"encoding/binary"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf16"
	"unicode/utf8"
)

func savedAsUTF16(s string, order binary.AppendByteOrder) []byte {
	var raw []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		raw = order.AppendUint16(raw, unit)
	}
	return raw
}

func TestDecodeGivesTheCleanFile(t *testing.T) {
	for _, clean := range []string{"a\n", "x = \"ж😀\"\n\ty\n", "привет мир\nещё раз\n", "一行の文章です。\n二行目\n"} {
		for _, end := range []string{"\n", "\r\n", "\r"} {
			saved := strings.ReplaceAll(clean, "\n", end)
			marked := "\ufeff" + saved
			for _, raw := range [][]byte{
				[]byte(saved), []byte(marked), savedAsUTF16(marked, binary.LittleEndian), savedAsUTF16(marked, binary.BigEndian),
			} {
				if got, ok := Decode(raw); !ok || got != clean {
					t.Errorf("Decode(%q) = %q, %v; want %q", raw, got, ok, clean)
				}
			}
		}
	}
}

func TestDecodeMarksInvalidBytes(t *testing.T) {
	for raw, want := range map[string]string{
		"":                           "",
		"caf\xe9 \xff\xfd \ufffd":    "caf" + Opaque + " " + Opaque + Opaque + " \ufffd",
		"\xff\xfea\x00\x00\xd8b\x00": "a\ufffdb",
		"\xff\xfea\x00b":             "a\ufffd",
	} {
		if got, ok := Decode([]byte(raw)); !ok || got != want {
			t.Errorf("Decode(%q) = %q, %v; want %q", raw, got, ok, want)
		}
	}
}

func TestDecodeRefusesBinary(t *testing.T) {
	noise := make([]byte, 4096)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for name, raw := range map[string]string{
		"executable":      "\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00",
		"image":           "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR",
		"UTF-32":          "\xff\xfe\x00\x00a\x00\x00\x00",
		"noise":           string(noise),
		"unmarked UTF-16": "a\x00\n\x00",
	} {
		if _, ok := Decode([]byte(raw)); ok {
			t.Errorf("%s was read as text", name)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{"a\r\n", "\xff\xfea\x00", "\x00a\x00b", "\xef\xbb\xbf\xe9"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		if s, _ := Decode(raw); !utf8.ValidString(s) || strings.Contains(s, "\x00") {
			t.Errorf("Decode(%q) = %q", raw, s)
		}
	})
}
