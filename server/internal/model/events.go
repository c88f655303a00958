package model

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"iter"
	"net/http"
	"strings"
	"unicode"

	"github.com/openai/openai-go/v3/packages/ssestream"
)

// events yields each JSON value of a body: server-sent events, one value a line,
// or a single value. Servers mislabel these, so the first character decides.
// Nothing follows an error.
func events(body io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		buffered := bufio.NewReader(body)
		first, _, err := buffered.ReadRune()
		for err == nil && (unicode.IsSpace(first) || first == '\uFEFF') {
			first, _, err = buffered.ReadRune()
		}
		if err == nil {
			_ = buffered.UnreadRune() // cannot fail just after a read
			if first == '{' {
				err = jsonValues(buffered, yield)
			} else {
				err = serverSentEvents(buffered, yield)
			}
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

func jsonValues(body io.Reader, yield func([]byte, error) bool) error {
	for decoder := json.NewDecoder(body); ; {
		var value json.RawMessage
		switch err := decoder.Decode(&value); {
		case errors.Is(err, io.EOF):
			return nil
		case isA[*json.SyntaxError](err):
			return errGarbage
		case err != nil:
			return err
		}
		if !yield(value, nil) {
			return nil
		}
	}
}

func serverSentEvents(body io.Reader, yield func([]byte, error) bool) error {
	// The decoder drops a last event that lacks its blank line.
	terminated := io.MultiReader(body, strings.NewReader("\n\n"))
	decoder := ssestream.NewDecoder(&http.Response{Body: io.NopCloser(terminated)})
	for decoder.Next() {
		switch data := bytes.TrimSpace(decoder.Event().Data); {
		case len(data) == 0:
		case string(data) == "[DONE]":
			return errUnfinished
		case !json.Valid(data):
			return errGarbage
		case !yield(data, nil):
			return nil
		}
	}
	return decoder.Err()
}
