package context_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
)

var (
	fileNames = []string{"a.py", "b.py", "c.py", "d.py", "sub/e.py", "sub/f.py"}
	// ruleFiles are relative to the workspace. The last is in JSON.
	ruleFiles = []string{".snekignore", ".gitignore", ".git/info/exclude", "../config/git/ignore", settingsFile}
)

const settingsFile = ".snek/config.json"

// A walk is a user who works at random, with a record of which files each canary is in.
type walk struct {
	t      *testing.T
	random *rand.Rand
	box    *harness.Box
	model  *harness.Model
	client pushed

	open map[string]*harness.Document
	// buffers and saved hold each file's text, and holders the files that have had each canary.
	buffers, saved map[string]string
	holders        map[string]map[string]bool
	rules          map[string][]string
	broken         bool
	// sentinels has a document for each rule file. Each write of the file flips its verdict, which shows that the daemon has read it.
	sentinels map[string]*harness.Document
	checked   int
	// withheld counts the canaries that were looked for, and sent those that a model rightly got.
	withheld, sent int
	steps          []string
}

func TestACanaryInAnExcludedFileIsInNoRequestOrLog(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			box, model := start(t)
			model.Handle(func(r mockmodel.Request) mockmodel.Reply {
				return mockmodel.Reply{Text: fmt.Sprint("answer", r.Index, ")")}
			})
			w := &walk{
				t: t, random: rand.New(rand.NewPCG(seed, 1)), box: box, model: model,
				buffers: map[string]string{}, saved: map[string]string{}, holders: map[string]map[string]bool{}, rules: map[string][]string{},
			}
			box.Write(settingsFile, "{}")
			box.Write("sub/keep", "")
			w.connect()
			actions := []func(){
				w.openFile, w.openFile, w.edit, w.edit, w.edit, w.save, w.closeFile, w.rename, w.saveAs,
				w.accept, w.cycle, w.changeRule, w.changeRule, w.breakOrMendSettings, w.restart,
			}
			for range 70 {
				pick(w, actions)()
				w.ask()
				w.check()
			}
			if wantOut(t, box.Log(), canary); w.withheld == 0 || w.sent == 0 {
				t.Errorf("the walk proves nothing: %d canaries withheld and %d sent", w.withheld, w.sent)
			}
		})
	}
}

func pick[T any](w *walk, from []T) T { return from[w.random.IntN(len(from))] }

func (w *walk) note(step ...any) { w.steps = append(w.steps, fmt.Sprintln(step...)) }

func (w *walk) connect() {
	w.client, w.open, w.sentinels = connectPushed(w.t, w.box), map[string]*harness.Document{}, map[string]*harness.Document{}
	for i, file := range ruleFiles {
		w.sentinels[file] = w.client.Open(fmt.Sprint("sentinel", i), "")
	}
	for _, name := range slices.Sorted(maps.Keys(w.buffers)) {
		w.open[name] = w.client.Open(name, w.buffers[name])
	}
}

func (w *walk) anyOpen() (name string, ok bool) {
	if len(w.open) == 0 {
		return "", false
	}
	return pick(w, slices.Sorted(maps.Keys(w.open))), true
}

// withCanary returns lines that hold a new canary, and that every source of context would take.
func (w *walk) withCanary(name string) string {
	mark := fmt.Sprintf("%s_%d_", canary, len(w.holders))
	w.holders[mark] = map[string]bool{name: true}
	return ")\n" + bait(mark) + baited
}

func (w *walk) openFile() {
	if name := pick(w, fileNames); w.open[name] == nil {
		w.note("open", name)
		w.buffers[name] = w.saved[name] + w.withCanary(name)
		w.open[name] = w.client.Open(name, w.buffers[name])
	}
}

func (w *walk) typeIn(name, text string) {
	w.buffers[name] += text
	w.open[name].Type(text)
}

func (w *walk) edit() {
	if name, ok := w.anyOpen(); ok {
		w.note("edit", name)
		w.typeIn(name, w.withCanary(name))
	}
}

func (w *walk) write(name string) {
	w.saved[name] = w.buffers[name]
	w.box.Write(name, w.saved[name])
}

func (w *walk) save() {
	if name, ok := w.anyOpen(); ok {
		w.note("save", name)
		w.write(name)
	}
}

func (w *walk) closeFile() {
	if name, ok := w.anyOpen(); ok {
		w.note("close", name)
		harness.Check(w.t, w.client.DidClose(w.open[name].URI))
		delete(w.open, name)
		delete(w.buffers, name)
	}
}

func (w *walk) saveAs() { w.giveNewName(false) }
func (w *walk) rename() { w.giveNewName(true) }

// giveNewName moves a buffer to an unused name. Half of the time the editor reports the rename.
func (w *walk) giveNewName(removeOld bool) {
	old, ok := w.anyOpen()
	name := pick(w, fileNames)
	if !ok || w.open[name] != nil || w.saved[name] != "" {
		return
	}
	w.note("give", old, "the name", name, "and remove the old file:", removeOld)
	if w.random.IntN(2) == 0 {
		w.client.tell("workspace/didRenameFiles", object{"files": []object{{"oldUri": w.open[old].URI, "newUri": lspclient.FileURI(w.box.Path(name))}}})
	}
	harness.Check(w.t, w.client.DidClose(w.open[old].URI))
	w.buffers[name] = w.buffers[old]
	delete(w.open, old)
	delete(w.buffers, old)
	w.write(name)
	w.open[name] = w.client.Open(name, w.buffers[name])
	if removeOld && w.saved[old] != "" {
		harness.Check(w.t, os.Remove(w.box.Path(old)))
		delete(w.saved, old)
		w.awaitIndex()
	}
	for mark, files := range w.holders {
		if strings.Contains(w.buffers[name], mark) {
			files[name], files[old] = true, strings.Contains(w.saved[old], mark)
		}
	}
}

