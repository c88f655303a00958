// Package othereditors_test uses snek from editors that have no snek plugin.
package othereditors_test

import (
	"encoding/json"
	"reflect"
	"strings"
	"syscall"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/lspclient"
	"snek/server/e2e/mockmodel"
	"snek/server/e2e/sandbox"
)

func TestMain(m *testing.M) { harness.Main(m) }

type object = lspclient.Object

const (
	sum     = "total = ‸a + b"
	greeter = "def greet(name):\n    first = name.title()\n    pause()\n    wait()\n    return name\n"
)

// connectPlain connects as an editor with a menu and code actions, but no ghost text.
func connectPlain(t *testing.T, box *harness.Box, settings object) *harness.Client {
	t.Helper()
	client := box.Dial()
	var result struct{ Capabilities object }
	harness.Check(t, client.Call("initialize", object{
		"capabilities":          object{"textDocument": object{"completion": object{}, "codeAction": object{}}},
		"initializationOptions": settings,
	}, &result))
	harness.Check(t, client.Notify("initialized", object{}))
	client.Capabilities = result.Capabilities
	return client
}

type menu struct {
	IsIncomplete bool
	Items        []struct {
		InsertTextFormat int
		TextEdit         struct {
			Range   lspclient.Range
			NewText string
		}
	}
}

func openMenu(t *testing.T, client *harness.Client, doc *harness.Document) (got menu) {
	t.Helper()
	harness.Check(t, client.Call("textDocument/completion", object{"textDocument": object{"uri": doc.URI}, "position": doc.Cursor}, &got))
	return got
}

func TestOnlyClientsThatNeedItGetARangeOnAPlainInsertion(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows(sum))
	copilot := object{"editorPluginInfo": object{"name": "copilot.el"}}
	for name, c := range map[string]struct {
		options object
		want    *lspclient.Range
	}{"": {copilot, span(0, 11, 11)}, "emacs": {nil, span(0, 11, 11)}, "Neovim": {copilot, nil}, "other": {nil, nil}} {
		client := box.Dial()
		harness.Check(t, client.Call("initialize", object{"clientInfo": object{"name": name}, "initializationOptions": c.options}, nil))
		items := client.Open("main.py", "😀 total = ").Items()
		if len(items) != 1 || !reflect.DeepEqual(items[0].Range, c.want) {
			t.Errorf("%q got %+v", name, items)
		}
	}
}

func TestCapabilitiesOrASettingChooseTheDelivery(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	for name, c := range map[string]struct {
		client *harness.Client
		plain  bool
	}{
		"ghost text":    {box.Connect(), false},
		"no ghost text": {connectPlain(t, box, nil), true},
		"asks for both": {box.Dial().Greet(lspclient.Hello{Settings: object{"lsp": object{"ghost_text": "menu", "next_edit": "hint"}}}), true},
		"asks for none": {connectPlain(t, box, object{"lsp": object{"ghost_text": "inline", "next_edit": "request"}}), false},
	} {
		for _, capability := range []string{"completionProvider", "codeActionProvider"} {
			if _, offered := c.client.Capabilities[capability]; offered != c.plain {
				t.Errorf("%s: %s offered is %v", name, capability, offered)
			}
		}
	}
}

func TestTheMenuNeverWaitsForTheModelAndGetsItsAnswerLater(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	held, release := harness.Held(t, harness.Knows("total = pr‸ice($1)"))
	model := box.Model(held)
	client := connectPlain(t, box, nil)
	doc := client.Open("main.py", "total = pr‸\n")
	if got := openMenu(t, client, doc); len(got.Items) > 0 || !got.IsIncomplete {
		t.Fatalf("while the model is silent the menu is %+v", got)
	}
	model.Asked("total = pr")
	release()
	harness.Eventually(t, "a menu item", func() bool { return len(openMenu(t, client, doc).Items) > 0 })

	doc.Type("i")
	item := openMenu(t, client, doc).Items[0]
	if item.TextEdit.NewText != "price($1)" || item.TextEdit.Range.Start.Character != len("total = ") || item.InsertTextFormat != 1 {
		t.Errorf("the item is %+v", item)
	}
	if model.Count() != 1 {
		t.Errorf("the model was asked %d times", model.Count())
	}
}

