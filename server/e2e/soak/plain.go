package main

import (
	"errors"
	"fmt"
	"strings"

	"snek/server/e2e/lspclient"
)

// A plainEditor is an LSP client with one document, and positions in UTF-16.
type plainEditor struct {
	page
	client  *lspclient.Client
	uri     string
	version int
}

func openPlain(client *lspclient.Client, path, text string) (*plainEditor, error) {
	e := &plainEditor{page: page{text: text}, client: client, uri: lspclient.FileURI(path), version: 1}
	return e, client.DidOpen(e.uri, "python", text)
}

func (e *plainEditor) expected() *page { return &e.page }

func (e *plainEditor) change(start, end int, text string) error {
	span := lspclient.Range{Start: e.position(start), End: e.position(end)}
	e.replace(start, end, text)
	e.version++
	return e.client.DidChange(e.uri, e.version, lspclient.Change{Range: &span, Text: text})
}

func (e *plainEditor) insert(text string) error { return e.change(e.cursor, e.cursor, text) }

func (e *plainEditor) backspace() error { return e.change(e.boundary(e.cursor-1), e.cursor, "") }

func (e *plainEditor) deleteLine() error {
	return e.change(e.lineStart(e.cursor), e.lineEnd(e.cursor)+1, "")
}

func (e *plainEditor) move(to int) error {
	e.cursor = to
	return nil
}

// press types one key and waits for its suggestion.
func (e *plainEditor) press(key rune) error {
	if err := e.insert(string(key)); err != nil {
		return err
	}
	_, err := e.client.InlineCompletion(e.uri, e.position(e.cursor))
	return err
}

// accept takes ghost text, or else a next edit. A request that the daemon's death cuts short is no suggestion.
func (e *plainEditor) accept() (taken, error) {
	took, err := e.acceptGhost()
	if err == nil && took.kind == "" {
		took, err = e.acceptEdit()
	}
	if errors.As(err, new(*lspclient.Error)) {
		return taken{kind: "interrupted requests"}, nil
	}
	return took, err
}

func (e *plainEditor) acceptGhost() (taken, error) {
	items, err := e.client.InlineCompletion(e.uri, e.position(e.cursor))
	if err != nil || len(items) == 0 {
		return taken{}, err
	}
	return taken{ghostAccepted, items[0].InsertText}, e.insert(items[0].InsertText)
}

func (e *plainEditor) acceptEdit() (taken, error) {
	var result struct {
		Edits []struct {
			Text         string
			Range        lspclient.Range
			TextDocument struct {
				URI     string
				Version int
			}
		}
	}
	params := lspclient.Object{"textDocument": lspclient.Object{"uri": e.uri, "version": e.version}, "position": e.position(e.cursor)}
	if err := e.client.Call("textDocument/copilotInlineEdit", params, &result); err != nil || len(result.Edits) == 0 {
		return taken{}, err
	}
	edit := result.Edits[0]
	start, startErr := e.offset(edit.Range.Start)
	end, endErr := e.offset(edit.Range.End)
	if startErr != nil || endErr != nil || start > end || edit.TextDocument.URI != e.uri || edit.TextDocument.Version != e.version {
		return taken{}, fmt.Errorf("the edit %+v does not fit version %d", edit, e.version)
	}
	if !strings.HasSuffix(e.text[:start]+edit.Text+e.text[end:], "\n") {
		return taken{}, fmt.Errorf("the edit %+v removes the last line feed", edit)
	}
	err := e.change(start, end, edit.Text)
	e.cursor = min(e.cursor, len(e.text)-1)
	return taken{editAccepted, edit.Text}, err
}

func (e *plainEditor) daemonCopy() (string, error) {
	var document struct{ Text string }
	err := e.client.Call(snapshotMethod, lspclient.Object{"uri": e.uri}, &document)
	return document.Text, err
}
