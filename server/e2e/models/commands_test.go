package models_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/sys/cpu"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

// only leaves git and the named programs on the sandbox's PATH.
func only(t *testing.T, b *harness.Box, programs map[string]string) {
	dir := t.TempDir()
	programs["git"] = "git"
	for name, program := range programs {
		path, err := exec.LookPath(program)
		harness.Check(t, err)
		harness.Check(t, os.Symlink(path, filepath.Join(dir, name)))
	}
	b.Env["PATH"] = dir
}

func TestChoosingAndRemovingAModel(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{})
	settings := filepath.Join(b.Env["XDG_CONFIG_HOME"], "snek", "config.json")
	b.Write(settings, `{"completion": {"max_lines": 3}}`)
	b.Write("Coder.gguf", "GGUF")
	b.Write("sweep-tiny.gguf", "GGUF")
	b.Write("a.py", "x = \n")

	wantText(t, b.Try("model", "use", "Coder.gguf").Stderr, "install llama.cpp")
	b.Run("model", "use", "sweep-tiny.gguf")
	saved := gjson.Get(b.Read(settings), "[completion.max_lines,provider,model.model_name,edit.provider,edit.model.model_name]")
	wantText(t, saved.Raw, `[3,"local","coder","local","sweep-tiny"]`)
	wantText(t, gjson.Get(b.Run("model", "list", "--json"), "models.#(in_use==true)#.name").Raw, `["coder","sweep-tiny"]`)
	wantText(t, wantFailure(t, b, "complete", "a.py:1:5"), "install llama.cpp")
	wantText(t, wantFailure(t, b, "doctor"), "local coder: llama-server is not on PATH", "local sweep-tiny: llama-server is not on PATH")

	wantText(t, b.Try("model", "rm", "coder").Stderr, "still name coder")
	wantText(t, wantFailure(t, b, "doctor"), "coder is not installed")
	b.Run("model", "use", "builtin")
	b.Run("doctor")
}

func TestServerThatCannotStartIsReported(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{"llama-server": "false"})
	wantText(t, b.Run("doctor"), "llama.cpp is installed")
	b.Write("coder.gguf", "GGUF")
	b.Run("model", "use", "coder.gguf")
	wantText(t, wantFailure(t, b, "doctor"), "llama-server keeps stopping", "model-coder.log")
	wantText(t, b.Run("model", "stop"), "stopped 1")
}

func TestDoctorNamesEachFixAndNoKey(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{})
	model := b.Model(mockmodel.Always("2 * (width + height)"))
	b.Env["SNEK_API_KEY"] = "CANARY7"
	wantText(t, b.Run("doctor"), "ghost text", " ms")
	if model.Count() != 1 {
		t.Errorf("the model got %d requests", model.Count())
	}

	model.Handle(func(mockmodel.Request) mockmodel.Reply { return mockmodel.Reply{Status: http.StatusUnauthorized} })
	b.Write(filepath.Join(b.Env["XDG_CONFIG_HOME"], "snek", "config.json"), `{"modell": {"api_key": "CANARY7"}}`)
	for _, args := range [][]string{{"doctor"}, {"doctor", "--json"}} {
		report := wantFailure(t, b, args...)
		if wantText(t, report, "SNEK_API_KEY", "modell"); strings.Contains(report, "CANARY7") {
			t.Errorf("the key is in:\n%s", report)
		}
	}
}

func TestDoctorTriesThePlugin(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{"nvim": sandbox.Neovim()})
	wantText(t, b.Run("doctor"), "accepted a suggestion")
	b.Write(filepath.Join(b.Plugin, "lua", "snek", "init.lua"), "error('broken')")
	wantText(t, wantFailure(t, b, "doctor"), "the plugin does not load")
}

func TestEvalTypingComparesProviders(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	model := b.Model(harness.Knows("x = ‸quotient"))
	b.Write("a.py", "x = quotient\n")
	results := gjson.Get(b.Run("eval", "typing", "a.py", "--json"), "results.#.saved").Raw
	if got := strings.Join(strings.Fields(results), ""); got != "[0,0.7,0.7]" {
		t.Errorf("saved %s by the built-in predictor, the model and both", got)
	}
	wantText(t, b.Run("eval", "typing", "a.py"), "SAVED", "70.0%", "+ builtin")

	b.Write(".env", "CANARY7=1\n")
	wantText(t, wantFailure(t, b, "eval", "typing", ".env"), "gets no suggestions")
	wantText(t, wantFailure(t, b, "eval", "typing", "a.py", "--provider", "fmi"), "must be one of")
	model.Close()
	wantText(t, wantFailure(t, b, "eval", "typing", "a.py"), "refused the connection")
}

