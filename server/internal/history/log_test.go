package history_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"snek/server/internal/history"
	"snek/server/internal/text"
)

// A desk is a user with some files and their log.
type desk struct {
	history.Log
	files map[string]text.File
	now   time.Time
}

const source = "red = 1\ngreen = 2\ntrace(n)\nblue = 3\n"

func newDesk() *desk {
	d := &desk{files: map[string]text.File{}}
	for _, name := range []string{"a", "b"} {
		d.files[name] = text.File{URI: name, Path: name, Doc: text.New(source)}
	}
	return d
}

func (d *desk) apply(name string, edit text.Edit, accepted bool) {
	before, after := d.files[name], d.files[name]
	after.Doc = before.Doc.Apply(edit)
	d.files[name], d.now = after, d.now.Add(100*time.Millisecond)
	d.Log = d.Record(text.Change{Before: before, After: after, Edit: edit.Minimal(before.Doc), At: d.now, Accepted: accepted})
}

// edit returns the edit that replaces the first old in a file.
func (d *desk) edit(name, old, updated string) text.Edit {
	at := strings.Index(d.files[name].Doc.String(), old)
	return text.Edit{Start: at, End: at + len(old), Text: updated}
}

func (d *desk) paste(name, old, updated string)  { d.apply(name, d.edit(name, old, updated), false) }
func (d *desk) accept(name, old, updated string) { d.apply(name, d.edit(name, old, updated), true) }

// retype erases old and types updated, a key at a time.
func (d *desk) retype(name, old, updated string) {
	edit := d.edit(name, old, updated)
	for end := edit.End; end > edit.Start; end-- {
		d.apply(name, text.Edit{Start: end - 1, End: end}, false)
	}
	for at, key := range updated {
		d.apply(name, text.Insert(edit.Start+at, string(key)), false)
	}
}

func (d *desk) entries() string {
	var all []string
	for _, entry := range d.Entries() {
		how := map[bool]string{true: " accepted"}[entry.Accepted]
		all = append(all, fmt.Sprintf("%s:%s>%s%s", entry.After.Path, entry.Removed(), entry.Edit.Text, how))
	}
	return strings.Join(all, "|")
}

func TestEntries(t *testing.T) {
	for name, c := range map[string]struct {
		do   func(*desk)
		want string
	}{
		"keys merge":           {func(d *desk) { d.retype("a", "red", "pinж") }, "a:red>pinж"},
		"one line merges":      {func(d *desk) { d.retype("a", "red", "x"); d.retype("a", "1", "9") }, "a:red = 1>x = 9"},
		"new lines merge":      {func(d *desk) { d.retype("a", "3", "4\nmore\nyet") }, "a:3>4\nmore\nyet"},
		"other lines do not":   {func(d *desk) { d.retype("a", "1", "7"); d.retype("a", "2", "8") }, "a:1>7|a:2>8"},
		"other files do not":   {func(d *desk) { d.paste("a", "1", "7"); d.paste("b", "1", "8"); d.paste("a", "7", "9") }, "a:1>7|b:1>8|a:7>9"},
		"a pause splits":       {func(d *desk) { d.paste("a", "1", "7"); d.now = d.now.Add(time.Minute); d.paste("a", "7", "8") }, "a:1>7|a:7>8"},
		"an accept is its own": {func(d *desk) { d.paste("b", "1", "7"); d.accept("b", "red", "x") }, "b:1>7|b:red>x accepted"},
		"ghost text is typing": {func(d *desk) { d.retype("a", "red", "pi"); d.accept("a", "pi", "pink") }, "a:red>pink"},
		"undo cancels":         {func(d *desk) { d.paste("a", "2", "8"); d.retype("a", "red", "x"); d.paste("a", "x", "red") }, "a:2>8"},
		"undo cancels in turn": {func(d *desk) {
			d.paste("a", "1", "7")
			d.accept("a", "3", "9")
			d.paste("b", "2", "8")
			d.now = d.now.Add(time.Hour)
			d.paste("a", "9", "3")
			d.paste("a", "7", "1")
		}, "b:2>8"},
		"a huge change resets its file": {func(d *desk) {
			d.paste("a", "1", "7")
			d.paste("b", "1", "8")
			d.paste("a", "3", strings.Repeat("x", 10_000))
		}, "b:1>8"},
	} {
		d := newDesk()
		if c.do(d); d.entries() != c.want {
			t.Errorf("%s: got %q, want %q", name, d.entries(), c.want)
		}
	}
}

