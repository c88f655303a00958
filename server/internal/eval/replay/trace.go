package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"snek/server/internal/text"
)

const (
	// MaxTraceBytes bounds a trace, before and after it is unpacked.
	MaxTraceBytes = 128 << 20
	// maxKeystroke is the most that one key inserts: a line break with its indentation.
	maxKeystroke = 40
)

// A Trace is the making of one file.
type Trace struct {
	Start string
	Steps []Step
}

// A Step is an edit. A typed one is an insertion that was made key by key.
type Step struct {
	text.Edit
	Typed bool
}

// Retyping returns the trace of typing a file from top to bottom.
func Retyping(content string) Trace {
	var trace Trace
	at := 0
	for line := range strings.Lines(content) {
		trace.Steps = append(trace.Steps, Step{text.Insert(at, line), true})
		at += len(line)
	}
	return trace
}

// A patch counts code points.
type patch struct {
	at, deleted int
	inserted    string
}

func (p *patch) UnmarshalJSON(raw []byte) error {
	return json.Unmarshal(raw, &[]any{&p.at, &p.deleted, &p.inserted})
}

// ParseTrace reads the JSON of josephg/editing-traces, plain or gzipped. Typos that were erased at once are left out.
func ParseTrace(raw []byte) (Trace, error) {
	if bytes.HasPrefix(raw, []byte("\x1f\x8b")) {
		packed, err := gzip.NewReader(bytes.NewReader(raw))
		if err == nil {
			raw, err = io.ReadAll(io.LimitReader(packed, MaxTraceBytes+1))
		}
		if err != nil {
			return Trace{}, fmt.Errorf("broken gzip: %w", err)
		}
	}
	if len(raw) > MaxTraceBytes {
		return Trace{}, fmt.Errorf("the trace is over the limit of %d MiB", MaxTraceBytes>>20)
	}
	var recording struct {
		StartContent string
		Txns         []struct{ Patches []patch }
	}
	source, _ := text.Decode(raw)
	if err := json.Unmarshal([]byte(source), &recording); err != nil || len(recording.Txns) == 0 {
		return Trace{}, errors.New(`not a trace: it needs "txns", each with "patches" of [position, deleted, inserted]`)
	}
	trace, walk := Trace{Start: recording.StartContent}, walker{doc: text.New(recording.StartContent)}
	for i, txn := range recording.Txns {
		for _, p := range txn.Patches {
			edit, inside := walk.apply(p)
			if !inside {
				return Trace{}, fmt.Errorf("transaction %d of the trace edits outside its text", i)
			}
			trace.add(edit, len(txn.Patches) == 1 && len(edit.Text) <= maxKeystroke)
		}
	}
	return trace, nil
}

// add folds a keystroke into the typing that it continues or corrects.
func (t *Trace) add(edit text.Edit, keystroke bool) {
	if n := len(t.Steps); keystroke && n > 0 {
		last := &t.Steps[n-1]
		if last.Typed && edit.Start >= last.Start && edit.End == last.Start+len(last.Text) {
			last.Text = last.Text[:edit.Start-last.Start] + edit.Text
			return
		}
	}
	t.Steps = append(t.Steps, Step{edit, keystroke && edit.Start == edit.End && text.NonBlankCount(edit.Text) <= 1})
}

// A walker turns code points into bytes. It keeps its place, since most edits are near the last.
type walker struct {
	doc           text.Doc
	point, offset int
}

func (w *walker) apply(p patch) (edit text.Edit, inside bool) {
	if p.at < 0 || p.deleted < 0 || max(p.at, p.deleted) > w.doc.Len() || !w.seek(p.at+p.deleted) {
		return text.Edit{}, false
	}
	end := w.offset
	w.seek(p.at)
	edit = text.Edit{Start: w.offset, End: end, Text: p.inserted}
	w.doc = w.doc.Apply(edit)
	return edit, true
}

func (w *walker) seek(point int) bool {
	for ahead := w.doc.Slice(w.offset, w.offset+max(point-w.point, 0)*utf8.UTFMax); w.point < point && ahead != ""; w.point++ {
		_, size := utf8.DecodeRuneInString(ahead)
		ahead, w.offset = ahead[size:], w.offset+size
	}
	for behind := w.doc.Slice(w.offset-max(w.point-point, 0)*utf8.UTFMax, w.offset); w.point > point; w.point-- {
		_, size := utf8.DecodeLastRuneInString(behind)
		behind, w.offset = behind[:len(behind)-size], w.offset-size
	}
	return w.point == point
}