func TestEvalTypingWithTheProjectHidesTheTypedFileAndExcludedOnes(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	model := b.Model(mockmodel.Always(""))
	b.Write("a.py", "def own_name(): pass\nx = divide_evenly(1)")
	b.Write("lib.py", "def divide_evenly(FROM_LIB):\n    pass\n")
	b.Write("hidden.py", "def divide_evenly(CANARY7):\n    pass\n")
	b.Write(".snekignore", "hidden.py\n")
	if b.Run("eval", "typing", "a.py"); model.Saw("FROM_LIB") {
		t.Error("the project was used unasked")
	}
	if b.Run("eval", "typing", "a.py", "--project"); !model.Saw("FROM_LIB") || model.Saw("CANARY7") || model.Saw("divide_evenly(1)") {
		t.Errorf("the model saw the definition: %v, the excluded file: %v", model.Saw("FROM_LIB"), model.Saw("CANARY7"))
	}
}

func TestEvalCommitsScoresARenameAndSendsNoExcludedFile(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	wantText(t, wantFailure(t, b, "eval", "commits", "."), "git rev-list")
	for _, name := range []string{"old_total", "grand_total"} {
		var source strings.Builder
		for i := range 6 {
			fmt.Fprintf(&source, "show%d(%s)\npause()\n", i, name)
		}
		b.Write("a.py", source.String())
		b.Write(".env", "CANARY7="+name+"\nCANARY8="+name+"\n")
		for _, args := range []string{"add a.py .env", "-c user.name=t -c user.email=t@example.com commit -m change"} {
			harness.Check(t, b.Command("git", strings.Fields(args)...).Run())
		}
	}
	model := b.Model(mockmodel.Always(""))
	results := gjson.Get(b.Run("eval", "commits", ".", "--provider", "sweep", "--json"), "results").Array()
	if len(results) != 3 || results[0].Get("changes").Int() != 5 || results[0].Get("recall").Num < 0.5 || results[1].Get("recall").Num != 0 {
		t.Errorf("results: %v", results)
	}
	if !model.Saw("grand_total") || model.Saw("CANARY7") {
		t.Errorf("the model saw the change: %v, and the excluded file: %v", model.Saw("grand_total"), model.Saw("CANARY7"))
	}
}

func TestDoctorRefusesAReplyWithNoUsableTextAndSendsNoneOfTheWorkspace(t *testing.T) {
	t.Parallel()
	b := harness.New(t)
	only(t, b, map[string]string{})
	model := b.Model(mockmodel.Always(""))
	b.Write("shapes.py", "def perimeter(w, height):\n    return CANARY7\n")
	b.Run("chat", "add", "CANARY7")
	wantText(t, wantFailure(t, b, "doctor"), "no usable text")
	if model.Count() != 1 || model.Saw("CANARY7") {
		t.Errorf("got %+v", model.Requests())
	}
}

func TestABuildWithoutVectorInstructionsIsNamedWithABetterOne(t *testing.T) {
	t.Parallel()
	if !cpu.X86.HasAVX2 && !cpu.ARM64.HasASIMDDP {
		t.Skip("no build could do better on this processor")
	}
	for features, warns := range map[string]bool{
		"CPU : SSE3 = 1 | LLAMAFILE = 1 |": true, "CPU : SSE3 = 1 | AVX2 = 1 | DOTPROD = 1 |": false, "CUDA : ARCHS = 890 | CPU : SSE3 = 1 |": false,
	} {
		b := harness.New(t)
		b.Write("server", "#!/bin/sh\necho 'system_info: n_threads = 2 / 2 | "+features+"' >&2\nexit 1\n")
		harness.Check(t, os.Chmod(b.Path("server"), 0o700))
		only(t, b, map[string]string{"llama-server": b.Path("server")})
		b.Write("coder.gguf", "GGUF")
		for _, report := range []string{b.Run("doctor"), b.Try("model", "use", "coder.gguf").Stderr} {
			if strings.Contains(report, "several times slower for it: run `brew install") != warns {
				t.Errorf("%s: %s", features, report)
			}
		}
	}
}
