package seeded

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/internal/langserver"
	"snek/server/internal/position"
	"snek/server/internal/text"
)

// answerTimeout is long, since a server's first answer waits until it has loaded the workspace.
const answerTimeout = 3 * time.Minute

type object = map[string]any

// capabilities are the part of an editor's that change what the servers answer here.
const capabilities = `{"workspace": {"workspaceFolders": true, "workspaceEdit": {"documentChanges": true}}, "textDocument": {
	%s, "rename": {}, "definition": {"linkSupport": true}, "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
	"codeAction": {"isPreferredSupport": true, "dataSupport": true, "resolveSupport": {"properties": ["edit"]},
		"codeActionLiteralSupport": {"codeActionKind": {"valueSet": ["quickfix"]}}}}}`

// An editor that says it pulls diagnostics, and never does, spares most servers the checking of every file that it opens.
const (
	pushedDiagnostics = `"publishDiagnostics": {}`
	pulledDiagnostics = `"diagnostic": {"dynamicRegistration": true}`
)

// A server is a running language server. The files that it is shown are changed only in its memory.
type server struct {
	name string
	conn *jsonrpc2.Conn
	stop func()
	// diagnostics holds the last report for each absolute path.
	diagnostics sync.Map

	// mu guards the fields below, which are keyed by absolute path.
	mu sync.Mutex
	// wanted holds the open files, and sent those that the server has.
	wanted, sent map[string]text.File
	version      int
}

func startServer(ctx context.Context, root string, command []string, diagnostics string) (*server, error) {
	cmd := exec.CommandContext(ctx, command[0], command[1:]...) //nolint:gosec // The user names the server.
	// A server may start others, so its whole group ends with it.
	cmd.Dir, cmd.SysProcAttr = root, &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err := errors.Join(inputErr, outputErr, cmd.Start()); err != nil {
		return nil, fmt.Errorf("cannot run the language server (%w): install it, or name another with --server", err)
	}
	s := &server{name: command[0], wanted: map[string]text.File{}, sent: map[string]text.File{}}
	pipes := struct {
		io.Reader
		io.WriteCloser
	}{output, input}
	s.conn = jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(pipes, jsonrpc2.VSCodeObjectCodec{}), s, jsonrpc2.SetLogger(log.New(io.Discard, "", 0)))
	s.stop = func() { _, _ = cmd.Cancel(), cmd.Wait() }
	uri := langserver.URIOf(root)
	params := object{
		"processId": os.Getpid(), "rootUri": uri, "workspaceFolders": []object{{"uri": uri, "name": "workspace"}},
		"capabilities": json.RawMessage(fmt.Sprintf(capabilities, diagnostics)),
	}
	if filepath.Base(s.name) == "typescript-language-server" {
		// It would download types, and have a syntax-only server answer while the project loads.
		params["initializationOptions"] = object{"disableAutomaticTypingAcquisition": true, "tsserver": object{"useSyntaxServer": "never"}}
	}
	if err := errors.Join(s.call(ctx, "initialize", params, nil), s.conn.Notify(ctx, "initialized", object{})); err != nil {
		s.stop()
		return nil, fmt.Errorf("%s did not start as a language server: %w", s.name, err)
	}
	return s, s.conn.Notify(ctx, "workspace/didChangeConfiguration", object{"settings": object{}})
}

// A report is a file's diagnostics. Version is 0 if the server gave none.
type report struct {
	URI         string
	Version     int
	Diagnostics json.RawMessage
}

// Handle implements jsonrpc2.Handler. It keeps diagnostics, and answers every request with null.
func (s *server) Handle(ctx context.Context, conn *jsonrpc2.Conn, req *jsonrpc2.Request) {
	var published report
	if !req.Notif {
		go func() { _ = conn.Reply(ctx, req.ID, nil) }()
	} else if req.Method == "textDocument/publishDiagnostics" && req.Params != nil && json.Unmarshal(*req.Params, &published) == nil {
		s.diagnostics.Store(langserver.PathOf(published.URI), published)
	}
}

// readsDisk reports whether the server is known to answer about files that are not open, which is much less work for it.
func (s *server) readsDisk() bool {
	return filepath.Base(s.name) == "gopls" || strings.Contains(s.name, "pyright")
}

// show opens or changes a file. As in an editor, the server hears of it before the next question.
func (s *server) show(file text.File) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.wanted[langserver.PathOf(file.URI)] = file
}

// closeAll takes every file back to what it is on disk.
func (s *server) closeAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.wanted)
}

