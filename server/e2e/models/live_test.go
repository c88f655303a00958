package models_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"snek/server/e2e/harness"
	"snek/server/internal/config"
	"snek/server/internal/gather"
	"snek/server/internal/model"
	"snek/server/internal/outgoing"
	"snek/server/internal/predict"
	"snek/server/internal/privacy"
	"snek/server/internal/provider/catalog"
	"snek/server/internal/text"
)

const (
	// livePatience allows for a model on one busy core.
	livePatience = 3 * time.Minute
	// Any language model can tell how habit goes on.
	habit = "total = price + tax\nprint(total)\ntotal = price + tax\nprint(total)\ntotal = price + tax\nprint(total)\ntotal = "
	// smallContext is the servers' context, in tokens. Digits take one each, so dense overflows it.
	smallContext = 256
)

var dense = "# " + strings.Repeat("31415926535897932384\n# ", 60) + "\n" + habit

func needLive(t *testing.T) {
	if *gguf == "" {
		t.Skip("needs a model: run `make test-models`")
	}
}

func await(t *testing.T, what string, try func() error) {
	t.Helper()
	for deadline := time.Now().Add(livePatience); ; time.Sleep(20 * time.Millisecond) {
		if err := try(); err == nil {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("%s: %v", what, err)
		}
	}
}

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Check(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

// launch starts a server in a process group of its own, and returns what kills the group.
func launch(t *testing.T, cmd *exec.Cmd) (kill func()) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	harness.Check(t, cmd.Start())
	kill = func() {
		if cmd.ProcessState == nil {
			_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
			_ = cmd.Wait()
		}
	}
	t.Cleanup(kill)
	return kill
}

func launchLlama(t *testing.T, address string, flags ...string) (kill func()) {
	host, port, _ := net.SplitHostPort(address)
	return launch(t, exec.Command(*llamaProgram, append([]string{
		"--model", *gguf, "--host", host, "--port", port, "--threads", "1", "--parallel", "1", "--ctx-size", strconv.Itoa(smallContext), "--metrics",
	}, flags...)...))
}

// A live provider is asked as the engine asks while the user types.
type live struct {
	t     *testing.T
	entry catalog.Entry
}

func connect(t *testing.T, name, address string) live {
	pool, settings := model.NewPool(), config.Defaults()
	t.Cleanup(pool.Close)
	settings.Model.BaseURL, settings.Model.TimeoutMS = "http://"+address+"/v1", int(livePatience.Milliseconds())
	entry, err := catalog.New(name, settings.Model, config.Completion{MaxLines: 2}, pool)
	harness.Check(t, err)
	return live{t, entry}
}

// Predict passes the request through the gate as that of an unnamed buffer.
func (l live) Predict(ctx context.Context, req predict.Request, early func(predict.Prediction)) (predict.Prediction, error) {
	req.File.URI = "untitled:1"
	rules := privacy.NewGate(l.t.TempDir()).Rules(config.Privacy{})
	doc := &outgoing.Document{Buffer: gather.Buffer{File: req.File}, Verdict: rules.Judge(ctx, []string{req.File.URI})[0]}
	request, err := outgoing.NewRequest(rules, slices.Values([]*outgoing.Document{doc}), req, outgoing.Budget{})
	harness.Check(l.t, err)
	return l.entry.Predict(ctx, request, early)
}

func (l live) ask(before string, early func(predict.Prediction)) (predict.Prediction, error) {
	file := text.File{Path: "a.py", Language: "python", Doc: text.New(before + "\n")}
	return l.Predict(l.t.Context(), predict.Request{File: file, Cursor: len(before)}, early)
}

// want asks until the server is up, and checks how the answer starts.
func (l live) want(before, start string) (got predict.Prediction) {
	l.t.Helper()
	await(l.t, "an answer", func() (err error) {
		if got, err = l.ask(before, nil); errors.Is(err, model.ErrOverflow) {
			l.t.Fatal(err)
		}
		return err
	})
	if len(got.Edits) == 0 || !strings.HasPrefix(got.Edits[0].Text, start) {
		l.t.Errorf("got %+v, want it to start with %q", got.Edits, start)
	}
	return got
}

func promptTokens(t *testing.T, address string) (count int) {
	res, err := http.Get("http://" + address + "/metrics")
	harness.Check(t, err)
	defer res.Body.Close()
	metrics, _ := io.ReadAll(res.Body)
	_, value, _ := strings.Cut(string(metrics), "\nllamacpp:prompt_tokens_total ")
	_, err = fmt.Sscan(value, &count)
	harness.Check(t, err)
	return count
}

func TestLiveLlamaCpp(t *testing.T) {
	needLive(t)
	address := freeAddress(t)
	kill, l := launchLlama(t, address), connect(t, "llamacpp", address)
	if got := l.want(habit, "price + tax"); got.Confidence <= 0 || got.Confidence >= 1 {
		t.Errorf("confidence: %v", got.Confidence)
	}
	cold := promptTokens(t, address)
	l.want(habit+"pri", "ce + tax")
	if warm := promptTokens(t, address) - cold; warm*10 > cold {
		t.Errorf("after three more keys the server read %d tokens again, of %d", warm, cold)
	}
	l.want(dense, "price + tax")

	// A kill in mid-reply leaves no edit; then come refused connections, and 503 while the model loads.
	if got, err := l.ask(habit, func(predict.Prediction) { kill() }); err == nil {
		t.Logf("the reply had come whole before the kill: %+v", got.Edits)
	} else if len(got.Edits) > 0 {
		t.Errorf("a broken reply gave %+v", got.Edits)
	}
	launchLlama(t, address)
	l.want(habit, "price + tax")
}

