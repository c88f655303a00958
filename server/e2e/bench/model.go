package main

import (
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"snek/server/e2e/sandbox"
)

var (
	llamaVimPath  = flag.String("llama-vim", "", "a clone of llama.vim, to run beside snek in the model section")
	cursortabPath = flag.String("cursortab", "", "a clone of cursortab.nvim with its server built, to run there too")
)

// A plugin is one contestant. In its setup, which is Lua, $URL stands for the server.
type plugin struct {
	name, path, setup string
	// word matches what its Shift-Tab takes.
	word string
}

const anyWord = `^\s*(?:\w+|[^\w\s]+)`

var (
	noPlugin   = plugin{word: anyWord}
	snekPlugin = plugin{name: "snek", setup: withSnek, word: anyWord}
)

// peers are set up for a model that cannot fill in the middle. /infill refuses such a model, which leaves llama.vim
// /completion, where it sends the cursor's line. Replies are capped so that they can come between keys.
func peers() []plugin {
	return []plugin{
		{"llama.vim", *llamaVimPath, `vim.g.llama_config = {
			endpoint_fim = "$URL/completion", show_info = 0, n_predict = 4, ring_n_chunks = 0, stop_strings = { "\n" },
			keymap_fim_accept_line = "", keymap_fim_accept_word = "<S-Tab>", keymap_fim_trigger = "",
		}`, `^\s*\S+`},
		{"cursortab.nvim", *cursortabPath, `require("cursortab").setup({
			provider = { type = "inline", url = "$URL", max_tokens = 32, context_size = 400 },
			behavior = { text_change_debounce = 0, enabled_modes = { "insert" } }, debug = { immediate_shutdown = true },
		})`, anyWord},
	}
}

// A modelRun is one typist's work with one plugin, on a new server.
type modelRun struct {
	*retyper
	// cpu is the processor seconds for 1,000 keys, and restingCPU the server's over restSpan once typing has long stopped.
	cpu, restingCPU float64
}

const restSpan = 3 * time.Second

func measureModel(l *lab) ([]row, error) {
	if *ggufPath == "" {
		fmt.Println("  skipped: give -gguf")
		return nil, nil
	}
	readingTime, token, err := l.timeServer()
	if err != nil {
		return nil, err
	}
	bare, bareErr := l.runModel(noPlugin, 1, false)
	steady, steadyErr := l.runModel(snekPlugin, l.rounds, false)
	waiting, waitingErr := l.runModel(snekPlugin, l.rounds, true)
	if err := errors.Join(bareErr, steadyErr, waitingErr); err != nil {
		return nil, err
	}
	const floor = "one token"
	rows := []row{
		figure("keys", float64(steady.keys), ""),
		figure("key to suggestion, median", median(steady.paints), "ms").beside(floor, token).ratioAtMost(1),
		figure("key to suggestion, p90", percentile(steady.paints, 90), "ms").beside(floor, token).ratioAtMost(4),
		figure("key to new suggestion, median", median(steady.newPaints), "ms").beside(floor, token).ratioAtMost(1),
		figure("key to new suggestion, p90", percentile(steady.newPaints, 90), "ms").beside(floor, token).ratioAtMost(4),
		figure("share of a waiting typist's saving", 100*steady.saved()/waiting.saved(), "%").atLeast(90),
		echoRow("echo p95", steady.echoes, bare.echoes),
		figure("first answer at a new place, median", median(waiting.firstAnswers), "ms").beside("2,000 tokens", readingTime).ratioAtMost(0.125),
		figure("server's CPU at rest", steady.restingCPU, "s").atMost(restSpan.Seconds() / 100),
	}
	rows = append(rows, steady.rows(snekPlugin.name)...)
	for _, peer := range peers() {
		if peer.path == "" {
			continue
		}
		run, err := l.runModel(peer, l.rounds, false)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", peer.name, err)
		}
		rows = append(rows, run.rows(peer.name)...)
	}
	return rows, nil
}

func (r modelRun) rows(name string) []row {
	return []row{
		figure(name+": saved", r.saved(), "%"),
		figure(name+": suggestions", float64(r.shown), ""),
		figure(name+": useful", 100*float64(r.useful)/float64(max(r.shown, 1)), "%"),
		figure(name+": key to new suggestion, median", median(r.newPaints), "ms"),
		figure(name+": echo p95", percentile(r.echoes, 95), "ms"),
		figure(name+": CPU for 1,000 keys", r.cpu, "s"),
	}
}

func (l *lab) timeServer() (reading, token float64, err error) {
	defer func() { err = errors.Join(err, l.close()) }()
	box, err := l.sandbox()
	if err != nil {
		return 0, 0, err
	}
	server, err := l.startLlama(box)
	if err != nil {
		return 0, 0, err
	}
	return server.timeBaselines()
}

// runModel has a typist fill in some gaps, at a steady pace or else waiting for the server.
func (l *lab) runModel(p plugin, gapCount int, waits bool) (run modelRun, err error) {
	defer func() { err = errors.Join(err, l.close()) }()
	files, gaps, gapErr := cutGaps(gapCount)
	box, err := l.sandbox()
	if err := errors.Join(gapErr, err); err != nil {
		return run, err
	}
	for name, content := range files {
		err = errors.Join(err, box.WriteFile(name, content))
	}
	server, serverErr := l.startLlama(box)
	if err := errors.Join(err, serverErr); err != nil {
		return run, err
	}
	run.retyper = &retyper{word: regexp.MustCompile(p.word)}
	address := server.url.String()
	if waits {
		run.server = l.watch(server)
		address = run.server.URL
	}
	if run.typist, err = l.editorWith(p, box, address, gaps[0].file); err != nil {
		return run, err
	}
	before := sandboxCPU(box)
	for _, g := range gaps {
		if err := run.retype(g); err != nil {
			return run, err
		}
	}
	run.cpu = 1000 * (sandboxCPU(box) - before) / float64(run.keys)
	if p == snekPlugin && !waits {
		time.Sleep(4 * restSpan) // The last prompt may still be growing.
		before = processCPU(server.pid)
		time.Sleep(restSpan)
		run.restingCPU = processCPU(server.pid) - before
	}
	return run, nil
}

func (l *lab) editorWith(p plugin, box *sandbox.Sandbox, address, file string) (*typist, error) {
	box.Env["SNEK_PROVIDER"], box.Env["SNEK_API_BASE_URL"] = "llamacpp", address+"/v1"
	// The typist supplies all indentation and comment marks, and needs to see the lines below a long suggestion.
	init := "vim.cmd('filetype plugin indent off | set noautoindent formatoptions= nowrap expandtab shiftwidth=2 scrolloff=18')\n"
	if p.path != "" {
		path, err := filepath.Abs(p.path)
		if err != nil {
			return nil, err
		}
		init += fmt.Sprintf("vim.opt.runtimepath:prepend(%q)\n", path)
	}
	editor, err := l.editor(box, init+strings.ReplaceAll(p.setup, "$URL", address), file)
	if err == nil && p == snekPlugin {
		err = sandbox.AwaitDaemon(editor.Editor)
	}
	return editor, err
}
