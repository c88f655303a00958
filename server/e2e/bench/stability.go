package main

import (
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"

	"snek/server/e2e/lspclient"
	"snek/server/internal/text"
)

var tracePath = flag.String("trace", "", "a `file` of josephg/editing-traces, such as rustcode.json.gz, for the stability section")

// A trace is a recorded editing session. A patch is a position, a count of deleted characters and an inserted text.
type trace struct {
	StartContent, EndContent string
	Txns                     []struct{ Patches [][3]any }
}

func readTrace(path string) (t trace, err error) {
	file, err := os.Open(path)
	if err != nil {
		return t, err
	}
	defer func() { _ = file.Close() }()
	unzipped, err := gzip.NewReader(file)
	if err == nil {
		err = json.NewDecoder(unzipped).Decode(&t)
	}
	if err != nil {
		return t, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// measureStability types a trace beside a copy of its finished text, so that every
// name has a definition in another file and there is always similar code.
func measureStability(l *lab) ([]row, error) {
	if *tracePath == "" {
		fmt.Println("  skipped: give -trace")
		return nil, nil
	}
	recorded, traceErr := readTrace(*tracePath)
	box, boxErr := l.sandbox()
	if err := errors.Join(traceErr, boxErr); err != nil {
		return nil, err
	}
	if err := errors.Join(box.WriteFile("finished.rs", recorded.EndContent), furnish(box, "finished.rs", 1)); err != nil {
		return nil, err
	}
	editor, err := l.listen(box)
	if err != nil {
		return nil, err
	}
	uri, content := lspclient.FileURI(box.Path("typed.rs")), []rune(recorded.StartContent)
	if err := editor.DidOpen(uri, "rust", recorded.StartContent); err != nil {
		return nil, err
	}
	var shares, sizes []float64
	previous := ""
	for n, txn := range recorded.Txns {
		var changes []lspclient.Change
		cursor := 0
		for _, patch := range txn.Patches {
			at, _ := patch[0].(float64)
			deleted, _ := patch[1].(float64)
			inserted, _ := patch[2].(string)
			start, end := int(at), int(at+deleted)
			if start < 0 || end < start || end > len(content) {
				return nil, fmt.Errorf("%s: edit %d is outside the text", *tracePath, n+1)
			}
			span := lspclient.Range{Start: positionIn(content, start), End: positionIn(content, end)}
			changes = append(changes, lspclient.Change{Range: &span, Text: inserted})
			content, cursor = slices.Replace(content, start, end, []rune(inserted)...), start+len([]rune(inserted))
		}
		changeErr := editor.DidChange(uri, n+2, changes...)
		prompt, err := editor.ask(uri, positionIn(content, cursor))
		if err := errors.Join(changeErr, err, l.ctx.Err()); err != nil {
			return nil, err
		}
		before, _, _ := strings.Cut(prompt, "<|fim_suffix|>")
		shares = append(shares, 100*float64(text.CommonPrefix(previous, before))/float64(len(before)))
		sizes, previous = append(sizes, float64(len(before))), prompt
	}
	return []row{
		figure("prompts", float64(len(shares)), ""),
		figure("mean size before the cursor", mean(sizes), "bytes"),
		figure("mean share that starts the previous prompt", mean(shares), "%").atLeast(90),
	}, nil
}

func positionIn(content []rune, offset int) (at lspclient.Position) {
	for _, r := range content[:offset] {
		if at.Character++; r == '\n' {
			at = lspclient.Position{Line: at.Line + 1}
		}
	}
	return at
}