// A model that cannot fill in borrows three spare tokens here, so only the exchange is checked.
func TestLiveInfill(t *testing.T) {
	needLive(t)
	address := freeAddress(t)
	launchLlama(t, address, "--override-kv",
		"tokenizer.ggml.fim_pre_token_id=int:3,tokenizer.ggml.fim_suf_token_id=int:4,tokenizer.ggml.fim_mid_token_id=int:5")
	l := connect(t, "llamacpp", address)
	await(t, "an answer", func() error { _, err := l.ask(habit, nil); return err })

	ctx, captured := model.DryRun(t.Context())
	_, _ = l.Predict(ctx, predict.Request{File: text.File{Doc: text.New(habit)}}, nil)
	if !strings.HasSuffix(captured.URL, "/infill") || promptTokens(t, address) == 0 {
		t.Errorf("the provider has moved on to %q", captured.URL)
	}
}

// The model cannot fill in or follow the chat prompt well, so for those two only the exchange is checked.
func TestLiveOpenAIEndpoints(t *testing.T) {
	needLive(t)
	address := freeAddress(t)
	launchLlama(t, address, "--ctx-size", "2048")
	connect(t, "inline", address).want(habit+"price", " + tax")
	b := harness.New(t)
	b.Env["SNEK_API_BASE_URL"] = "http://" + address + "/v1"
	b.Write(filepath.Join(b.Env["XDG_CONFIG_HOME"], "snek", "config.json"), `{"model": {"timeout_ms": 100000, "max_tokens": 16}}`)
	b.Write("a.py", habit)
	for _, name := range []string{"fim", "chat"} {
		before := promptTokens(t, address)
		b.Env["SNEK_PROVIDER"] = name
		b.Run("complete", "a.py:7:9")
		await(t, name+"'s prompt", func() error {
			if promptTokens(t, address) == before {
				return errors.New("the server has read nothing")
			}
			return nil
		})
	}
}

func TestLiveOllama(t *testing.T) {
	needLive(t)
	address, home := freeAddress(t), t.TempDir()
	ollama := func(args ...string) *exec.Cmd {
		cmd := exec.Command(*ollamaProgram, args...)
		cmd.Env = append(os.Environ(), "HOME="+home, "OLLAMA_MODELS="+filepath.Join(home, "models"), "OLLAMA_HOST="+address)
		return cmd
	}
	launch(t, ollama("serve"))
	await(t, "Ollama starts", func() error { return ollama("list").Run() })
	// Without the suffix the template spoils the prompt, as a chat template would.
	for _, template := range []string{"Say hello.", "{{ if .Suffix }}{{ .Prompt }}{{ else }}Say hello.{{ end }}"} {
		recipe := filepath.Join(home, "Modelfile")
		harness.Check(t, os.WriteFile(recipe, fmt.Appendf(nil, "FROM %s\nTEMPLATE %q\nPARAMETER num_thread 1\n", *gguf, template), 0o600))
		if output, err := ollama("create", "coder", "--file", recipe).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		if got := connect(t, "ollama", address).want(habit+"price", " + tax"); got.Confidence <= 0 {
			t.Errorf("confidence: %v", got.Confidence)
		}
	}
	// The default budget's worth of digits is more than the context that snek asks Ollama for.
	connect(t, "ollama", address).want(strings.Repeat(dense, 5)+"price", " + tax")
}

func TestLiveLocalIsSharedAndRestarts(t *testing.T) {
	needLive(t)
	b := harness.New(t)
	program := filepath.Join(b.Root, "server")
	// A run with --verbose only asks how the program was built.
	b.Write(program, fmt.Sprintf("#!/bin/sh\n[ \"$1\" = --verbose ] || echo $$ >>\"$0.pids\"\nexec %q --threads 1 \"$@\"\n", *llamaProgram))
	harness.Check(t, os.Chmod(program, 0o700))
	b.Write(filepath.Join(b.Env["XDG_CONFIG_HOME"], "snek", "config.json"),
		fmt.Sprintf(`{"model": {"server_command": %q, "timeout_ms": 100000}, "completion": {"max_lines": 1}}`, program))
	b.Run("model", "use", *gguf)
	t.Cleanup(func() { b.Run("model", "stop") })
	completes := func() {
		b.Write("a.py", habit)
		await(t, "a suggestion", func() error {
			outcome := b.Try("complete", "a.py:7:9")
			if outcome.Code != 0 {
				return errors.New(outcome.Stderr)
			}
			wantText(t, outcome.Stdout, "price + tax")
			return nil
		})
	}
	completes()
	harness.Check(t, b.UseWorkspace("second"))
	completes()
	pid, err := strconv.Atoi(strings.TrimSpace(b.Read(program + ".pids")))
	if err != nil {
		t.Fatalf("two workspaces did not share one server: %v", err)
	}
	harness.Check(t, syscall.Kill(pid, syscall.SIGKILL))
	completes()
	if strings.Contains(b.Log(), "price") {
		t.Error("a log holds the file's text")
	}
}
