package harness

import (
	"strings"
	"testing"
	"unicode/utf16"

	"snek/server/e2e/lspclient"
	"snek/server/e2e/sandbox"
)

// Client is a plain LSP editor on the real shim. It fails the test if the shim's stdout holds
// anything but messages.
type Client struct {
	*lspclient.Client
	// Capabilities are the server's.
	Capabilities lspclient.Object
	box          *Box
	t            testing.TB
}

// Dial starts a shim and sends nothing.
func (b *Box) Dial(args ...string) *Client {
	b.t.Helper()
	inner, err := lspclient.Start(b.Command(b.Program(sandbox.Shim), args...))
	Check(b.t, err)
	b.t.Cleanup(func() { Check(b.t, inner.Close()) })
	return &Client{Client: inner, box: b, t: b.t}
}

// Connect starts a shim and shakes hands, with no settings and UTF-16 positions.
func (b *Box) Connect() *Client {
	b.t.Helper()
	return b.Dial().Greet(lspclient.Hello{})
}

// Greet shakes hands.
func (c *Client) Greet(hello lspclient.Hello) *Client {
	c.t.Helper()
	var err error
	c.Capabilities, err = c.Initialize(hello)
	Check(c.t, err)
	return c
}

// Document is an open document with a cursor.
type Document struct {
	URI     string
	Cursor  lspclient.Position
	version int
	client  *Client
}

// Open opens a document, which need not be on disk. Name is a URI if it has a colon, and
// otherwise a file of the workspace. The cursor is at the mark in text, or else at its end.
func (c *Client) Open(name, text string) *Document {
	c.t.Helper()
	d := &Document{URI: name, version: 1, client: c}
	if !strings.Contains(name, ":") {
		d.URI = lspclient.FileURI(c.box.Path(name))
	}
	before, after, _ := strings.Cut(text, Cursor)
	d.advance(before)
	Check(c.t, c.DidOpen(d.URI, "python", before+after))
	return d
}

func (d *Document) advance(text string) {
	for _, r := range text {
		d.Cursor.Character += utf16.RuneLen(r)
		if r == '\n' {
			d.Cursor = lspclient.Position{Line: d.Cursor.Line + 1}
		}
	}
}

// Change edits the document and leaves the cursor where it is.
func (d *Document) Change(changes ...lspclient.Change) {
	d.client.t.Helper()
	d.version++
	Check(d.client.t, d.client.DidChange(d.URI, d.version, changes...))
}

// Type inserts text at the cursor, as one change.
func (d *Document) Type(text string) {
	d.client.t.Helper()
	d.Change(lspclient.Insertion(d.Cursor, text))
	d.advance(text)
}

// Items returns the inline completions at the cursor.
func (d *Document) Items() lspclient.Items {
	d.client.t.Helper()
	items, err := d.client.InlineCompletion(d.URI, d.Cursor)
	Check(d.client.t, err)
	return items
}

// Suggestion returns the text of the first of Items, or "".
func (d *Document) Suggestion() string {
	d.client.t.Helper()
	if items := d.Items(); len(items) > 0 {
		return items[0].InsertText
	}
	return ""
}

// Inline returns what snek/inline gives at the cursor.
func (d *Document) Inline() string {
	d.client.t.Helper()
	text, err := d.client.Inline(d.URI, d.Cursor)
	Check(d.client.t, err)
	return text
}
