package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/e2e/lspclient"
	"snek/server/internal/syntax"
)

const sampledCalls = 1000

var corpora = flag.String("corpus", "", "comma-separated `folders` of Go or Python, for the definitions section")

func measureDefinitions(l *lab) (rows []row, err error) {
	if *corpora == "" {
		fmt.Println("  skipped: give -corpus")
		return nil, nil
	}
	for corpus := range strings.SplitSeq(*corpora, ",") {
		more, err := measureDefinitionsIn(l, corpus)
		if err := errors.Join(err, l.close()); err != nil {
			return nil, err
		}
		rows = append(rows, more...)
	}
	return rows, nil
}

// measureDefinitionsIn opens each call's file alone, with the call's line cut after the name.
func measureDefinitionsIn(l *lab, corpus string) ([]row, error) {
	box, err := l.sandbox()
	if err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(box.Workspace), os.CopyFS(box.Workspace, os.DirFS(corpus)), box.UseWorkspace("project")); err != nil {
		return nil, err
	}
	var calls []call
	if goMod, missing := os.ReadFile(box.Path("go.mod")); missing == nil {
		calls, err = goCalls(box.Workspace, string(goMod))
	} else {
		calls, err = pythonCalls(box.Workspace)
	}
	if err != nil || len(calls) == 0 {
		return nil, errors.Join(err, fmt.Errorf("found no calls between the files of %s", corpus))
	}
	editor, err := l.listen(box)
	if err != nil {
		return nil, err
	}
	count, hits := min(len(calls), sampledCalls), 0
	for n := range count {
		c := calls[n*len(calls)/count]
		prompt, err := promptAtCall(editor, c)
		if err := errors.Join(err, l.ctx.Err()); err != nil {
			return nil, err
		}
		if strings.Contains(prompt, strings.TrimSpace(c.Heading)) {
			hits++
		}
	}
	name := fmt.Sprintf("%s, %d of %d calls", filepath.Base(corpus), count, len(calls))
	return []row{figure(name, 100*float64(hits)/float64(count), "%").atLeast(70)}, nil
}

func promptAtCall(editor *listener, c call) (string, error) {
	source, err := os.ReadFile(c.File)
	if err != nil {
		return "", err
	}
	lines, uri := slices.Collect(strings.Lines(string(source))), lspclient.FileURI(c.File)
	before := strings.Join(lines[:c.Line-1], "") + lines[c.Line-1][:c.End]
	if err := editor.DidOpen(uri, syntax.ByPath(c.File).ID, before+"\n"+strings.Join(lines[c.Line:], "")); err != nil {
		return "", err
	}
	prompt, err := editor.ask(uri, positionAfter(before))
	return prompt, errors.Join(err, editor.DidClose(uri))
}
