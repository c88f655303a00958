package index

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestPlacesAgreeWithAPlainSearch(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	long := strings.Repeat("x", sortDepth)
	words := []string{"a", "ab", "a_b", "A", "жук", "жу", "b2", long, long + "y", long + "z"}
	snapshot, contents := &Snapshot{}, map[string][]string{}
	for range 40 {
		path := fmt.Sprint("file", rng.IntN(8))
		contents[path] = nil
		for range rng.IntN(30) {
			contents[path] = append(contents[path], words[rng.IntN(len(words))])
		}
		snapshot = snapshot.with([]source{{path, strings.Join(contents[path], "→")}}, nil)
	}
	for _, word := range append(words, "b", "") {
		var got, want []string
		for place := range snapshot.Places(word) {
			got = append(got, fmt.Sprint(place.Path, ":", strings.Count(place.Text[:place.Offset], "→")))
		}
		for path, content := range contents {
			for i := range content {
				if content[i] == word {
					want = append(want, fmt.Sprint(path, ":", i))
				}
			}
		}
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Errorf("%q is at %v, want %v", word, got, want)
		}
	}
}

func TestSampleKeepsProportions(t *testing.T) {
	snapshot := Of("a", strings.Repeat("log.Warn()\n", 100)+"catalog.Size\n").
		with([]source{{"b", strings.Repeat("log.Info()\n", 300)}}, nil)
	var got []string
	for _, place := range snapshot.Sample("log.", 4) {
		got = append(got, place.Text[place.Offset:][:8])
	}
	if want := []string{"log.Warn", "log.Info", "log.Info", "log.Info"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := New(Options{}).Snapshot().Sample("log", 4); len(got) > 0 {
		t.Errorf("an empty index gave %v", got)
	}
}

// BenchmarkStandardLibrary indexes Go's own source, and reports the memory that stays in use.
func BenchmarkStandardLibrary(b *testing.B) {
	goroot, err := exec.CommandContext(b.Context(), "go", "env", "GOROOT").Output()
	must(b, err)
	root, err := filepath.EvalSymlinks(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	must(b, err)
	ix := run(b, Options{Root: root})
	eventually(b, func() bool { return ix.Status().Files > 0 && !ix.Status().Building }, func() any { return ix.Status() })
	queries := []string{"err != ", "return", "fmt.Spr", "noSuchName", "ctx context.C"}
	for i := 0; b.Loop(); i++ {
		ix.Snapshot().Sample(queries[i%len(queries)], 16)
	}
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(ix.Status().Files), "files")
	b.ReportMetric(float64(memory.NextGC)/(1<<20), "heap-goal-MiB")
}
