package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"snek/server/internal/text"
)

// An Object is a JSON object that keeps its members' order and their values' spelling.
// Like encoding/json it finds a key in any letter case, and the last of two wins.
type Object []member

type member struct {
	key   string
	value any
}

// UnmarshalJSON reads an object, or null as an empty one.
func (o *Object) UnmarshalJSON(raw []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(raw))
	opening, err := decoder.Token()
	if *o = nil; err != nil || opening == nil {
		return err
	}
	if opening != json.Delim('{') {
		return errors.New("not a JSON object")
	}
	for decoder.More() {
		token, err := decoder.Token()
		if err != nil {
			return err
		}
		var value json.RawMessage
		if err := decoder.Decode(&value); err != nil {
			return err
		}
		key, _ := token.(string)
		*o = append(*o, member{key, value})
	}
	return nil
}

// MarshalJSON writes the members in their order.
func (o Object) MarshalJSON() ([]byte, error) {
	out := bytes.NewBufferString("{")
	encoder := newEncoder(out)
	for i, m := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		err := encoder.Encode(m.key)
		out.WriteByte(':')
		if err = errors.Join(err, encoder.Encode(m.value)); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

func (o Object) find(key string) int {
	for i, m := range slices.Backward(o) {
		if strings.EqualFold(m.key, key) {
			return i
		}
	}
	return -1
}

// Get decodes a member that was read into v. It leaves v alone if there is none.
func (o Object) Get(key string, v any) error {
	if at := o.find(key); at >= 0 {
		if raw, ok := o[at].value.(json.RawMessage); ok {
			return json.Unmarshal(raw, v)
		}
	}
	return nil
}

// Set replaces a member's value in its place, or adds the member at the end.
func (o *Object) Set(key string, value any) {
	if at := o.find(key); at >= 0 {
		(*o)[at].value = value
	} else {
		*o = append(*o, member{key, value})
	}
}

// Format returns v as the text of a file that people can read and diff.
func Format(v any) ([]byte, error) {
	var out bytes.Buffer
	encoder := newEncoder(&out)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(v)
	// Unescaped, Read would take the character for a byte of another encoding.
	return bytes.ReplaceAll(out.Bytes(), []byte(text.Opaque), fmt.Appendf(nil, `\u%04x`, []rune(text.Opaque)[0])), err
}

func newEncoder(out *bytes.Buffer) *json.Encoder {
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	return encoder
}
