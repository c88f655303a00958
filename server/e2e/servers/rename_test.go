package servers_test

import (
	"testing"

	"snek/server/e2e/harness"
)

// In these projects "§" stands for each mention of the one symbol that is renamed.
var (
	jobs = files{
		"job.go": `package main

import "os"

type Job struct{ done bool }

// § ends the job.
func (j *Job) §() { j.done = true }

func run(f *os.File, j *Job) {
	f.Close()
	j.§()
}
`,
		"main.go": `package main

import "os"

func main() {
	job := &Job{}
	defer os.Stdin.Close()
	println("語😀", job.§)
	job.§()
	run(os.Stdin, job)
}
`,
	}
	caches = files{
		"cache.py": `import os


class Cache:
    def §(self, key):
        return key


def read(cache: Cache, opts: dict):
    size = opts.get("size")
    home = os.environ.get("HOME")
    return cache.§(size), cache.§(home)
`,
		"app.py": `from cache import Cache

print("語😀", {}.get(1), Cache().§(1))
`,
	}
	boxes = files{
		"box.ts": `export interface Box {
  §: number;
}

export function grow(box: Box, seen: Set<number>): number {
  return seen.size + box.§;
}
`,
		"app.ts": `import { type Box, grow } from "./box";

const box: Box = { §: 1 };
export const total = ["語😀", new Map().size, box.§, grow(box, new Set())];
`,
	}
)

var renames = []struct {
	contents               files
	file, at, old, updated string
}{
	{jobs, "job.go", "Job) ‸Close", "Close", "Finish"},
	{caches, "cache.py", "def ‸get", "get", "fetch"},
	{boxes, "box.ts", "‸size: number", "size", "volume"},
}

func TestARenameReachesOnlyTheSameSymbol(t *testing.T) {
	for _, c := range renames {
		t.Run(c.file, func(t *testing.T) {
			e := edit(t, c.file, spelt(c.contents, c.old))
			e.change(c.at, c.updated)
			e.wantHint("left")
			e.tabUntil(spelt(c.contents, c.updated))
		})
	}
}

func TestARenameIsFoundInAnEditorThatAsksOnlyAfterTheChange(t *testing.T) {
	for _, c := range renames {
		t.Run(c.file, func(t *testing.T) {
			e := open(t, project(t, spelt(c.contents, c.old)), harness.Config{File: c.file, Before: `require("snek.references").start = function() end`})
			e.change(c.at, c.updated)
			e.wantHint("left")
			e.tabUntil(spelt(c.contents, c.updated))
		})
	}
}

func TestOneKeyAppliesTheWholeRenameAsOneUndoStepAFile(t *testing.T) {
	before := spelt(jobs, "Close")
	e := edit(t, "job.go", before)
	e.change("Job) ‸Close", "Finish")
	e.wantHint("4 left, M-CR all")
	e.Press("<M-CR>")
	e.wantFiles(spelt(jobs, "Finish"))
	e.WantScreen("snek renamed 4 places in 2 files")
	e.wantNoHint()
	e.Want(`vim.fn.expand("%") .. ":" .. vim.fn.line(".")`, "job.go:8")
	if e.box.Read("main.go") != before["main.go"] {
		t.Error("a file was written")
	}
	e.Press("uu:hide buffer main.go<CR>u")
	e.wantFiles(before)
}

func TestTheRestOfARenameMayAllBeInOtherFiles(t *testing.T) {
	contents := files{"a.go": "package main\n\nconst § = 1\n", "b.go": "package main\n\nfunc main() { println(§, §) }\n"}
	e := edit(t, "a.go", spelt(contents, "limit"))
	e.change("‸limit", "bound")
	e.wantHint("b.go:3 · 2 left")
	e.Press("<M-CR>")
	e.wantFiles(spelt(contents, "bound"))
	e.wantNoHint()
}

func TestAnInterfacesMethodIsRenamedInTheTypesThatImplementIt(t *testing.T) {
	contents := files{"a.go": `package main

type Screen interface {
	§()
	Draw()
}

type Light struct{}

func (l *Light) §() {}
func (l *Light) Draw() {}

type Cache struct{}

func (Cache) Clear() {}

func reset(s Screen, c Cache) {
	s.§()
	c.Clear()
}
`}
	e := edit(t, "a.go", spelt(contents, "Clear"))
	e.change("‸Clear", "Wipe")
	e.wantHint("2 left")
	e.tabUntil(spelt(contents, "Wipe"))
}

func TestShorthandKeepsItsMeaning(t *testing.T) {
	const before = "const width = 1;\nconst box = { width };\nexport { box, width };\n"
	e := edit(t, "a.ts", files{"a.ts": before})
	e.change("‸width", "span")
	e.wantHint("left")
	e.tabUntil(files{"a.ts": "const span = 1;\nconst box = { width: span };\nexport { box, span as width };\n"})
}

func TestBracesInTemplatesAndMarkupAreNoShorthand(t *testing.T) {
	contents := files{"a.tsx": "export function Total(§: number) {\n  const label = `Total: ${§}`;\n  return <p title={label}>We have {§} left</p>;\n}\n"}
	e := edit(t, "a.tsx", spelt(contents, "count"))
	e.change("Total(‸count", "amount")
	e.wantHint("left")
	e.tabUntil(spelt(contents, "amount"))
}

func TestARenameLeavesExcludedAndReadOnlyFilesAlone(t *testing.T) {
	contents := spelt(jobs, "Close")
	contents[".snekignore"], contents["private.go"] = "private.go\n", "package main\n\nvar end = (*Job).Close\n"
	e := open(t, project(t, contents), harness.Config{File: "job.go", Before: `vim.cmd("autocmd BufRead main.go setlocal readonly")`})
	e.change("Job) ‸Close", "Finish")
	e.wantHint("4 left")
	e.Press("<M-CR>")
	e.WantScreen("snek renamed 2 places in 1 file, but not in main.go")
	e.wantFiles(files{"job.go": spelt(jobs, "Finish")["job.go"], "main.go": contents["main.go"], "private.go": contents["private.go"]})
}

func TestARenameMayBeginAtAUseAndGoOnWhileTyping(t *testing.T) {
	contents := files{"a.py": "def mean(total, §):\n    if §:\n        return total // §\n\n\ndef other(count):\n    return count\n"}
	e := edit(t, "a.py", spelt(contents, "count"))
	e.change("if ‸count", "length")
	e.wantHint("left")
	e.tabUntil(spelt(contents, "length"))
	e.goTo("total, ‸length")
	e.Press("i")
	e.Type("max_")
	e.wantHint("left")
	e.tabUntil(spelt(contents, "max_length"))
}

func TestChoosingAnotherSymbolIsNoRename(t *testing.T) {
	e := edit(t, "a.py", files{"a.py": "def area(width, height):\n    print(width)\n    return width * height\n"})
	e.change("print(‸width", "height")
	e.wantNoHint()
}

func TestADismissedRenameComesBackOnRequest(t *testing.T) {
	e := edit(t, "cache.py", spelt(caches, "get"))
	e.change("def ‸get", "fetch")
	e.wantHint("3 left")
	e.Press("<Esc>")
	e.wantNoHint()
	e.Press(ask)
	e.tabUntil(spelt(caches, "fetch"))
}
