package repeat

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"snek/server/internal/text"
)

// In testdata, "=== " starts a case and ">>> " a file. «old¦new» is an edit that
// the user makes, and ‹N old¦new› is part of the Nth offer. No offer may follow the last.
var mark = regexp.MustCompile(`(?s)«([^¦]*)¦([^»]*)»|‹(\d+) ([^¦]*)¦([^›]*)›`)

// after returns a file's text once the user's edits and some offers are made, and the user's edits in turn.
func after(marked string, offers int) (content string, edits []text.Edit) {
	end := 0
	for _, at := range mark.FindAllStringSubmatchIndex(marked, -1) {
		part := func(n int) string { return marked[at[2*n]:at[2*n+1]] }
		content, end = content+marked[end:at[0]], at[1]
		switch {
		case at[2] >= 0 && offers < 0:
			content += part(1)
		case at[2] >= 0:
			edits = append(edits, text.Edit{Start: len(content), End: len(content) + len(part(1)), Text: part(2)})
			content += part(2)
		default:
			if n, _ := strconv.Atoi(part(3)); n <= offers {
				content += part(5)
			} else {
				content += part(4)
			}
		}
	}
	return content + marked[end:], edits
}

// ways are the ways in which editors make an edit.
var ways = map[string]func(*editor, text.Edit){
	"at once": (*editor).splice,
	"cut and typed": func(e *editor, edit text.Edit) {
		e.splice(text.Edit{Start: edit.Start, End: edit.End})
		e.press(edit.Text)
		e.escape()
	},
	"erased and typed after a pause": func(e *editor, edit text.Edit) {
		for e.Cursor = edit.End; e.Cursor > edit.Start; {
			_, size := utf8.DecodeLastRuneInString(e.File.Doc.Slice(edit.Start, e.Cursor))
			e.splice(text.Edit{Start: e.Cursor - size, End: e.Cursor})
		}
		e.now = e.now.Add(time.Minute)
		e.press(edit.Text)
		e.escape()
	},
}

func TestWalks(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txt")
	if len(names) == 0 {
		t.Fatal("no cases")
	}
	for _, name := range names {
		raw, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, script := range strings.Split("\n"+string(raw), "\n=== ")[1:] {
			sections := strings.Split(script, "\n>>> ")
			for way, edit := range ways {
				t.Run(sections[0]+"/"+way, func(t *testing.T) { walk(t, sections[1:], edit) })
			}
		}
	}
}

// TestRandomEdits moves pieces of the cases about, and takes whatever is offered.
func TestRandomEdits(t *testing.T) {
	var all string
	for _, name := range []string{"testdata/renames.txt", "testdata/edits.txt"} {
		raw, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		content, _ := after(string(raw), -1)
		all += content
	}
	random, runes, offers := rand.New(rand.NewPCG(1, 2)), []rune(all), 0
	piece := func(most int) string {
		start := random.IntN(len(runes) - most)
		return string(runes[start : start+random.IntN(most)])
	}
	for n := range 300 {
		e := editorOn(t, []string{"a.py", "a.c", "a.go", "a.lua"}[n%4], strings.Repeat(piece(300), 2))
		e.Manual = n%3 > 0
		for range 8 {
			current := []rune(e.File.Doc.String())
			start := random.IntN(len(current) + 1)
			end := min(len(current), start+random.IntN(3)*random.IntN(8))
			e.splice(text.Edit{Start: len(string(current[:start])), End: len(string(current[:end])), Text: piece(1 + random.IntN(12))})
			if p := e.predict(); len(p.Edits) > 0 {
				if offers++; e.History.Undoes(p.File, p.Edits[0]) || !utf8.ValidString(p.File.Doc.Apply(p.Edits...).String()) {
					t.Fatalf("%+v in %q undoes an edit or cuts a character", p.Edits, p.File.Doc.String())
				}
				e.accept(p)
			}
		}
	}
	if offers == 0 {
		t.Error("nothing was offered")
	}
}

func walk(t *testing.T, sections []string, edit func(*editor, text.Edit)) {
	marked, files := map[string]string{}, map[string]string{}
	for _, section := range sections {
		name, content, _ := strings.Cut(section, "\n")
		marked[name] = content
		files[name], _ = after(content, -1)
	}
	e := newEditor(t, files)
	for _, section := range sections {
		name, _, _ := strings.Cut(section, "\n")
		_, edits := after(marked[name], 0)
		for _, next := range edits {
			e.visit(name, files[name])
			edit(e, next)
		}
	}
	for n := 1; ; n++ {
		p, more := e.predict(), strings.Contains(strings.Join(sections, ""), "‹"+strconv.Itoa(n)+" ")
		if len(p.Edits) == 0 {
			if more {
				e.Manual = true
				t.Fatalf("offer %d is missing; a manual request gives %q at %.2f", n, e.offered(), e.predict().Confidence)
			}
			return
		}
		line := e.offered()
		e.accept(p)
		want, _ := after(marked[e.File.Path], n)
		if e.File.Doc.String() != want {
			t.Fatalf("offer %d is %q in %s at %.2f", n, line, e.File.Path, p.Confidence)
		}
	}
}
