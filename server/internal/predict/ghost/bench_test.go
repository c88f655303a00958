package ghost

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// benchmarkKeys times one key and its prediction, and reports the 99th percentile too.
func benchmarkKeys(b *testing.B, e *editor) {
	const line = "if value, err := strconv.Atoi(name); err != nil { return fmt.Errorf(\"bad value: %w\", err) } "
	var times []time.Duration
	for i := 0; b.Loop(); i++ {
		if i > 0 && i%len(line) == 0 {
			e.replace(e.Cursor-len(line), e.Cursor, "")
		}
		began := time.Now()
		e.press(line[i%len(line):][:1])
		e.ghost()
		times = append(times, time.Since(began))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
}

func BenchmarkKeyByFileSize(b *testing.B) {
	const pattern = "\tvalue%[1]d := compute(name, %[1]d)\n"
	for _, c := range []struct{ name, half string }{
		{"500 lines", numbered(pattern, 250)},
		{"100000 lines", numbered(pattern, 50_000)},
		{"2 MB line", strings.ReplaceAll(numbered(pattern, 30_000), "\n", ";")},
	} {
		b.Run(c.name, func(b *testing.B) { benchmarkKeys(b, open(b, c.half+"‸"+c.half)) })
	}
}

func BenchmarkKeyByWorkspace(b *testing.B) {
	goroot, err := exec.CommandContext(b.Context(), "go", "env", "GOROOT").Output()
	if err != nil {
		b.Fatal(err)
	}
	library := filepath.Join(strings.TrimSpace(string(goroot)), "src")
	source, err := os.ReadFile(filepath.Join(library, "path", "path.go"))
	if err != nil {
		b.Fatal(err)
	}
	for _, c := range []struct{ name, root string }{{"small", filepath.Join(library, "path")}, {"standard library", library}} {
		b.Run(c.name, func(b *testing.B) {
			e, ix := open(b, string(source)+"‸"), indexOf(b, c.root)
			for ix.Status().Files == 0 || ix.Status().Building {
				time.Sleep(10 * time.Millisecond)
			}
			e.Predictor = New(ix, nil, nil)
			benchmarkKeys(b, e)
		})
	}
}
