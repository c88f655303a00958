package jsonfile

import (
	"encoding/json"
	"reflect"
	"testing"
)

func TestSetKeepsOrderAndSpelling(t *testing.T) {
	var o Object
	if err := Parse(`{"z":1.50,"Name":"old","a":"\u00e9<"}`, &o); err != nil {
		t.Fatal(err)
	}
	o.Set("name", "new")
	o.Set("added", "\x7f")
	const want = "{\n  \"z\": 1.50,\n  \"Name\": \"new\",\n  \"a\": \"\\u00e9<\",\n  \"added\": \"\\u007f\"\n}\n"
	if got, err := Format(o); err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func FuzzObject(f *testing.F) {
	f.Add(`{"a":[1,{"b":null}],"a":"\ud83d\ude00","":2}`)
	f.Fuzz(func(t *testing.T, source string) {
		var (
			o             Object
			before, after map[string]any
		)
		if json.Unmarshal([]byte(source), &before) != nil || before == nil || Parse(source, &o) != nil {
			return
		}
		written, err := Format(o)
		if err != nil || Parse(string(written), &after) != nil || !reflect.DeepEqual(before, after) {
			t.Errorf("%q became %q, %v", source, written, err)
		}
	})
}
