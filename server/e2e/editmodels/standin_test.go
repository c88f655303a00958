package editmodels_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/e2e/lspclient"
)

// standInVariable makes the test binary a stand-in for copilot-language-server. It names the
// folder for its state: a log of every message, and a file that exists while someone is signed in.
const standInVariable = "COPILOT_STAND_IN"

// A standIn offers to end each line that holds "todo" with " # done", and crashes at "crash".
type standIn struct {
	account string
	log     io.Writer
	texts   map[string][]uint16
}

func runStandIn(dir string) {
	log, err := os.OpenFile(filepath.Join(dir, "messages"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		panic(err)
	}
	fmt.Fprintln(log, "pid", os.Getpid())
	s := &standIn{account: filepath.Join(dir, "account"), log: log, texts: map[string][]uint16{}}
	stream := jsonrpc2.NewBufferedStream(struct {
		io.Reader
		io.WriteCloser
	}{os.Stdin, os.Stdout}, jsonrpc2.VSCodeObjectCodec{})
	<-jsonrpc2.NewConn(context.Background(), stream, jsonrpc2.HandlerWithError(s.handle)).DisconnectNotify()
}

func (s *standIn) handle(_ context.Context, _ *jsonrpc2.Conn, req *jsonrpc2.Request) (any, error) {
	var params struct {
		TextDocument struct {
			URI, Text string
			Version   int
		}
		ContentChanges []lspclient.Change
		Command        string
	}
	fmt.Fprintln(s.log, req.Method, string(*req.Params))
	if err := json.Unmarshal(*req.Params, &params); err != nil {
		return nil, err
	}
	uri := params.TextDocument.URI
	switch req.Method + params.Command {
	case "textDocument/didOpen":
		s.texts[uri] = utf16.Encode([]rune(params.TextDocument.Text))
	case "textDocument/didChange":
		for _, change := range params.ContentChanges {
			start, end := s.offset(uri, change.Range.Start), s.offset(uri, change.Range.End)
			s.texts[uri] = slices.Replace(s.texts[uri], start, end, utf16.Encode([]rune(change.Text))...)
		}
	case "textDocument/copilotInlineEdit":
		return s.edits(uri, params.TextDocument.Version)
	case "signIn":
		finish := lspclient.Object{"command": "finish", "arguments": []any{}}
		return lspclient.Object{"userCode": "ABCD-1234", "verificationUri": "https://device.invalid", "command": finish}, nil
	case "workspace/executeCommandfinish":
		return lspclient.Object{"status": "OK", "user": "tester"}, os.WriteFile(s.account, nil, 0o600)
	case "signOut":
		return lspclient.Object{}, os.Remove(s.account)
	}
	return lspclient.Object{}, nil
}

func (s *standIn) offset(uri string, at lspclient.Position) int {
	offset := 0
	for range at.Line {
		offset += slices.Index(s.texts[uri][offset:], '\n') + 1
	}
	return offset + at.Character
}

func (s *standIn) edits(uri string, version int) (any, error) {
	if _, err := os.Stat(s.account); err != nil {
		return nil, &jsonrpc2.Error{Code: 1000, Message: "Not authenticated"}
	}
	edits := []lspclient.Object{}
	for number, line := range strings.Split(string(utf16.Decode(s.texts[uri])), "\n") {
		if strings.Contains(line, "crash") {
			os.Exit(1)
		}
		if strings.Contains(line, "todo") && !strings.HasSuffix(line, "done") {
			end := lspclient.Position{Line: number, Character: len(utf16.Encode([]rune(line)))}
			edits = append(edits, lspclient.Object{
				"text": line + " # done", "range": lspclient.Range{Start: lspclient.Position{Line: number}, End: end},
				"textDocument": lspclient.Object{"uri": uri, "version": version},
				"command":      lspclient.Object{"command": "accepted", "arguments": []any{"id"}},
			})
		}
	}
	return lspclient.Object{"edits": edits}, nil
}
