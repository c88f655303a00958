package text

import (
	"bytes"
	"encoding/binary"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode turns a file as people save it into UTF-8 with LF line ends. It reads
// UTF-8 and UTF-16 of either byte order, with or without a byte order mark.
// Each invalid byte becomes Opaque. For a binary file ok is false.
func Decode(raw []byte) (s string, ok bool) {
	switch {
	case bytes.HasPrefix(raw, []byte("\xff\xfe")):
		s = fromUTF16(raw[2:], binary.LittleEndian)
	case bytes.HasPrefix(raw, []byte("\xfe\xff")):
		s = fromUTF16(raw[2:], binary.BigEndian)
	case bytes.IndexByte(raw, 0) >= 0:
		order := guessUTF16(raw)
		if order == nil {
			return "", false
		}
		s = fromUTF16(raw, order)
	default:
		s = fromUTF8(bytes.TrimPrefix(raw, []byte("\xef\xbb\xbf")))
	}
	if isBinary(s) {
		return "", false
	}
	if !strings.Contains(s, "\n") {
		return strings.ReplaceAll(s, "\r", "\n"), true
	}
	return strings.ReplaceAll(s, "\r\n", "\n"), true
}

func fromUTF8(raw []byte) string {
	if utf8.Valid(raw) {
		return string(raw)
	}
	var out strings.Builder
	out.Grow(len(raw))
	for len(raw) > 0 {
		r, size := utf8.DecodeRune(raw)
		if r == utf8.RuneError && size == 1 {
			out.WriteString(Opaque)
		} else {
			out.Write(raw[:size])
		}
		raw = raw[size:]
	}
	return out.String()
}

func fromUTF16(raw []byte, order binary.ByteOrder) string {
	var out strings.Builder
	out.Grow(len(raw) / 2)
	for ; len(raw) >= 2; raw = raw[2:] {
		r := rune(order.Uint16(raw))
		if !utf16.IsSurrogate(r) {
			out.WriteRune(r)
			continue
		}
		if len(raw) >= 4 {
			if r = utf16.DecodeRune(r, rune(order.Uint16(raw[2:]))); r != utf8.RuneError {
				out.WriteRune(r)
				raw = raw[2:]
				continue
			}
		}
		out.WriteString(Opaque)
	}
	if len(raw) > 0 {
		out.WriteString(Opaque)
	}
	return out.String()
}

// guessUTF16 returns the byte order in which raw reads as text, or nil. Text in
// any script has ASCII spaces and line ends, whose zero bytes all fall on one side.
func guessUTF16(raw []byte) binary.ByteOrder {
	if len(raw)%2 != 0 {
		return nil
	}
	var little, big int
	for i := 0; i < len(raw); i += 2 {
		first, second := raw[i], raw[i+1]
		switch {
		case first == 0 && second == 0:
			return nil
		case second == 0:
			little += asciiEvidence(first)
		case first == 0:
			big += asciiEvidence(second)
		}
	}
	const rarestASCII = 16 // one character in this many
	switch {
	case max(little, big)*rarestASCII < len(raw)/2:
		return nil
	case little > 2*big:
		return binary.LittleEndian
	case big > 2*little:
		return binary.BigEndian
	}
	return nil
}

// asciiEvidence weighs a byte that stands beside a zero. White space counts
// most: the other side of U+4E00 and its like looks like a letter.
func asciiEvidence(b byte) int {
	switch {
	case b >= utf8.RuneSelf || isControl(b):
		return 0
	case b <= ' ':
		return 4
	}
	return 1
}

// isBinary reports whether s holds a zero byte, or more control characters than
// text does. Invalid bytes do not count: a legacy encoding is still text.
func isBinary(s string) bool {
	const rarestControl = 20 // one byte in this many
	controls := 0
	for i := range len(s) {
		if s[i] == 0 {
			return true
		}
		if isControl(s[i]) {
			controls++
		}
	}
	return controls > 1 && controls*rarestControl > len(s)
}

// isControl excludes white space and the escape that starts a terminal colour.
func isControl(b byte) bool { return b < ' ' && (b < '\t' || b > '\r') && b != '\x1b' }
