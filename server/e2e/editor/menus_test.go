package editor_test

import (
	_ "embed"
	"testing"

	"snek/server/e2e/harness"
)

// withMenus loads stand-ins for blink.cmp and nvim-cmp, which use snek as those plugins' documentation says that they do.
var withMenus = harness.Config{Before: "menus = (function()\n" + menusLua + "end)()"}

//go:embed menus.lua
var menusLua string

var menuPlugins = []string{"blink", "cmp"}

const (
	nativeMenu = `vim.o.completeopt = "menuone,noselect" vim.fn.complete(vim.fn.col("."), { "one", "two" })`
	menusTab   = `vim.keymap.set("i", "<Tab>", "<Cmd>let g:owner = 'menu'<CR>", { buffer = true })`
)

func TestBesideAMenuThatUsesTabAHintNamesTheKeyForGhostText(t *testing.T) {
	for name, c := range map[string]struct{ mapTab, open string }{
		"blink":  {`menus.blink.map_tab({ "select_next", "fallback" })`, "menus.blink.show(true)"},
		"cmp":    {menusTab, "menus.cmp.show(true)"},
		"native": {menusTab, nativeMenu},
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, withMenus, sum)
			editor.Do(c.mapTab)
			offerSum(t, editor)
			editor.Do(c.open)
			editor.WantScreen("total = a + b  C-l ✓")
			editor.Press("<Tab>")
			editor.Want("vim.g.owner", "menu")
			editor.WantText("total = ")
			editor.Press("<C-L>")
			editor.WantText("total = a + b‸")
		})
	}
}

func TestBesideAMenuThatLeavesTabAloneTabTakesTheLineThatCanBeSeen(t *testing.T) {
	for name, c := range map[string]struct{ mapTab, open string }{
		"blink":  {`menus.blink.map_tab({ "snippet_forward", "fallback" })`, "menus.blink.show(true)"},
		"cmp":    {"", "menus.cmp.show(true)"},
		"native": {"", nativeMenu},
	} {
		t.Run(name, func(t *testing.T) {
			editor, _ := edit(t, withMenus, "if ready ‸and able:\n    start()")
			editor.Do(c.mapTab)
			editor.Type("iif ready ")
			editor.WantScreen("    start()")
			editor.Do(c.open)
			editor.WantGhost("and able:")
			editor.Press("<Tab>")
			editor.WantText("if ready and able:‸")
		})
	}
}

func TestAMenusOwnGhostTextHidesOurs(t *testing.T) {
	for _, plugin := range menuPlugins {
		t.Run(plugin, func(t *testing.T) {
			editor, _ := edit(t, withMenus, sum)
			offerSum(t, editor)
			editor.Do("menus.previews = true; menus." + plugin + ".show(true)")
			editor.WantGhost("")
			editor.Do("menus." + plugin + ".show(false)")
			editor.WantGhost("a + b")
		})
	}
}

func TestASourceOffersTheGhostTextAsPlainText(t *testing.T) {
	for _, plugin := range menuPlugins {
		t.Run(plugin, func(t *testing.T) {
			t.Parallel()
			box := harness.New(t)
			held, release := harness.Held(t, harness.Knows(`"😀", café‸_${1:x}(a)`))
			model := box.Model(held)
			editor := box.Edit(withMenus)
			editor.Press(`i"😀", café`)
			model.Asked("café")

			editor.Do("menus." + plugin + ".show(true); menus." + plugin + ".ask()")
			if answers := editor.Eval("#menus.answers .. ' with ' .. #menus.answers[1].items"); answers != "1 with 0" {
				t.Fatalf("answers before the model's: %s, want one empty answer", answers)
			}
			release()
			editor.Want("#menus.answers", "2")
			editor.Want("menus.answers[2].items[1].label", "café_${1:x}(a)")
			editor.Want("menus.answers[2].items[1].insertTextFormat", "1")
			editor.Do(`vim.lsp.util.apply_text_edits({ menus.answers[2].items[1].textEdit }, vim.fn.bufnr(), "utf-8")`)
			editor.WantText(`"😀", café_${1:x}(a)`)
		})
	}
}

func TestASourceIsSilentWhereSnekIsOff(t *testing.T) {
	config := withMenus
	config.Setup = "manual = true"
	editor, model := edit(t, config, sum)
	editor.Type("itotal = ")
	editor.Do("menus.blink.ask(); menus.cmp.ask()")
	harness.Stays(t, editor, "items", "0", func() string { return editor.Eval("#menus.answers[#menus.answers].items") })
	if model.Count() != 0 {
		t.Error("a menu made a model request in manual mode")
	}
}

func TestTabDoesNotLoopThroughAPluginThatKeepsOurMapping(t *testing.T) {
	editor, _ := edit(t, withMenus, sum)
	offerSum(t, editor)
	editor.Do("menus.wrap_tab()")
	editor.Press("<Tab>")
	editor.WantText("total = a + b")
	editor.Do("vim.bo.expandtab, vim.bo.softtabstop = false, 0")
	editor.Press("<Tab>")
	editor.WantText("total = a + b\t")
}

func TestLualineFindsTheComponent(t *testing.T) {
	editor, _ := edit(t, harness.Config{})
	editor.Want(`require("lualine.components.snek")()`, "snek fim")
}
