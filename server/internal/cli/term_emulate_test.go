package cli

import (
	"bytes"
	"encoding/json"
	"testing"

	"snek/server/internal/terminal/record"
)

func FuzzEmulate(f *testing.F) {
	f.Add([]byte("{\"bytes\":3}\na\nb{\"scope\":\"full\",\"max_commands\":2}\n{}"))
	f.Fuzz(func(t *testing.T, input []byte) {
		var output bytes.Buffer
		_ = emulate(record.New(record.Options{Cols: 10, Rows: 3}), bytes.NewReader(input), &output)
		for line := range bytes.Lines(output.Bytes()) {
			if !json.Valid(line) {
				t.Errorf("%q is not JSON", line)
			}
		}
	})
}
