package config

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A field is one setting, or a block of them, as the tags of Settings define it.
type field struct {
	// path is the user's dotted name.
	path  string
	index []int
	typ   reflect.Type
	tag   reflect.StructTag
}

// fields lists each block before its members.
var fields = fieldsOf(reflect.TypeFor[Settings](), "", nil)

func fieldsOf(block reflect.Type, prefix string, index []int) []field {
	var all []field
	for member := range block.Fields() {
		if member.Tag.Get("json") == "-" {
			continue
		}
		f := field{path: prefix + member.Tag.Get("json"), index: slices.Concat(index, member.Index), typ: member.Type, tag: member.Tag}
		all = append(all, f)
		if f.isBlock() {
			all = append(all, fieldsOf(f.typ, f.path+".", f.index)...)
		}
	}
	return all
}

func fieldAt(path string) (field, bool) {
	at := slices.IndexFunc(fields, func(f field) bool { return f.path == path })
	if at < 0 {
		return field{}, false
	}
	return fields[at], true
}

func (f field) isBlock() bool { return f.typ.Kind() == reflect.Struct }

// variable returns the name of the setting's environment variable, or "".
func (f field) variable() string {
	if strings.HasPrefix(f.path, editBlock.model+".") {
		return strings.Replace(f.tag.Get("env"), "SNEK_", "SNEK_EDIT_", 1)
	}
	return f.tag.Get("env")
}

func (f field) in(s *Settings) reflect.Value { return reflect.ValueOf(s).Elem().FieldByIndex(f.index) }

// store replaces the setting in s with a value from check, or adds to it if it is a list.
func (f field) store(s *Settings, value any) {
	target, next := f.in(s), reflect.ValueOf(value)
	if f.typ.Kind() == reflect.Slice {
		next = reflect.AppendSlice(target, next)
	}
	target.Set(next)
}

// fromText reads a variable or a default as the JSON value that the setting takes.
func (f field) fromText(s string) any {
	var value any
	if f.typ.Kind() == reflect.String || json.Unmarshal([]byte(s), &value) != nil || value == nil {
		return s
	}
	return value
}

// check turns a decoded JSON value into the setting's type. Its errors never
// quote the value, which may be a key in the wrong place.
func (f field) check(value any) (any, error) {
	switch f.typ.Kind() {
	case reflect.String:
		if f.tag.Get("form") == "object" {
			return checkObject(value)
		}
		return f.checkString(value)
	case reflect.Int:
		n, err := f.checkNumber(value, "a whole number")
		return int(n), err
	case reflect.Float64:
		return f.checkNumber(value, "a number")
	case reflect.Bool:
		if _, ok := value.(bool); !ok {
			return nil, errors.New("must be true or false")
		}
		return value, nil
	default:
		return checkList(value)
	}
}

func (f field) checkString(value any) (string, error) {
	s, ok := value.(string)
	if s = strings.TrimSpace(s); !ok || strings.ContainsFunc(s, unicode.IsControl) {
		return "", errors.New("must be a string of one line")
	}
	if s == "" {
		return f.tag.Get("default"), nil
	}
	if normalise := forms[f.tag.Get("form")]; normalise != nil {
		return normalise(s)
	}
	return s, nil
}

func (f field) checkNumber(value any, kind string) (float64, error) {
	low, _ := strconv.ParseFloat(f.tag.Get("min"), 64)
	high, _ := strconv.ParseFloat(f.tag.Get("max"), 64)
	n, ok := value.(float64)
	if !ok || n < low || n > high || f.typ.Kind() == reflect.Int && n != math.Trunc(n) {
		if _, quoted := value.(string); quoted {
			kind += ", not text,"
		}
		return 0, fmt.Errorf("must be %s from %s to %s", kind, f.tag.Get("min"), f.tag.Get("max"))
	}
	return n, nil
}

// checkObject returns a JSON object as text, which a variable gives already.
func checkObject(value any) (string, error) {
	if text, ok := value.(string); ok {
		_ = json.Unmarshal([]byte(text), &value) // Other text stays a string, and is refused below.
	}
	switch value := value.(type) {
	case map[string]any:
		raw, err := json.Marshal(value)
		return string(raw), err
	case []any:
		// Lua has one empty table for both kinds.
		if len(value) == 0 {
			return "", nil
		}
	}
	return "", errors.New(`must be a JSON object, such as {"top_k": 20}`)
}

func checkList(value any) ([]string, error) {
	notList := errors.New("must be a list of strings")
	switch value := value.(type) {
	case string:
		return []string{value}, nil
	case map[string]any:
		// Lua has one empty table for both kinds.
		if len(value) == 0 {
			return nil, nil
		}
	case []any:
		list := make([]string, len(value))
		for i, item := range value {
			var ok bool
			if list[i], ok = item.(string); !ok {
				return nil, notList
			}
		}
		return list, nil
	}
	return nil, notList
}