func (s *server) flush(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A failed write shows as the failure of the next request.
	notify := func(method string, params object) { _ = s.conn.Notify(ctx, "textDocument/"+method, params) }
	for path, file := range s.wanted {
		sent, isOpen := s.sent[path]
		if isOpen && sent.Doc == file.Doc {
			continue
		}
		s.version++
		document := object{"uri": file.URI, "version": s.version}
		if !isOpen {
			document["languageId"], document["text"] = file.Language, file.Doc.String()
			notify("didOpen", object{"textDocument": document})
		} else {
			notify("didChange", object{"textDocument": document, "contentChanges": []object{{"text": file.Doc.String()}}})
		}
	}
	// Closing comes last, since a server may unload a project that has no open file.
	for path, file := range s.sent {
		if _, isOpen := s.wanted[path]; !isOpen {
			notify("didClose", object{"textDocument": object{"uri": file.URI}})
		}
	}
	s.sent = maps.Clone(s.wanted)
}

func (s *server) call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	s.flush(ctx)
	return s.conn.Call(ctx, method, params, result)
}

// failure returns an error once the run cannot go on.
func (s *server) failure(ctx context.Context) error {
	select {
	case <-s.conn.DisconnectNotify():
		return errors.Join(ctx.Err(), fmt.Errorf("%s stopped", s.name))
	default:
		return ctx.Err()
	}
}

// client passes questions on as an editor does.
func (s *server) client() langserver.Client {
	return langserver.Client{Encoding: position.UTF16, Ask: func(ctx context.Context, q langserver.Question) []langserver.Answer {
		if params, ok := q.Params.(object); ok && q.Method == "textDocument/codeAction" {
			params["context"].(object)["diagnostics"], _ = s.diagnosticsAt(q.URI, params["range"].(position.Range))
		}
		answer := langserver.Answer{Name: s.name, Encoding: position.UTF16}
		err := s.call(ctx, q.Method, q.Params, &answer.Result)
		// Of a name that it cannot resolve, one server says null and another reports a failure.
		if err != nil && (q.Method != "textDocument/definition" || !errors.As(err, new(*jsonrpc2.Error))) {
			return nil
		}
		return []langserver.Answer{answer}
	}}
}

func (s *server) reportOn(uri string) report {
	stored, _ := s.diagnostics.Load(langserver.PathOf(uri))
	found, _ := stored.(report)
	return found
}

// hasChecked reports whether the server has given diagnostics for the last text that it was sent.
func (s *server) hasChecked(uri string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reportOn(uri).Version == s.version
}

// diagnosticsAt returns a file's diagnostics that start where a range does, as they were sent, and all that it has.
func (s *server) diagnosticsAt(uri string, at position.Range) (there []json.RawMessage, all []langserver.Diagnostic) {
	var raw []json.RawMessage
	if list := s.reportOn(uri).Diagnostics; json.Unmarshal(list, &raw) != nil || json.Unmarshal(list, &all) != nil {
		return nil, nil
	}
	for i, diagnostic := range all {
		if diagnostic.Range.Start == at.Start {
			there = append(there, raw[i])
		}
	}
	return there, all
}

// rename returns the server's own rename of the name at an offset.
func (s *server) rename(ctx context.Context, file text.File, offset int, name string) (edit langserver.WorkspaceEdit, err error) {
	params := object{"textDocument": object{"uri": file.URI}, "position": position.UTF16.Position(file.Doc, offset), "newName": name}
	err = s.call(ctx, "textDocument/rename", params, &edit)
	return edit, err
}

type documentSymbol struct {
	Kind           int
	SelectionRange position.Range
	Children       []documentSymbol
}

// members returns the offsets at which a file declares methods and fields.
func (s *server) members(ctx context.Context, file text.File) (offsets []int) {
	const class, method, property, field, iface = 5, 6, 7, 8, 11
	var symbols []documentSymbol
	_ = s.call(ctx, "textDocument/documentSymbol", object{"textDocument": object{"uri": file.URI}}, &symbols) // A file that it cannot read has none.
	var walk func(symbols []documentSymbol, parent int)
	walk = func(symbols []documentSymbol, parent int) {
		for _, symbol := range symbols {
			if symbol.Kind == method || symbol.Kind == property || symbol.Kind == field || parent == class || parent == iface {
				offsets = append(offsets, position.UTF16.Offset(file.Doc, symbol.SelectionRange.Start))
			}
			walk(symbol.Children, symbol.Kind)
		}
	}
	walk(symbols, 0)
	return offsets
}
