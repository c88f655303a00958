package typo

import "testing"

func TestSlipsAreToldFromOtherNames(t *testing.T) {
	for _, c := range []struct {
		written, name string
		want          bool
	}{
		{"conuter", "counter", true},
		{"countr", "counter", true},
		{"coounter", "counter", true},
		{"coumter", "counter", true},
		{"Counter", "counter", true},
		{"größee", "größe", true},
		{"recieveMesage", "receiveMessage", true},
		{"counter", "counter", false},
		{"setSize", "getSize", false},
		{"mix", "min", false},
		{"item2", "item1", false},
		{"unpackaged", "packaged", false},
	} {
		if _, got := Slips(c.written, c.name); got != c.want {
			t.Errorf("%s for %s: got %t", c.written, c.name, got)
		}
	}
}
