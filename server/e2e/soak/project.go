package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

// signatures has a word for each workspace, found in its files, keys and sessions and in no other's.
var signatures = []string{"canary_alder", "canary_birch", "canary_cedar"}

// A project is one workspace with its daemon and its model. All projects share a home.
type project struct {
	author
	box   *sandbox.Sandbox
	model *mockmodel.Server

	mu sync.Mutex // guards the fields below
	// failing is the model's failure, as an index of failures, or -1.
	failing int
	// served counts the requests that met each failure.
	served map[int]int
	leak   error
}

func (t *trial) newProject(home *sandbox.Sandbox, number int) (*project, error) {
	box := *home
	box.Env = maps.Clone(home.Env)
	p := &project{author: newAuthor(t.seed, -number, signatures[number]), box: &box, failing: -1, served: map[int]int{}}
	p.model = mockmodel.Start(p.answer)
	t.later(func() error { p.model.Close(); return nil })
	box.UseModel(p.model)
	box.Env["SNEK_EDIT_PROVIDER"] = "zeta"
	if err := box.UseWorkspace(fmt.Sprint("workspace ", number)); err != nil {
		return nil, err
	}
	return p, errors.Join(p.fill(&box, 30), p.rewriteSession())
}

func (p *project) answer(request mockmodel.Request) mockmodel.Reply {
	leak := p.mustOwn("a model request", request.Raw)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.leak = cmp.Or(p.leak, leak)
	if p.failing < 0 {
		return healthy(request)
	}
	p.served[p.failing]++
	return failures[p.failing](request)
}

func (p *project) failModel(failure int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.failing = failure
}

// mustOwn refuses text that holds another workspace's signature.
func (p *project) mustOwn(what, text string) error {
	for _, signature := range signatures {
		if signature != p.signature && strings.Contains(text, signature) {
			return fmt.Errorf("%s in the workspace of %s holds %s", what, p.signature, signature)
		}
	}
	return nil
}

// rewriteSession changes .snek/ as other programs do: by rename, in place, in halves, or from nothing.
func (p *project) rewriteSession() error {
	if p.IntN(5) == 0 {
		_ = os.RemoveAll(p.box.Path(".snek")) // The daemon may be writing in it.
	}
	id := fmt.Sprint("session", p.IntN(3))
	folder := "sessions/" + id
	pin := lspclient.FileURI(p.box.Path("package0/module1.py"))
	files := map[string]string{
		"active.json":            fmt.Sprintf(`"id": %q, "path": %q`, id, folder),
		"config.json":            fmt.Sprintf(`"model": {"timeout_ms": %d}, "edit": {"model": {"timeout_ms": 500}}, "lsp": {"debounce_ms": 20}`, 400+p.IntN(200)),
		folder + "/session.json": fmt.Sprintf(`"id": %q, "name": "soak", "version": %d`, id, p.IntN(1000)),
		folder + "/chat.json":    fmt.Sprintf(`"messages": [{"role": "user", "content": "Prefer %s to %s."}]`, p.signature, p.name()),
		folder + "/context.json": fmt.Sprintf(`"contexts": [{"uri": %q, "start_line": 1, "end_line": %d, "code": ""}]`, pin, 2+p.IntN(20)),
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		path, content := p.box.Path(".snek/"+name), `{"schema": 1, `+files[name]+"}"
		var err error
		switch p.IntN(8) {
		case 0:
			err = p.box.WriteFile(path, content[:len(content)/2])
			time.Sleep(50 * time.Millisecond)
			fallthrough
		case 1, 2:
			err = errors.Join(err, p.box.WriteFile(path, content))
		default:
			err = errors.Join(p.box.WriteFile(path+".tmp", content), os.Rename(path+".tmp", path))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// daemon returns the process id of the workspace's daemon, which is one of the sandbox's own.
func (p *project) daemon() (int, error) {
	status, err := p.box.Status()
	if err == nil && !slices.Contains(p.box.Processes(sandbox.Snek), status.PID) {
		err = fmt.Errorf("daemon %d has gone", status.PID)
	}
	return status.PID, err
}

// A mishap is something that happens to a daemon.
type mishap struct {
	name string
	do   func(p *project, pid int) error
}

var mishaps = []mishap{
	{"daemons killed", func(_ *project, pid int) error { return syscall.Kill(pid, syscall.SIGKILL) }},
	{"daemons suspended", func(_ *project, pid int) error {
		err := syscall.Kill(pid, syscall.SIGSTOP)
		time.Sleep(time.Second)
		return errors.Join(err, syscall.Kill(pid, syscall.SIGCONT))
	}},
	{"daemons stopped", func(p *project, _ int) error {
		if output, err := p.box.Command(p.box.Program(sandbox.Snek), "stop").CombinedOutput(); err != nil {
			return fmt.Errorf("snek stop: %w: %s", err, output)
		}
		return nil
	}},
}

// A footprint is what a daemon holds.
type footprint struct {
	pid, goroutines, descriptors int
	mib                          float64
}

// footprint takes the least of several samples, to leave out work that is just ending.
func (p *project) footprint() (least footprint, err error) {
	for i := range 5 {
		time.Sleep(150 * time.Millisecond)
		status, err := p.box.Status()
		if err != nil {
			return least, err
		}
		descriptors, descriptorsErr := sandbox.Descriptors(status.PID)
		mib, mibErr := sandbox.ResidentMiB(status.PID)
		if err := errors.Join(descriptorsErr, mibErr); err != nil {
			return least, err
		}
		if i == 0 {
			least = footprint{status.PID, status.Goroutines, descriptors, mib}
		}
		least = footprint{status.PID, min(least.goroutines, status.Goroutines), min(least.descriptors, descriptors), min(least.mib, mib)}
	}
	return least, nil
}
