package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"snek/server/e2e/sandbox"
	"snek/server/internal/model/llamaserver"
)

var (
	llamaProgram = flag.String("llama", "llama-server", "the llama-server `program`, for the model section")
	ggufPath     = flag.String("gguf", "", "a model `file`, for the model section")
	llamaThreads = flag.Int("threads", 2, "the llama-server's threads")
)

// A llamaServer is a llama-server that the benchmark has started.
type llamaServer struct {
	url *url.URL
	pid int
}

// startLlama runs a server with the flags and the priority that snek gives its own, and waits until it has loaded the model.
func (l *lab) startLlama(box *sandbox.Sandbox) (llamaServer, error) {
	gguf, pathErr := filepath.Abs(*ggufPath)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(pathErr, err); err != nil {
		return llamaServer{}, err
	}
	address := listener.Addr().String()
	_, port, _ := net.SplitHostPort(address)
	cmd := box.Command(*llamaProgram, "--model", gguf, "--host", "127.0.0.1", "--port", port, "--threads", strconv.Itoa(*llamaThreads),
		"--ctx-size", "8192", "--parallel", "2", "--poll", "0", "--cache-ram", "0")
	if err := errors.Join(listener.Close(), llamaserver.StartAtLowPriority(cmd)); err != nil {
		return llamaServer{}, err
	}
	l.later(func() error {
		err := cmd.Process.Kill()
		_ = cmd.Wait() // It only says that the server was killed.
		return err
	})
	server := llamaServer{&url.URL{Scheme: "http", Host: address}, cmd.Process.Pid}
	return server, l.await(*llamaProgram+" to load "+*ggufPath, func() (bool, error) {
		_, err := server.complete([]int{firstPlainToken})
		return err == nil, nil
	})
}

// complete asks for one token, and returns the milliseconds that took.
func (s llamaServer) complete(prompt []int) (float64, error) {
	body, _ := json.Marshal(map[string]any{"prompt": prompt, "n_predict": 1, "temperature": 0, "id_slot": 0, "cache_prompt": true})
	began := time.Now()
	res, err := http.Post(s.url.JoinPath("completion").String(), "application/json", bytes.NewReader(body))
	if err != nil {
		return 0, err
	}
	_, err = io.Copy(io.Discard, res.Body)
	if res.StatusCode != http.StatusOK {
		err = fmt.Errorf("llama-server answered %s", res.Status)
	}
	return milliseconds(time.Since(began)), errors.Join(err, res.Body.Close())
}

// Vocabularies keep their control tokens below firstPlainToken, or at their end.
const firstPlainToken = 1000

// timeBaselines returns the milliseconds to read 2,000 tokens, and those of a request for one token after 900 cached ones.
func (s llamaServer) timeBaselines() (reading, token float64, err error) {
	prompt := make([]int, 2000)
	for i := range prompt {
		prompt[i] = firstPlainToken + 1 + i
	}
	reading, err = s.complete(prompt)
	var samples []float64
	for length := 900; length < 940 && err == nil; length++ {
		token, err = s.complete(prompt[:length])
		samples = append(samples, token)
	}
	return reading, median(samples), err
}

// A watchedServer passes requests on to a server, and knows when that is at rest.
type watchedServer struct {
	*httptest.Server
	mu     sync.Mutex // guards the fields below
	active int
	ended  time.Time
}

func (l *lab) watch(server llamaServer) *watchedServer {
	w, proxy := &watchedServer{}, httputil.NewSingleHostReverseProxy(server.url)
	count := func(change int) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.active, w.ended = w.active+change, time.Now()
	}
	w.Server = httptest.NewServer(http.HandlerFunc(func(res http.ResponseWriter, req *http.Request) {
		if req.URL.Path == "/completion" {
			count(1)
			defer count(-1)
		}
		proxy.ServeHTTP(res, req)
	}))
	l.later(func() error { w.Close(); return nil })
	return w
}

// awaitRest returns when the last request ended, once no other has followed it for a while.
func (w *watchedServer) awaitRest() time.Time {
	const rest = 40 * time.Millisecond
	for ; ; time.Sleep(5 * time.Millisecond) {
		w.mu.Lock()
		active, ended := w.active, w.ended
		w.mu.Unlock()
		if active == 0 && time.Since(ended) > rest {
			return ended
		}
	}
}

// timeAnswer returns the milliseconds from a moment until the end of the requests that follow it.
func (w *watchedServer) timeAnswer(since time.Time) float64 {
	for ; time.Since(since) < patience; time.Sleep(5 * time.Millisecond) {
		if ended := w.awaitRest(); ended.After(since) {
			return milliseconds(ended.Sub(since))
		}
	}
	return never
}

// sandboxCPU returns the processor seconds of the programs that run in a sandbox. It is 0 without /proc.
func sandboxCPU(box *sandbox.Sandbox) (seconds float64) {
	links, _ := filepath.Glob("/proc/[0-9]*/cwd")
	for _, link := range links {
		folder, _ := os.Readlink(link)
		program, _ := os.Readlink(filepath.Join(filepath.Dir(link), "exe"))
		if strings.HasPrefix(folder, box.Root) || strings.HasPrefix(program, box.Root) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(link)))
			seconds += processCPU(pid)
		}
	}
	return seconds
}

// processCPU returns the processor seconds of a process, and of its children that have ended.
func processCPU(pid int) (seconds float64) {
	const utime, cstime, ticksPerSecond = 11, 14, 100 // The fields count from the one after the program's name.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	if fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:])); len(fields) > cstime {
		for _, field := range fields[utime : cstime+1] {
			ticks, _ := strconv.ParseFloat(field, 64)
			seconds += ticks / ticksPerSecond
		}
	}
	return seconds
}
