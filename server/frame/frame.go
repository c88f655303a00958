// Package frame reads and writes the frames of LSP's base protocol: a header
// with Content-Length, a blank line, and a body of that many bytes.
package frame

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
)

// Limits on one incoming frame, in bytes.
const (
	MaxHeader = 4 << 10
	MaxBody   = 16 << 20
)

// ErrHeader means that the start of the next frame cannot be found, so the stream is of no further use.
var ErrHeader = errors.New("malformed header")

// A Frame is one message as it arrived.
type Frame struct {
	// Raw is every byte that Read consumed, also when it failed.
	Raw []byte
	// Body is the part of Raw after the header.
	Body []byte
	// Unread is the length of a body over MaxBody, which Read leaves in the stream.
	Unread int64
}

// Encode puts a header before a body.
func Encode(body []byte) []byte {
	const headerRoom = 32
	return append(fmt.Appendf(make([]byte, 0, headerRoom+len(body)), "Content-Length: %d\r\n\r\n", len(body)), body...)
}

// Read consumes one frame and not a byte more. It takes the header byte by byte,
// so a caller that reads many frames should pass a buffered reader.
func Read(in io.Reader) (Frame, error) {
	var f Frame
	length, err := f.readHeader(in)
	if err != nil {
		return f, err
	}
	if length > MaxBody {
		f.Unread = length
		return f, nil
	}
	header := len(f.Raw)
	f.Raw = append(f.Raw, make([]byte, length)...)
	n, err := io.ReadFull(in, f.Raw[header:])
	f.Raw = f.Raw[:header+n]
	f.Body = f.Raw[header:]
	return f, err
}

// readHeader returns the length of the body that follows.
func (f *Frame) readHeader(in io.Reader) (int64, error) {
	length := int64(-1)
	for first := true; ; first = false {
		line, err := f.readLine(in)
		if err != nil {
			return 0, err
		}
		name, value, isField := strings.Cut(line, ":")
		switch {
		case line == "" && length >= 0:
			return length, nil
		case line == "" && first:
			// Some clients end a body with a newline that they do not count.
		case !isField || strings.HasPrefix(name, "{"):
			return 0, fmt.Errorf("%w: a message must begin with Content-Length", ErrHeader)
		case strings.EqualFold(name, "Content-Length"):
			if length, err = strconv.ParseInt(strings.TrimSpace(value), 10, 64); err != nil || length < 0 {
				return 0, fmt.Errorf("%w: Content-Length is not a number of bytes", ErrHeader)
			}
		}
	}
}

// readLine adds one line of the header to Raw, and returns it without the blanks around it.
func (f *Frame) readLine(in io.Reader) (string, error) {
	start, next := len(f.Raw), make([]byte, 1)
	for next[0] != '\n' {
		if len(f.Raw) == MaxHeader {
			return "", fmt.Errorf("%w: it is over the limit of %d bytes", ErrHeader, MaxHeader)
		}
		if _, err := io.ReadFull(in, next); err != nil {
			return "", err
		}
		f.Raw = append(f.Raw, next[0])
	}
	return strings.TrimSpace(string(f.Raw[start:])), nil
}
