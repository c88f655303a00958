package main

import (
	"fmt"
	"time"
)

// keyGap is the mean time between a fast typist's keys.
const keyGap = 120 * time.Millisecond

// A typist types code into a plain editor, and times each key to its suggestion.
type typist struct {
	author
	*plainEditor
	unsaid    []rune
	latencies []float64
}

func (t *typist) typeKey() error {
	if len(t.unsaid) == 0 {
		t.unsaid = []rune("\n    " + t.statement())
	}
	sent := time.Now()
	err := t.press(t.unsaid[0])
	t.unsaid, t.latencies = t.unsaid[1:], append(t.latencies, millisecondsSince(sent))
	return err
}

// runCrowd times the built-in predictor through the shim, for one editor and for twenty on one daemon, by turns.
func runCrowd(t *trial) error {
	box, err := t.sandbox()
	if err != nil {
		return err
	}
	if err := newAuthor(t.seed, 0, "shared").fill(box, usual.files); err != nil {
		return err
	}
	var typists []*typist
	for number := range editorCount {
		client, err := t.connect(box)
		if err != nil {
			return err
		}
		a := newAuthor(t.seed, number+1, "shared")
		document, err := openPlain(client, box.Path(fmt.Sprintf("draft%d.py", number)), a.file(usual.lines))
		if err != nil {
			return err
		}
		document.cursor = document.lineEnd(len(document.text) / 2)
		typists = append(typists, &typist{author: a, plainEditor: document})
	}
	if _, err := t.awaitIndex(typists[0].client); err != nil {
		return err
	}
	if _, err := t.typeAtOnce(typists, t.turn/4); err != nil { // Every editor's first keys pay for its set-up.
		return err
	}
	var alone, crowded []float64
	for range t.turns {
		one, err := t.typeAtOnce(typists[:1], t.turn)
		if err != nil {
			return err
		}
		all, err := t.typeAtOnce(typists, t.turn)
		if err != nil {
			return err
		}
		alone, crowded = append(alone, one...), append(crowded, all...)
	}
	fmt.Printf("  %d keys alone and %d in the crowd; medians %.1f and %.1f ms\n", len(alone), len(crowded), percentile(alone, 50), percentile(crowded, 50))
	t.compare("p99 of a key, 1 editor to 20", "ms", percentile(alone, 99), percentile(crowded, 99), 3*percentile(alone, 99), t.judgesTimes)
	return nil
}

func (t *trial) typeAtOnce(typists []*typist, duration time.Duration) (latencies []float64, err error) {
	end := time.Now().Add(duration)
	err = together(typists, func(typist *typist) error {
		typist.latencies = nil
		for len(typist.latencies) == 0 || time.Now().Before(end) {
			if !pause(t.ctx, keyGap/2+time.Duration(typist.Int64N(int64(keyGap)))) {
				return t.ctx.Err()
			}
			if err := typist.typeKey(); err != nil {
				return err
			}
		}
		return nil
	})
	for _, typist := range typists {
		latencies = append(latencies, typist.latencies...)
	}
	return latencies, err
}