// awaitIndex returns once the index has followed the disk, which it hears of from the watcher.
func (w *walk) awaitIndex() {
	harness.Becomes(w.t, "the index is being built", false, func() bool { return w.box.Status().Index.Building })
	word := fmt.Sprint("indexed_mark_", len(w.steps))
	w.box.Write("mark.py", "def "+word+"(is_indexed):\n    pass\n")
	doc := w.client.Open("asking.py", word+"(")
	harness.Eventually(w.t, "the index has the mark", func() bool {
		var prompt json.RawMessage
		harness.Check(w.t, w.client.Call("snek/prompt", object{"uri": doc.URI, "line": 0, "character": doc.Cursor.Character}, &prompt))
		return w.broken || strings.Contains(string(prompt), word+"(is_indexed)")
	})
	harness.Check(w.t, w.client.DidClose(doc.URI))
}

func (w *walk) accept() {
	shown := w.client.suggestion()
	for name, doc := range w.open {
		if doc.URI == shown.URI && len(shown.Edits) > 0 {
			w.note("accept in", name)
			w.client.tell("snek/accept", object{"id": shown.ID})
			w.typeIn(name, shown.Edits[0].Text)
		}
	}
}

func (w *walk) cycle() {
	w.note("cycle")
	w.client.tell("snek/cycle", object{"step": 1})
}

func toggled(list []string, item string) []string {
	if at := slices.Index(list, item); at >= 0 {
		return slices.Delete(list, at, at+1)
	}
	return append(list, item)
}

func (w *walk) changeRule() {
	at, name := w.random.IntN(len(ruleFiles)), pick(w, fileNames)
	file, sentinel := ruleFiles[at], fmt.Sprint("sentinel", at)
	if w.broken {
		return
	}
	w.note("toggle", name, "in", file)
	w.rules[file] = toggled(toggled(w.rules[file], name), sentinel)
	w.writeRules(file)
	w.client.awaitCleared(w.sentinels[file], !slices.Contains(w.rules[file], sentinel))
	// What was on screen under the old rules is shown late, and cycled.
	w.client.tell("snek/shown", object{"id": w.client.suggestion().ID})
	w.cycle()
}

func (w *walk) writeRules(file string) {
	content := strings.Join(w.rules[file], "\n") + "\n"
	if file == settingsFile {
		encoded, _ := json.Marshal(object{"privacy": object{"exclude": append([]string{}, w.rules[file]...)}})
		content = string(encoded)
	}
	w.box.Write(file+".new", content)
	harness.Check(w.t, os.Rename(w.box.Path(file+".new"), w.box.Path(file)))
}

func (w *walk) breakOrMendSettings() {
	if !w.broken && w.random.IntN(2) == 0 {
		return
	}
	witness := w.client.Open(fmt.Sprint("witness", len(w.steps)), "")
	w.client.awaitCleared(witness, !w.broken)
	if w.broken = !w.broken; w.broken {
		w.box.Write(settingsFile, pick(w, []string{`{"privacy": {"exclude": [`, `{"privacy": {"exclude": 7}}`, `{"privacy": {"exlude": ["a.py"]}}`}))
	} else {
		w.writeRules(settingsFile)
	}
	w.note("settings broken:", w.broken)
	w.client.awaitCleared(witness, !w.broken)
}

func (w *walk) restart() {
	w.note("restart")
	harness.Check(w.t, w.client.Close())
	w.box.WantGone(w.box.Signal(syscall.SIGKILL))
	w.connect()
}

// ask has a model asked from one of the open files.
func (w *walk) ask() {
	w.client.settle()
	if name, ok := w.anyOpen(); ok {
		w.note("ask in", name)
		w.client.trigger(w.open[name])
		w.client.settle()
		w.client.tell("snek/shown", object{"id": w.client.suggestion().ID})
		w.client.settle()
	}
}

func (w *walk) excluded(name string) bool {
	return w.broken || slices.Contains(slices.Concat(slices.Collect(maps.Values(w.rules))...), name)
}

// check looks through the requests since the last check for each canary that is in excluded files only.
func (w *walk) check() {
	requests := w.model.Requests()[w.checked:]
	w.checked += len(requests)
	for mark, files := range w.holders {
		allowed := false
		for name, holds := range files {
			allowed = allowed || holds && !w.excluded(name)
		}
		for _, request := range requests {
			switch seen := strings.Contains(request.Raw, mark); {
			case seen && !allowed:
				w.t.Fatalf("%s of %v was sent under %v, after:\n%s\n%s", mark, files, w.rules, strings.Join(w.steps, ""), request.Prompt())
			case seen:
				w.sent++
			case !allowed:
				w.withheld++
			}
		}
	}
}
