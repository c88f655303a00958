package screen

import (
	"bytes"
	"encoding/binary"
	"math/bits"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/ansi/parser"
)

const (
	// maxPayload is how much of an operating system command is kept.
	maxPayload = 16 << 10
	// maxSequence is the length at which an escape sequence counts as unterminated. Images are the longest real ones.
	maxSequence = 4 << 20

	// The parser ends a string at the byte 0x9C even inside a character, so that byte
	// goes through it as one that UTF-8 never uses.
	stringTerminator = 0x9C
	disguise         = 0xFF
)

func (s *Screen) newParser() *ansi.Parser {
	p := new(ansi.Parser)
	p.SetParamsSize(parser.MaxParamsSize)
	p.SetDataSize(maxPayload)
	p.SetHandler(ansi.Handler{
		Execute:   s.execute,
		HandleCsi: s.controlSequence,
		HandleEsc: s.escape,
		HandleOsc: func(_ int, payload []byte) {
			payload = bytes.ReplaceAll(payload, []byte{disguise}, []byte{stringTerminator})
			s.command(string(bytes.ToValidUTF8(payload, []byte("\uFFFD"))))
		},
	})
	return p
}

// Write never fails. The parser gets only controls and escape sequences: text is quicker
// in runs, and the parser would let a broken character swallow the bytes after it.
func (s *Screen) Write(data []byte) (int, error) {
	for at := 0; at < len(data); {
		switch b := data[at]; {
		case s.parser.State() != parser.GroundState:
			s.advance(b)
			at++
		case b >= utf8.RuneSelf || len(s.partial) > 0:
			at += s.decode(data[at:])
		case isPrintable(b):
			n := printableRun(data[at:])
			s.printASCII(data[at : at+n])
			at += n
		case b == ansi.ESC:
			n := colourSequence(data[at:])
			if n == 0 {
				s.advance(b)
			}
			at += max(n, 1)
		default:
			s.execute(b)
			at++
		}
	}
	return len(data), nil
}

func isPrintable(b byte) bool { return b-' ' <= '~'-' ' }

// printableRun returns the length of the printable ASCII that data begins with. It tests eight bytes at a time.
func printableRun(data []byte) (n int) {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	for ; n+8 <= len(data); n += 8 {
		word := binary.LittleEndian.Uint64(data[n:])
		if others := (word | (word - ' '*ones) | (word + ones)) & highBits; others != 0 {
			return n + bits.TrailingZeros64(others)/8
		}
	}
	for n < len(data) && isPrintable(data[n]) {
		n++
	}
	return n
}

// colourSequence returns the length of the whole colour sequence that data begins with, or 0.
// These are most of a build's sequences and change no text, so they need not go through the parser.
func colourSequence(data []byte) int {
	const longest = 64
	if len(data) < 3 || data[1] != '[' {
		return 0
	}
	for n := 2; n < min(len(data), longest); n++ {
		if b := data[n]; b == 'm' {
			return n + 1
		} else if b < '0' || b > ';' {
			break
		}
	}
	return 0
}

// advance takes a byte of an escape sequence.
func (s *Screen) advance(b byte) {
	switch {
	case b == ansi.ESC:
		s.pending = 0
	case b < utf8.RuneSelf:
	case s.parser.State() != parser.OscStringState:
		b = ansi.DEL // Ignored, where this byte would begin a character or a C1 control.
	case b == stringTerminator:
		b = disguise
	}
	s.parser.Advance(b)
	if s.pending++; s.pending > maxSequence {
		s.parser.Reset()
	}
}

// decode prints the character that data begins or continues, and returns how many bytes it took.
func (s *Screen) decode(data []byte) int {
	if len(s.partial) == 0 {
		if r, size := utf8.DecodeRune(data); size > 1 {
			s.print(r)
			return size
		}
	}
	if s.partial = append(s.partial, data[0]); !utf8.FullRune(s.partial) {
		return 1
	}
	r, size := utf8.DecodeRune(s.partial)
	belongs := size == len(s.partial)
	s.partial = s.partial[:0]
	s.print(r)
	if belongs {
		return 1
	}
	return 0
}
