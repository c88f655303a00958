package jsonfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

var firstIndent = regexp.MustCompile(`\n([ \t]+)"`)

// Update returns the text of a file that holds v, and held source before. If source has comments
// or trailing commas, they and its layout are kept; an item that is removed takes its own comments along.
func Update(source string, v any) ([]byte, error) {
	formatted, err := Format(v)
	if err != nil || strings.TrimSpace(source) == "" || json.Valid([]byte(source)) {
		return formatted, err
	}
	old, err := parseTree(source)
	if errors.Is(err, ErrEmpty) {
		return append([]byte(strings.TrimSpace(source)+"\n"), formatted...), nil
	} else if err != nil {
		return nil, err
	}
	if indent := firstIndent.FindStringSubmatch(source); indent != nil {
		var indented bytes.Buffer
		if err := json.Indent(&indented, formatted, "", indent[1]); err != nil {
			return nil, err
		}
		formatted = indented.Bytes()
	}
	next, err := hujson.Parse(formatted)
	if err == nil {
		err = merge(&old, next)
	}
	return old.Pack(), err
}

// merge gives old the value of next, and changes no more of it than it must.
func merge(old *hujson.Value, next hujson.Value) error {
	switch from := old.Value.(type) {
	case *hujson.Object:
		if to, ok := next.Value.(*hujson.Object); ok && extends(to, from) {
			return mergeObject(from, to)
		}
	case *hujson.Array:
		if to, ok := next.Value.(*hujson.Array); ok {
			return mergeArray(old, from, to)
		}
	}
	old.Value = next.Value
	return nil
}

// extends reports whether an object starts with all the names of another, as one changed by Object.Set does.
func extends(to, from *hujson.Object) bool {
	name := func(m hujson.ObjectMember) string { return m.Name.Value.(hujson.Literal).String() }
	return slices.EqualFunc(from.Members, to.Members[:min(len(from.Members), len(to.Members))],
		func(a, b hujson.ObjectMember) bool { return name(a) == name(b) })
}

func mergeObject(from, to *hujson.Object) error {
	for i, member := range to.Members {
		if i < len(from.Members) {
			if err := merge(&from.Members[i].Value, member.Value); err != nil {
				return err
			}
			continue
		}
		if i > 0 && from.Members[i-1].Value.AfterExtra != nil {
			member.Value.AfterExtra = hujson.Extra{} // a trailing comma, as before
		}
		member.Name.BeforeExtra, from.AfterExtra = commentsThen(from.AfterExtra, member.Name.BeforeExtra), to.AfterExtra
		from.Members = append(from.Members, member)
	}
	return nil
}

func mergeArray(old *hujson.Value, from, to *hujson.Array) error {
	for i := 0; len(from.Elements) > len(to.Elements); {
		if i < len(to.Elements) && sameValue(from.Elements[i], to.Elements[i]) {
			i++
		} else if err := old.Patch(fmt.Appendf(nil, `[{"op":"remove","path":"/%d"}]`, i)); err != nil {
			return err
		}
	}
	for i, element := range to.Elements {
		if i < len(from.Elements) {
			if err := merge(&from.Elements[i], element); err != nil {
				return err
			}
			continue
		}
		element.BeforeExtra, from.AfterExtra = commentsThen(from.AfterExtra, element.BeforeExtra), to.AfterExtra
		from.Elements = append(from.Elements, element)
	}
	return nil
}

// commentsThen puts the comments that stood before a closing bracket ahead of the line break of a new last item.
func commentsThen(closing, lineBreak hujson.Extra) hujson.Extra {
	return slices.Concat(bytes.TrimRight(closing, " \t\n"), lineBreak)
}

func sameValue(a, b hujson.Value) bool {
	a, b = a.Clone(), b.Clone()
	a.Minimize()
	b.Minimize()
	return bytes.Equal(a.Pack(), b.Pack())
}
