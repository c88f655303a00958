package fix

import (
	"strings"
	"testing"

	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

func pythonFile(content string) text.File {
	return text.File{URI: "file:///w/shop/cart/a.py", Path: "shop/cart/a.py", Language: "python", Doc: text.New(content)}
}

func TestAPythonImportGoesWhereAPersonWouldPutIt(t *testing.T) {
	path := binding{module: "pathlib", item: "Path"}
	for _, c := range []struct {
		// In marked, the added text is between « and ».
		marked string
		b      binding
	}{
		{"«import os\n\n»x = 1\n", binding{module: "os"}},
		{"#!/bin/env python\n\"\"\"Doc.\n\nimport this\n\"\"\"\n«\nimport os\n»\nx = 1\n", binding{module: "os"}},
		{"from __future__ import annotations\n«\nimport os\n»\nx = 1\n", binding{module: "os"}},
		{"import json\n«import os\n»import sys\n", binding{module: "os"}},
		{"import sys\n«from pathlib import Path\n»from .b import c\n", path},
		{"from pathlib import «Path, »PurePath  # both\n", path},
		{"from pathlib import (\n    A«,\n    Path»,\n)\n", path},
		{"from pathlib import A\n«from pathlib import Path\n»from pathlib import Z\n", path},
		{"«from ..money import Price\n\n»x = 1\n", binding{module: ".money", item: "Price"}},
	} {
		before, rest, _ := strings.Cut(c.marked, "«")
		added, after, _ := strings.Cut(rest, "»")
		file := pythonFile(before + after)
		edits, _ := pythonImport(file, c.b, "/w/shop/b.py")
		if got := file.Doc.Apply(edits...).String(); got != before+added+after {
			t.Errorf("got %q, want %q", got, c.marked)
		}
	}
}

func TestAScriptImportIsCopiedInItsOwnStyle(t *testing.T) {
	for other, want := range map[string]string{
		"import x, {type y} from 'pkg';":                "import x from 'pkg';",
		"import * as x from \"pkg\"":                    "import * as x from \"pkg\"",
		"import {\n\ta,\n\ttype x,\n} from './lib.js';": "import {type x} from '../lib.js';",
		"import type { a, b as x } from './t/lib';":     "import type { b as x } from './lib';",
	} {
		b, _ := scriptBinding("/w/b.ts", other, "x")
		for before, after := range map[string]string{"'use client';\n": "", "import a from 'a'; // first\n": "\nx();\n"} {
			file := text.File{URI: "file:///w/t/a.ts", Language: "typescript", Doc: text.New(before + after)}
			edits, _ := scriptImport(file, b, "/w/b.ts")
			if got := file.Doc.Apply(edits...).String(); got != before+want+"\n"+after {
				t.Errorf("%q gave %q", other, got)
			}
		}
	}
}

func FuzzImports(f *testing.F) {
	f.Add("from a import (b,\n c as d)\nimport e.f\n", "d")
	f.Add("import (\n\tx \"a/b/v2\"\n)\nimport {c as d} from './e.js'\n", "x")
	f.Fuzz(func(t *testing.T, content, name string) {
		for _, id := range []string{"go", "python", "typescript", "rust"} {
			bindingOf(syntax.ByID(id), "/w/a", content, "n"+name)
		}
		edits, _ := pythonImport(pythonFile(content), binding{module: "a", item: "n"}, "/w/b.py")
		if len(edits) != 1 || edits[0].Start != edits[0].End || edits[0].End > len(content) {
			t.Errorf("the edits are %+v", edits)
		}
	})
}
