package git

import (
	"bytes"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// folder returns a new folder of files, with the user's own git settings out of the way.
func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	dir := t.TempDir()
	write(t, dir, files)
	return dir
}

func repository(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := folder(t, files)
	plainGit(t, dir, "init")
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, content := range files {
		path := filepath.Join(dir, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, []byte(content), 0o700))
	}
}

func plainCommand(dir string, args ...string) *exec.Cmd {
	cmd := exec.Command("git", append([]string{"-c", "user.name=test", "-c", "user.email=test@example.invalid"}, args...)...)
	cmd.Dir, cmd.Env = dir, []string{"HOME=" + os.Getenv("HOME"), "PATH=" + os.Getenv("PATH")}
	return cmd
}

func plainGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := plainCommand(dir, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %v: %v\n%s", args, err, out)
	}
	return strings.TrimSpace(string(out))
}

func commitAll(t *testing.T, dir string) {
	t.Helper()
	plainGit(t, dir, "add", ".")
	plainGit(t, dir, "commit", "-m", "test")
}

func TestARepositoryCannotRunAProgram(t *testing.T) {
	setting := func(key string) func(*testing.T, string, string) {
		return func(t *testing.T, dir, program string) { plainGit(t, dir, "config", key, program) }
	}
	for name, arm := range map[string]func(t *testing.T, dir, program string){
		"fsmonitor":      setting("core.fsmonitor"),
		"external diff":  setting("diff.external"),
		"diff driver":    setting("diff.x.command"),
		"textconv":       setting("diff.x.textconv"),
		"filter process": setting("filter.x.process"),
		"required filter": func(t *testing.T, dir, program string) {
			plainGit(t, dir, "config", "filter.x.clean", program)
			plainGit(t, dir, "config", "filter.x.required", "true")
		},
		"included filter with an awkward name": func(t *testing.T, dir, program string) {
			write(t, dir, map[string]string{".gitattributes": "* filter=a=b\n", "extra": "[filter \"a=b\"]\nclean = " + program + "\n"})
			plainGit(t, dir, "config", "include.path", "../extra")
		},
		"hook": func(t *testing.T, dir, program string) {
			must(t, os.MkdirAll(filepath.Join(dir, ".git/hooks"), 0o700))
			must(t, os.Symlink(program, filepath.Join(dir, ".git/hooks/post-index-change")))
		},
		"submodule's filter": func(t *testing.T, dir, program string) {
			plainGit(t, filepath.Join(dir, "sub"), "config", "filter.x.clean", program)
			plainGit(t, dir, "config", "diff.submodule", "diff")
		},
		"lazy fetch": func(t *testing.T, dir, program string) {
			blob := plainGit(t, dir, "rev-parse", "HEAD:a.txt")
			must(t, os.Remove(filepath.Join(dir, ".git/objects", blob[:2], blob[2:])))
			for key, value := range map[string]string{
				"remote.origin.url": t.TempDir(), "remote.origin.promisor": "true",
				"remote.origin.uploadpack": program, "protocol.file.allow": "always",
			} {
				plainGit(t, dir, "config", key, value)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			const attributes = "*.txt diff=x filter=x\n"
			dir := repository(t, map[string]string{
				".gitattributes": attributes, ".gitignore": "*.log\n", "a.txt": "1\n", "touched.txt": "1\n",
				"sub/.gitattributes": attributes, "sub/b.txt": "1\n",
			})
			plainGit(t, filepath.Join(dir, "sub"), "init")
			commitAll(t, filepath.Join(dir, "sub"))
			commitAll(t, dir)
			write(t, dir, map[string]string{"a.txt": "2\n"})
			plainGit(t, dir, "add", "a.txt")
			write(t, dir, map[string]string{"a.txt": "3\n", "sub/b.txt": "2\n"})
			for _, file := range []string{"touched.txt", "a.txt", "sub/b.txt"} {
				must(t, os.Chtimes(filepath.Join(dir, file), time.Time{}, time.Now().Add(-time.Hour)))
			}
			tools := t.TempDir()
			marker := filepath.Join(tools, "ran")
			write(t, tools, map[string]string{"program": "#!/bin/sh\n: >" + marker + "\n"})
			arm(t, dir, filepath.Join(tools, "program"))
			index, err := os.ReadFile(filepath.Join(dir, ".git/index"))
			must(t, err)

			commands := [][]string{{"diff"}, {"diff", "--cached"}, {"diff", "HEAD"}, {"ls-files", "--modified"}, {"check-ignore", "a.log"}}
			for _, args := range commands {
				_, err := Run(t.Context(), dir, nil, args...)
				if mayRefuse := name == "lazy fetch" || strings.Contains(name, "awkward"); err != nil && !mayRefuse {
					t.Errorf("%v: %v", args, err)
				}
			}
			_, err = ListFiles(t.Context(), dir)
			must(t, err)
			_, err = Ignored(t.Context(), dir, []string{"a.log", "sub/b.txt"})
			must(t, err)
			if _, err := os.Stat(marker); err == nil {
				t.Fatal("the program ran")
			}
			if after, _ := os.ReadFile(filepath.Join(dir, ".git/index")); !bytes.Equal(after, index) {
				t.Error("the index was written")
			}

			for _, args := range commands {
				_ = plainCommand(dir, args...).Run()
			}
			if _, err := os.Stat(marker); err != nil {
				t.Error("plain git does not run the program either, so this case shows nothing")
			}
		})
	}
}

func TestRunIgnoresTheCallersGitVariables(t *testing.T) {
	other, dir := repository(t, nil), repository(t, map[string]string{"a.txt": "mine\n"})
	plainGit(t, dir, "add", ".")
	t.Setenv("GIT_DIR", filepath.Join(other, ".git"))
	t.Setenv("GIT_INDEX_FILE", filepath.Join(other, "index"))
	if out, err := Run(t.Context(), dir, nil, "diff", "--cached"); err != nil || !bytes.Contains(out, []byte("+mine")) {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestRunSaysWhyItFailed(t *testing.T) {
	dir := repository(t, nil)
	for args, want := range map[string]string{"": "no command", "commit": "known to be safe", "diff nowhere": "ambiguous argument"} {
		if _, err := Run(t.Context(), dir, nil, strings.Fields(args)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", args, err)
		}
	}
}

func TestRunBoundsItsOutput(t *testing.T) {
	dir := repository(t, map[string]string{"a": ""})
	plainGit(t, dir, "add", ".")
	write(t, dir, map[string]string{"a": strings.Repeat(strings.Repeat("x", 1<<20)+"\n", maxOutput>>20+1)})
	if out, err := Run(t.Context(), dir, nil, "diff"); !errors.Is(err, ErrTooLarge) || len(out) != maxOutput {
		t.Errorf("got %d bytes, %v", len(out), err)
	}
}
