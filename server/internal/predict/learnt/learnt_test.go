package learnt

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rs/zerolog"
)

func load(dir, name, version string, length int) []float32 {
	numbers := make([]float32, length)
	if !Open(dir, zerolog.Nop()).Load(name, version, numbers) {
		return nil
	}
	return numbers
}

func TestNumbersSurviveARestartAndOtherDaemons(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "state")
	one, other := Open(dir, zerolog.Nop()), Open(dir, zerolog.Nop())
	one.Put("a", "v1", []float32{1, 2})
	one.Put("a", "v1", []float32{float32(math.NaN()), 2})
	other.Put("b", "v1", []float32{3})
	one.Save()
	other.Save()
	if a, b := load(dir, "a", "v1", 2), load(dir, "b", "v1", 1); !slices.Equal(a, []float32{1, 2}) || !slices.Equal(b, []float32{3}) {
		t.Errorf("got %v and %v", a, b)
	}
	if version, length := load(dir, "a", "v2", 2), load(dir, "a", "v1", 3); version != nil || length != nil {
		t.Errorf("got %v for another version and %v for another length", version, length)
	}
}

func TestABrokenFileIsReplacedAndANewerOneKept(t *testing.T) {
	for content, replaced := range map[string]bool{"": true, "{": true, "null": true, `{"entries": 3}`: true, `{"schema": 2, "entries": 3}`: false} {
		dir := t.TempDir()
		path := filepath.Join(dir, "learnt.json")
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		s := Open(dir, zerolog.Nop())
		s.Put("a", "v1", []float32{1})
		s.Save()
		after, _ := os.ReadFile(path)
		if (load(dir, "a", "v1", 1) != nil) != replaced || !replaced && string(after) != content {
			t.Errorf("%q became %q", content, after)
		}
	}
}
