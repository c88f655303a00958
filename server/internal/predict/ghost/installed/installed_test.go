package installed

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// machine writes files under a new folder, with a user's home in home/, programs in usr/bin/ and a project in project/.
func machine(t *testing.T, files map[string]string) (top string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range []string{"GOROOT", "GOPATH", "GOMODCACHE", "RUSTUP_HOME", "CARGO_HOME", "VIRTUAL_ENV"} {
		t.Setenv(name, "")
	}
	t.Setenv("HOME", filepath.Join(top, "home"))
	t.Setenv("PATH", filepath.Join(top, "home/.pyenv/shims")+":"+filepath.Join(top, "usr/bin"))
	for name, content := range files {
		path := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if target, ok := strings.CutPrefix(content, "-> "); ok {
			err = os.Symlink(filepath.Join(top, target), path)
		} else {
			err = os.WriteFile(path, []byte(content), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return top
}

func texts(family, top string) (found []string) {
	for file := range Find(family, filepath.Join(top, "project")).Files(func(string) bool { return false }) {
		found = append(found, strings.TrimSpace(file.Text[file.From:]))
	}
	slices.Sort(found)
	return found
}

func TestFindsTheStandardLibraryAndTheDependencies(t *testing.T) {
	for family, files := range map[string]map[string]string{
		"go": {
			"usr/bin/go": "-> opt/go/bin/go", "opt/go/bin/go": "", "opt/go/src/fmt/print.go": "// A licence.\n\npackage fmt\nstandard\n",
			"opt/go/src/fmt/testdata/a.go": "data\n", "opt/go/src/fmt/z.go": "// Code generated. DO NOT EDIT.\npackage fmt\n",
			"project/go.mod": "module m\r\n\r\nrequire example.com/Big v1.0.0\r\nrequire example.com/far v1.0.0 // indirect\r\n",
			"home/go/pkg/mod/example.com/!big@v1.0.0/a.go": "dependency\n", "home/go/pkg/mod/example.com/far@v1.0.0/a.go": "indirect\n",
		},
		"python": {
			"home/.pyenv/shims/python3": "", "home/.pyenv/versions/3.9.1/lib/python3.9/os.py": "old\n",
			"home/.pyenv/versions/3.12.1/lib/python3.12/os.py":                    "standard\n",
			"home/.pyenv/versions/3.12.1/lib/python3.12/site-packages/other/a.py": "other\n",
			"project/.venv/lib/python3.12/site-packages/a/a.py":                   "dependency\n",
		},
		"rust": {
			"home/.rustup/toolchains/stable/lib/rustlib/src/rust/library/core/a.rs": "standard\n",
			"project/Cargo.toml":                         "[dependencies]\nnear = \"1\"\n",
			"project/Cargo.lock":                         "[[package]]\r\nname = \"near\"\r\nversion = \"1.2.0\"\r\nsource = \"r\"\r\n[[package]]\r\nname = \"far\"\r\nversion = \"1.0.0\"\r\nsource = \"r\"\r\n",
			"home/.cargo/registry/src/r/near-1.2.0/a.rs": "dependency\n", "home/.cargo/registry/src/r/far-1.0.0/a.rs": "indirect\n",
		},
		"javascript": {
			"usr/bin/node": "", "usr/lib/node_modules/npm/a.js": "standard\n",
			"project/package.json":           "\ufeff" + `{"devDependencies": {"@a/b": "1", "linked": "1", "../../private": "1"},}`,
			"project/node_modules/@a/b/a.ts": "dependency\n", "project/node_modules/@a/b/min.js": strings.Repeat("a;", 200) + "\n",
			"project/node_modules/linked": "-> private", "private/a.js": "private\n",
		},
	} {
		t.Run(family, func(t *testing.T) {
			if got := texts(family, machine(t, files)); !slices.Equal(got, []string{"dependency", "standard"}) {
				t.Errorf("read %q", got)
			}
		})
	}
}

func TestBrokenManifestsNameNothing(t *testing.T) {
	top := machine(t, map[string]string{"project/go.mod": "require (", "project/package.json": "[", "project/Cargo.lock": "\x00"})
	for _, family := range Families {
		if library := Find(family, filepath.Join(top, "project")); !library.IsEmpty() {
			t.Errorf("found %+v", library)
		}
	}
}

const rustPage = `<h1>a.rs</h1><pre class="rust"><code><a href=#1 id=1>1</a><span class="kw">fn </span>f() -&gt; u8 {
<a href=#2 id=2>2</a>    <span class="number">7</span> }
</code></pre>
`

func TestReadsRustFromItsDocumentation(t *testing.T) {
	top := machine(t, map[string]string{"usr/bin/rustc": "", "usr/share/doc/rust/html/src/core/a.rs.html": rustPage})
	if got := texts("rust", top); !slices.Equal(got, []string{"fn f() -> u8 {\n    7 }"}) {
		t.Errorf("read %q", got)
	}
}

func FuzzSourceIn(f *testing.F) {
	f.Add(rustPage)
	f.Fuzz(func(t *testing.T, page string) {
		if source := sourceIn(page); !strings.Contains(page, "&") && strings.Contains(source, "<") {
			t.Errorf("left markup in %q", source)
		}
	})
}