func TestVimsMenuGetsOneLine(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	box.Model(harness.Knows("if re‸ady:\n    start()"))
	for name, want := range map[string]string{"Vim": "ready:", "helix": "ready:\n    start()"} {
		client := box.Dial()
		harness.Check(t, client.Call("initialize", object{"clientInfo": object{"name": name}}, new(object)))
		doc := client.Open("main.py", "if re‸\n")
		harness.Becomes(t, name+"'s item", want, func() string {
			if items := openMenu(t, client, doc).Items; len(items) > 0 {
				return items[0].TextEdit.NewText
			}
			return ""
		})
	}
}

func span(line, from, to int) *lspclient.Range {
	return &lspclient.Range{Start: lspclient.Position{Line: line, Character: from}, End: lspclient.Position{Line: line, Character: to}}
}

func TestNextEditsComeAsAHintAndACodeAction(t *testing.T) {
	t.Parallel()
	client := connectPlain(t, harness.New(t), nil)
	doc := client.Open("main.py", greeter)
	type action struct {
		Edit struct {
			Changes map[string][]struct {
				Range   lspclient.Range
				NewText string
			}
		}
	}
	actions := func(only ...string) (got []action) {
		harness.Check(t, client.Call("textDocument/codeAction", object{"textDocument": object{"uri": doc.URI}, "context": object{"only": only}}, &got))
		return got
	}
	doc.Change(lspclient.Change{Range: span(0, 10, 14), Text: "person"})
	for _, want := range []string{"first = person.title()", "return person"} {
		_, err := client.Await(func(m lspclient.Message) bool {
			return m.Method == "textDocument/publishDiagnostics" && strings.Contains(string(m.Params), want)
		})
		harness.Check(t, err)
		if got := actions("source.organizeImports"); len(got) > 0 {
			t.Fatalf("an action that runs on saving got %+v", got)
		}
		edit := actions()[0].Edit.Changes[doc.URI][0]
		doc.Change(lspclient.Change{Range: &edit.Range, Text: edit.NewText})
	}
	var copied struct{ Text string }
	harness.Check(t, client.Call("snek/document", object{"uri": doc.URI}, &copied))
	if want := strings.ReplaceAll(greeter, "name", "person"); copied.Text != want || len(actions()) > 0 {
		t.Errorf("the file is %q, with actions %+v", copied.Text, actions())
	}
}

func TestAnEditorOutlivesItsDaemon(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	model := box.Model(harness.Knows(sum))
	client := box.Dial().Greet(lspclient.Hello{Settings: object{"model": object{"model_name": "starcoder2"}}})
	doc := client.Open("main.py", "😀 = 1\r\n‸")
	want := "😀 = 1\r\n"
	// Enough changes for the shim to fold them into a checkpoint more than once.
	for range 300 {
		line := strings.Repeat("x", 3000) + "\r\n"
		doc.Type(line)
		want += line
	}
	doc.Type("total = ")
	model.Handle(func(mockmodel.Request) mockmodel.Reply { return mockmodel.Reply{Hang: true} })
	inFlight, err := client.RequestInlineCompletion(doc.URI, doc.Cursor)
	harness.Check(t, err)
	model.Asked("total = ")

	box.WantGone(box.Signal(syscall.SIGKILL))
	if err := client.Result(inFlight, new(json.RawMessage)); err == nil {
		t.Error("the request in flight did not fail")
	}
	model.Handle(harness.Knows(sum))
	if got := doc.Suggestion(); got != "a + b" {
		t.Errorf("after the kill the suggestion is %q", got)
	}
	var copied struct{ Text string }
	harness.Check(t, client.Call("snek/document", object{"uri": doc.URI}, &copied))
	if copied.Text != want+"total = " {
		t.Errorf("the new daemon has %d bytes, want %d", len(copied.Text), len(want+"total = "))
	}
	if requests := model.Requests(); requests[len(requests)-1].Field("model") != "starcoder2" {
		t.Error("the editor's settings were lost")
	}
	for _, message := range client.Received() {
		if strings.Contains(string(message.ID), "snek-shim") {
			t.Errorf("the editor got the shim's own reply %s", message.ID)
		}
	}
	box.Run("stop")
	harness.Check(t, client.Notify("exit", nil))
	box.WantProcesses(sandbox.Shim, 0)
}
