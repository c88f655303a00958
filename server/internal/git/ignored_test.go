package git

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func checkIgnored(t *testing.T, dir, yes, no string) {
	t.Helper()
	got, err := Ignored(t.Context(), dir, strings.Fields(yes+" "+no))
	must(t, err)
	if names := slices.Sorted(maps.Keys(got)); !slices.Equal(names, slices.Sorted(strings.FieldsSeq(yes))) {
		t.Errorf("ignored %v, want %s", names, yes)
	}
}

func checkListed(t *testing.T, dir, want string) {
	t.Helper()
	got, err := ListFiles(t.Context(), dir)
	must(t, err)
	if !slices.Equal(got, strings.Fields(want)) {
		t.Errorf("listed %v, want %s", got, want)
	}
}

func TestIgnoreFilesHoldWithAndWithoutGit(t *testing.T) {
	for name, prepare := range map[string]func(t *testing.T, dir string){
		"repository":   func(t *testing.T, dir string) { plainGit(t, dir, "init") },
		"plain folder": func(*testing.T, string) {},
		"git refuses": func(t *testing.T, dir string) {
			plainGit(t, dir, "init")
			write(t, dir, map[string]string{".git/config": "[broken"})
		},
		"git is missing": func(t *testing.T, dir string) {
			plainGit(t, dir, "init")
			t.Setenv("PATH", t.TempDir())
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder(t, map[string]string{
				".gitignore": "\ufeff*.secret\r\nbuild/\r\n", "src/.gitignore": "!open.secret\n/gen\n",
				"a.secret": "", "build/a.go": "", "src/open.secret": "", "src/gen/a.go": "", "src/ж.go": "", "a.mine": "", ":(top)a.go": "",
			})
			write(t, os.Getenv("HOME"), map[string]string{".config/git/ignore": "*.mine\n"})
			must(t, os.Symlink("src", filepath.Join(dir, "link")))
			prepare(t, dir)
			checkListed(t, dir, ".gitignore :(top)a.go src/.gitignore src/open.secret src/ж.go")
			checkIgnored(t, dir, "a.secret new/b.secret :(x).secret *.secret build/a.go src/gen/a.go a.mine", "src/open.secret src/ж.go gen link/a.go ../a.secret")
			if name != "plain folder" {
				checkListed(t, filepath.Join(dir, "build"), "")
				checkIgnored(t, filepath.Join(dir, "src"), "b.secret", "open.secret")
			}
		})
	}
}

func TestATrackedFileIsNotIgnoredAndADeletedOneIsNotListed(t *testing.T) {
	dir := repository(t, map[string]string{"i.log": "", "gone": ""})
	commitAll(t, dir)
	must(t, os.Remove(filepath.Join(dir, "gone")))
	write(t, dir, map[string]string{".git/info/exclude": "*.log\n", "[id].log": ""})
	checkListed(t, dir, "i.log")
	checkIgnored(t, dir, "[id].log", "i.log")
}

func TestInnerRepositoriesAnswerForThemselves(t *testing.T) {
	dir := repository(t, map[string]string{".gitignore": "*.outer\nhidden/\n"})
	for _, inner := range []string{"sub", "absent", "hidden", "nested"} {
		path := filepath.Join(dir, inner)
		write(t, path, map[string]string{".gitignore": "*.inner\n", "a.go": "", "a.inner": ""})
		plainGit(t, path, "init")
		commitAll(t, path)
	}
	plainGit(t, dir, "add", "sub", "absent")
	must(t, os.RemoveAll(filepath.Join(dir, "absent")))
	checkListed(t, dir, ".gitignore nested/.gitignore nested/a.go sub/.gitignore sub/a.go")
	checkIgnored(t, dir, "a.outer sub/a.inner nested/a.inner hidden/a.go absent/a.outer", "a.inner sub/a.go nested/a.go absent/a.go")
}

func TestAnOversizedIgnoreFileHidesItsFolder(t *testing.T) {
	dir := folder(t, map[string]string{"a.go": "", "x/a.go": "", "x/.gitignore": strings.Repeat("#", maxIgnoreFile+1)})
	checkListed(t, dir, "a.go")
	checkIgnored(t, dir, "x/a.go", "a.go")
}

func TestAListingStopsAtItsBudgetOrWhenCancelled(t *testing.T) {
	dir := folder(t, map[string]string{"a/deep": "", "b": "", "c": ""})
	list := listing{root: dir, budget: 3}
	if list.addTree(t.Context(), ""); !slices.Equal(list.files, []string{"b", "c"}) {
		t.Errorf("listed %v", list.files)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, listErr := ListFiles(ctx, dir)
	if _, err := Ignored(ctx, dir, []string{"b"}); err == nil || listErr == nil {
		t.Errorf("errors are %v and %v", listErr, err)
	}
}

func TestOurRulesAgreeWithGit(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	pick := func(from ...string) string { return from[rng.IntN(len(from))] }
	join := func(part func() string) string {
		parts := []string{part(), part(), part()}
		return strings.Join(parts[:1+rng.IntN(3)], "/")
	}
	patterns := func() (lines string) {
		for range 4 {
			glob := join(func() string {
				return pick("a", "b", "*", "**", "a*", "*.c", "?", "[ab]", "[!a]", "[]a]", "[a-c].c", "[[:alpha:]]b", `\a`, `a\ `, "*b*", "[")
			})
			lines += pick("", "", "!") + pick("", "", "/") + glob + pick("", "", "/", " ") + "\n"
		}
		return lines
	}
	files, names := map[string]string{}, []string{}
	for i := range 200 {
		files[fmt.Sprint(i, "/.gitignore")], files[fmt.Sprint(i, "/d/.gitignore")] = patterns(), patterns()
		for range 30 {
			names = append(names, fmt.Sprint(i, pick("/", "/d/"), join(func() string { return pick("a", "b", "ab", "a.c", "a ", "]") })))
		}
	}
	dir := repository(t, files)
	want, err := askGit(t.Context(), dir, names)
	must(t, err)
	rules := readRules(t.Context(), dir)
	for _, name := range names {
		if top, _, _ := strings.Cut(name, "/"); rules.covers(name) != want[name] {
			t.Fatalf("git says %v for %q under %q and %q", want[name], name, files[top+"/.gitignore"], files[top+"/d/.gitignore"])
		}
	}
	if len(want) < 500 {
		t.Errorf("only %d names were ignored", len(want))
	}
}