func TestForgetLeavesNothingOfAFileAndOlderLogsUnchanged(t *testing.T) {
	d := newDesk()
	d.paste("b", "2", "8")
	d.paste("a", "trace(n)\n", "")
	older := *d
	d.Log = d.Forget("a")
	d.paste("b", "8", "9")
	if d.entries() != "b:2>9" || len(d.Actions()) != 2 || older.entries() != "b:2>8|a:trace(n)\n>" || older.Actions()[1].Path != "a" {
		t.Errorf("now %q with %+v; before %q", d.entries(), d.Actions(), older.entries())
	}
}

func TestActions(t *testing.T) {
	d := newDesk()
	d.retype("a", "green", strings.Repeat("x", 20))
	d.retype("b", "2", "é")
	d.paste("b", "blue", "")
	d.paste("b", "red", "pink")
	d.Log = d.Move(d.files["a"], 0, d.now).Move(d.files["a"], 9, d.now)
	var got []string
	for _, action := range d.Actions() {
		kind := []string{"char", "text", "-char", "-text", "move"}[action.Kind]
		got = append(got, fmt.Sprintf("%s %s:%d@%d", kind, action.Path, action.Line, action.Offset))
	}
	const want = "char a:1@28|-char b:1@16|char b:1@18|-text b:3@28|text b:0@4|move a:1@9"
	if len(got) != 16 || strings.Join(got[10:], "|") != want {
		t.Errorf("got %q, want 16 that end in %q", got, want)
	}
}

func TestUndoes(t *testing.T) {
	deleteTrace := func(d *desk) { d.paste("a", "trace(n)\n", "") }
	for name, c := range map[string]struct {
		do           func(*desk)
		old, updated string
		want         bool
	}{
		"a deleted line":          {deleteTrace, "blue", "trace(n)\nblue", true},
		"with other indentation":  {deleteTrace, "blue", "  trace(n)\nblue", true},
		"another line":            {deleteTrace, "blue", "trace(m)\nblue", false},
		"the line in a new place": {deleteTrace, "green", "trace(n)\ngreen", false},
		"a rename":                {func(d *desk) { d.retype("a", "red", "pink") }, "pink = 1", "red = 1", true},
		"an earlier edit":         {func(d *desk) { deleteTrace(d); d.retype("a", "red", "crimson") }, "blue", "trace(n)\nblue", true},
		"an accept that was undone": {
			func(d *desk) { d.accept("a", "blue", "navy"); d.paste("a", "navy", "blue") }, "blue", "navy", true,
		},
		"another file's edit": {func(d *desk) { d.paste("b", "red", "tan") }, "red", "red", false},
		"indentation":         {func(d *desk) { d.paste("a", "blue", "  blue") }, "  blue", "blue", true},
		"more indentation":    {func(d *desk) { d.paste("a", "blue", "  blue") }, "blue", "  blue", false},
	} {
		d := newDesk()
		if c.do(d); d.Undoes(d.files["a"], d.edit("a", c.old, c.updated)) != c.want {
			t.Errorf("%s: want %v", name, c.want)
		}
	}
}

func TestEntriesAlwaysReplayToTheCurrentText(t *testing.T) {
	r, d := rand.New(rand.NewPCG(3, 4)), newDesk()
	for range 5000 {
		name := []string{"a", "a", "b"}[r.IntN(3)]
		size := d.files[name].Doc.Len()
		start := r.IntN(size + 1)
		d.apply(name, text.Edit{Start: start, End: min(start+r.IntN(3), size), Text: []string{"", "x", "y", "\n"}[r.IntN(4)]}, r.IntN(4) == 0)
		texts := map[string]string{}
		for _, entry := range d.Entries() {
			before, after := entry.Before.Doc.String(), entry.After.Doc.String()
			if last, seen := texts[entry.After.URI]; seen && last != before || before == after || entry.Before.Doc.Apply(entry.Edit).String() != after {
				t.Fatalf("%+v does not lead from %q by %q to %q", entry.Edit, last, before, after)
			}
			texts[entry.After.URI] = after
		}
		if last, seen := texts[name]; seen && last != d.files[name].Doc.String() || len(d.Entries()) > 32 {
			t.Fatalf("%d entries end at %q, not %q", len(d.Entries()), last, d.files[name].Doc)
		}
	}
}
