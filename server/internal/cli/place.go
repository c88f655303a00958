package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/endpoint"
	"snek/server/internal/daemon"
	"snek/server/internal/lsp"
	"snek/server/internal/position"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	maxFileBytes = 8 << 20
	// indexPatience is how long a command waits for a new daemon's index.
	indexPatience = 10 * time.Second
)

var placePattern = regexp.MustCompile(`(?s)^(.+):(\d{1,9}):(\d{1,9})$`)

// A place is a cursor in a file on disk. Its column counts characters.
type place struct {
	path, text string
	position.Position
}

// readPlace reads FILE:LINE:COL, which counts from 1.
func readPlace(arg string) (place, error) {
	parts := placePattern.FindStringSubmatch(arg)
	if parts == nil {
		return place{}, fmt.Errorf("%q is not FILE:LINE:COL, such as main.go:12:5", arg)
	}
	name := parts[1]
	line, _ := strconv.Atoi(parts[2])
	column, _ := strconv.Atoi(parts[3])
	if line < 1 || column < 1 {
		return place{}, fmt.Errorf("%s: lines and columns count from 1", arg)
	}
	content, err := readSource(name)
	if err != nil {
		return place{}, err
	}
	doc := text.New(content)
	if line > doc.Lines() {
		return place{}, fmt.Errorf("%s has no line %d: it ends at line %d", name, line, len(text.SplitLines(content)))
	}
	if last := utf8.RuneCountInString(doc.Line(line-1)) + 1; column > last {
		return place{}, fmt.Errorf("line %d of %s has no column %d: it ends at column %d", line, name, column, last)
	}
	path, err := filepath.Abs(name)
	return place{path: path, text: content, Position: position.Position{Line: line - 1, Character: column - 1}}, err
}

func readSource(name string) (string, error) {
	switch info, err := os.Stat(name); {
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%s is not a regular file", name)
	case info.Size() > maxFileBytes:
		return "", fmt.Errorf("%s is over the size limit of %d MiB", name, maxFileBytes>>20)
	}
	raw, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	content, isText := text.Decode(raw)
	if !isText {
		return "", fmt.Errorf("%s is not a text file", name)
	}
	return content, nil
}

func (p place) params() lsp.InlineParams {
	return lsp.InlineParams{URI: (&url.URL{Scheme: "file", Path: p.path}).String(), Position: p.Position}
}

// openPlace connects as an editor with the place's file open, starting a daemon if need be.
// Faults in the settings go to standard error.
func (a *app) openPlace(ctx context.Context, p place) (client, error) {
	start := filepath.Dir(p.path)
	if _, inProject := endpoint.FindWorkspace(start); !inProject {
		start = "."
	}
	at, err := a.endpoint(start)
	if err != nil {
		return client{}, err
	}
	conn, err := at.Connect(ctx)
	if err != nil {
		return client{}, err
	}
	var opened atomic.Bool // From then on a failure comes back as an error, not only as a notice.
	c := newClient(ctx, conn, func(req *jsonrpc2.Request) {
		var notice struct{ Message string }
		if !opened.Load() && req.Method == "window/showMessage" && json.Unmarshal(*req.Params, &notice) == nil {
			fmt.Fprintln(os.Stderr, notice.Message)
		}
	})
	defer opened.Store(true)
	type object = map[string]any
	err = errors.Join(
		c.greet(ctx, nil),
		c.Notify(ctx, "textDocument/didOpen", object{"textDocument": object{
			"uri": p.params().URI, "languageId": syntax.ByPath(p.path).ID, "version": 1, "text": p.text,
		}}),
		c.awaitIndex(ctx),
	)
	if err != nil {
		c.close()
	}
	return c, err
}

func (c client) awaitIndex(ctx context.Context) error {
	for deadline := time.Now().Add(indexPatience); ; time.Sleep(10 * time.Millisecond) {
		var status daemon.Status
		if err := c.ask(ctx, daemon.StatusMethod, nil, &status); err != nil || !status.Index.Building || time.Now().After(deadline) {
			return err
		}
	}
}
