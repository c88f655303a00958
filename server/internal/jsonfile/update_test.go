package jsonfile

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func TestUpdateKeepsCommentsAndLayout(t *testing.T) {
	const list = "[\n\t// first\n\t1,\n\t// second\n\t2, // two\n\t3 // three\n]\n"
	for _, c := range []struct{ source, value, want string }{
		{"// top\n{\n    \"a\": 1 // why\n}", `{"a":2,"b":{"c":3}}`, "// top\n{\n    \"a\": 2, // why\n    \"b\": {\n        \"c\": 3\n    }\n}\n"},
		{"{\n  \"a\": [1, 2],\n}\n", `{"a":[1,2],"b":0}`, "{\n  \"a\": [1, 2],\n  \"b\": 0,\n}\n"},
		{"// nothing yet\n", `{}`, "// nothing yet\n{}\n"},
		{list, `[1,3]`, "[\n\t// first\n\t1,\n\t3 // three\n]\n"},
		{list, `[1,2,3,4]`, "[\n\t// first\n\t1,\n\t// second\n\t2, // two\n\t3, // three\n  4\n]\n"},
		{`{"a":1}`, `{"a":2}`, "{\n  \"a\": 2\n}\n"},
	} {
		if got, err := Update(c.source, json.RawMessage(c.value)); err != nil || string(got) != c.want {
			t.Errorf("%q with %s gave %q, %v", c.source, c.value, got, err)
		}
	}
}

func TestDeepNestingIsRefused(t *testing.T) {
	for _, depth := range []int{maxBrackets, 1 << 20} {
		if err := Parse("/**/"+strings.Repeat(`["]",`, depth)+strings.Repeat("]", depth), new(any)); err == nil || !strings.HasPrefix(err.Error(), "line 1") {
			t.Errorf("depth %d gave %v", depth, err)
		}
	}
}

func FuzzUpdate(f *testing.F) {
	f.Add("{\"a\": [1, /* b */ {\"c\": 2,},], // d\n}", `{"a":[{"c":3,"e":[]}],"f":null}`)
	f.Fuzz(func(t *testing.T, source, value string) {
		var want, got any
		if Parse(source, new(any)) != nil || json.Unmarshal([]byte(value), &want) != nil {
			return
		}
		written, err := Update(source, want)
		if err != nil || Parse(string(written), &got) != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q with %s gave %q, %v", source, value, written, err)
		}
	})
}
