// Package nextedit_test follows next edits from the prediction to the screen and the buffer of a real Neovim.
package nextedit_test

import (
	"fmt"
	"strings"
	"testing"

	"snek/server/e2e/harness"
	"snek/server/e2e/mockmodel"
	"snek/server/internal/provider/zeta2"
)

func TestMain(m *testing.M) { harness.Main(m) }

// A frame names a highlight group only while it is not a link.
const ownColours = `for _, group in ipairs({ "SnekAdded", "SnekAddedLine", "SnekHint" }) do vim.api.nvim_set_hl(0, group, { bold = true }) end`

// ask is the key that asks for a next edit in normal mode.
const ask = "<Plug>(snek-trigger)"

type editor struct {
	*harness.Editor
	t     *testing.T
	box   *harness.Box
	model *harness.Model
}

func sandbox(t *testing.T) *harness.Box {
	t.Parallel()
	return harness.New(t)
}

func open(t *testing.T, box *harness.Box, config harness.Config) editor {
	t.Helper()
	config.Before = ownColours + "\n" + config.Before
	return editor{Editor: box.Edit(config), t: t, box: box}
}

// withModel opens Neovim, in a parallel test, with a mock as the next-edit model of a provider.
func withModel(t *testing.T, provider string, config harness.Config, handler mockmodel.Handler) editor {
	t.Helper()
	box := sandbox(t)
	model := box.Model(handler)
	box.Env["SNEK_PROVIDER"], box.Env["SNEK_MODEL"] = provider, provider
	e := open(t, box, config)
	e.model = model
	return e
}

// rewriting opens Neovim with a model that replaces each old text with a new one.
func rewriting(t *testing.T, config harness.Config, oldAndNew ...string) editor {
	t.Helper()
	return withModel(t, "zeta-2", config, replacing(oldAndNew...))
}

func regionOf(request mockmodel.Request) string {
	_, region, _ := strings.Cut(request.Prompt(), zeta2.RegionStart)
	region, _, _ = strings.Cut(region, zeta2.RegionEnd)
	return strings.ReplaceAll(region, zeta2.Cursor, "")
}

func replacing(oldAndNew ...string) mockmodel.Handler {
	return func(request mockmodel.Request) mockmodel.Reply {
		return mockmodel.Reply{Text: strings.NewReplacer(oldAndNew...).Replace(regionOf(request))}
	}
}

// filler returns that many different lines.
func filler(name string, lines int) string {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "    # %s note %d\n", name, i)
	}
	return text.String()
}

// preview writes what is drawn as "-struck +added hint", leaving out what is absent.
func (e editor) preview() string {
	screen := e.Screen()
	var parts []string
	for _, part := range []struct{ sign, group string }{{"-", "SnekDeleted"}, {"+", "SnekAdded"}, {"+", "SnekAddedLine"}, {"", "SnekHint"}} {
		if text := strings.TrimSpace(screen.Highlighted(part.group)); text != "" {
			parts = append(parts, part.sign+text)
		}
	}
	return strings.Join(parts, " ")
}

func (e editor) wantPreview(want string) {
	e.t.Helper()
	harness.Becomes(e.t, "preview", want, e.preview)
}

func (e editor) wantNoPreview() {
	e.t.Helper()
	e.wantPreview("")
	harness.Stays(e.t, e, "preview", "", e.preview)
}

// wantNothingToOffer waits for the answer to a request that found no edit.
func (e editor) wantNothingToOffer() {
	e.t.Helper()
	const remark = "snek has no edit to offer here"
	e.wantPreview(remark)
	harness.Stays(e.t, e, "preview", remark, e.preview)
}

// wantLine waits until the cursor's line, with a mark at the cursor, is as given.
func (e editor) wantLine(want string) {
	e.t.Helper()
	e.Want(`vim.fn.getline("."):sub(1, vim.fn.col(".") - 1) .. "‸" .. vim.fn.getline("."):sub(vim.fn.col("."))`, want)
}

// wantFile waits until the buffer is content, which ends in a newline.
func (e editor) wantFile(content string) {
	e.t.Helper()
	e.WantText(strings.TrimSuffix(content, "\n"))
}

// wantIdle waits until the daemon has nothing in flight or on offer.
func (e editor) wantIdle() {
	e.t.Helper()
	harness.Eventually(e.t, "the daemon is idle", func() bool { return strings.Contains(e.box.Run("status", "--json"), `"idle"`) })
}

// wantAnswered waits until the model has been asked, and has ended every request.
func (e editor) wantAnswered() {
	e.t.Helper()
	harness.Eventually(e.t, "the model's answer", func() bool { return e.model.Count() > 0 && e.model.Counts().Active == 0 })
}
