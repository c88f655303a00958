package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/sandbox"
)

const (
	// smallProject is a folder of the standard library, with about 30 files.
	smallProject = "text"
	// retyped is the file whose code is typed. Neither workspace holds it.
	retyped = "bufio/scan.go"
	// keysPerTurn are typed in one workspace before the other gets them.
	keysPerTurn = 300
	// rest is how long a daemon is left alone before it counts as idle.
	rest = 3 * time.Second
	// longRest outlasts the daemon's wait before it returns free memory to the system.
	longRest = 30 * time.Second
)

// A project is a workspace with its daemon, and one client that types in it.
type project struct {
	box    *sandbox.Sandbox
	client *lspclient.Client
	status sandbox.Status

	cursor    lspclient.Position
	latencies []float64
	peakMiB   float64
}

func measureWorkspace(l *lab) ([]row, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, fmt.Errorf("find the standard library: %w", err)
	}
	library := filepath.Join(strings.TrimSpace(string(goroot)), "src")
	small, smallErr := copyProject(l, filepath.Join(library, smallProject))
	large, largeErr := copyProject(l, library)
	source, sourceErr := os.ReadFile(filepath.Join(library, retyped))
	if err := errors.Join(smallErr, largeErr, sourceErr); err != nil {
		return nil, err
	}
	if err := os.Remove(large.box.Path(retyped)); err != nil {
		return nil, err
	}
	echo, err := echoWhileIndexing(l, large.box)
	if err != nil {
		return nil, err
	}

	if err := small.index(l); err != nil {
		return nil, err
	}
	started := time.Now()
	if err := large.index(l); err != nil {
		return nil, err
	}
	indexing := time.Since(started)
	keys := codeOnly(string(source))
	for turn := range l.rounds {
		part := keys[min(turn*keysPerTurn, len(keys)):min((turn+1)*keysPerTurn, len(keys))]
		if err := errors.Join(small.retype(part), large.retype(part), l.ctx.Err()); err != nil {
			return nil, err
		}
	}
	time.Sleep(rest)
	smallMiB, smallErr := small.sampleMemory()
	largeMiB, largeErr := large.sampleMemory()
	time.Sleep(longRest)
	smallLater, smallLaterErr := small.sampleMemory()
	largeLater, largeLaterErr := large.sampleMemory()

	return []row{
		figure("files indexed, small project", float64(small.status.Index.Files), ""),
		figure("files indexed, standard library", float64(large.status.Index.Files), ""),
		figure("time to index, standard library", indexing.Seconds(), "s"),
		figure("daemon idle, small project", smallMiB, "MiB").atMost(30),
		figure("daemon idle, standard library", largeMiB, "MiB").atMost(200),
		figure("daemon idle for 30 s, small project", smallLater, "MiB"),
		figure("daemon idle for 30 s, standard library", largeLater, "MiB"),
		figure("daemon peak, standard library", large.peakMiB, "MiB").atMost(200),
		figure("predictor median, standard library", median(large.latencies), "ms").beside("small", median(small.latencies)),
		figure("predictor p99, standard library", percentile(large.latencies, 99), "ms").
			beside("small", percentile(small.latencies, 99)).ratioAtMost(3),
		echo,
	}, errors.Join(smallErr, largeErr, smallLaterErr, largeLaterErr)
}

func copyProject(l *lab, from string) (*project, error) {
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	return &project{box: box}, os.CopyFS(box.Workspace, os.DirFS(from))
}

// index starts the daemon and waits until it has read the workspace.
func (p *project) index(l *lab) (err error) {
	if p.client, err = lspclient.Start(p.box.Command(p.box.Program(sandbox.Shim))); err != nil {
		return err
	}
	l.later(p.client.Close)
	if _, err := p.client.Initialize(lspclient.Hello{Encodings: []string{"utf-8"}}); err != nil {
		return err
	}
	if err := p.client.DidOpen(p.uri(), "go", ""); err != nil {
		return err
	}
	return l.await("the index", func() (done bool, err error) {
		if p.status, err = p.box.Status(); err == nil {
			_, err = p.sampleMemory()
		}
		return !p.status.Index.Building, err
	})
}

func (p *project) uri() string {
	return lspclient.FileURI(p.box.Path("retyped.go"))
}

// retype times each key from its change to the answer, through the shim.
func (p *project) retype(keys []rune) error {
	for _, key := range keys {
		sent := time.Now()
		if err := p.client.DidChange(p.uri(), 2+len(p.latencies), lspclient.Insertion(p.cursor, string(key))); err != nil {
			return err
		}
		p.cursor.Character += len(string(key))
		if key == '\n' {
			p.cursor = lspclient.Position{Line: p.cursor.Line + 1}
		}
		if _, err := p.client.InlineCompletion(p.uri(), p.cursor); err != nil {
			return err
		}
		p.latencies = append(p.latencies, milliseconds(time.Since(sent)))
	}
	_, err := p.sampleMemory()
	return err
}

func (p *project) sampleMemory() (float64, error) {
	mib, err := sandbox.ResidentMiB(p.status.PID)
	p.peakMiB = max(p.peakMiB, mib)
	return mib, err
}

// codeOnly drops the lines that are comments.
func codeOnly(source string) []rune {
	var code strings.Builder
	for line := range strings.Lines(source) {
		if !strings.HasPrefix(strings.TrimSpace(line), "//") {
			code.WriteString(line)
		}
	}
	return []rune(code.String())
}
