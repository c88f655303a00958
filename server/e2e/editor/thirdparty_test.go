package editor_test

import (
	"fmt"
	"testing"

	"snek/server/e2e/harness"
)

func setUp(t *testing.T, plugin, module, options string) string {
	t.Helper()
	return fmt.Sprintf("vim.opt.runtimepath:append(%q) require(%q).setup({ %s })", harness.ThirdPartyPlugin(t, plugin), module, options)
}

func blink(t *testing.T, preset string) harness.Config {
	t.Helper()
	options := fmt.Sprintf(`fuzzy = { implementation = "lua" }, keymap = { preset = %q }`, preset)
	return harness.Config{Text: "# customer custom order ordinal amount among total totem price prism\n", Before: setUp(t, "blink.cmp", "blink.cmp", options)}
}

const blinkIsOpen = `require("blink.cmp").is_menu_visible()`

func TestGhostTextShowsOnEveryKeyBesideRealBlink(t *testing.T) {
	const line = "total_price(customer.order, amount) + custom_total(order.price, customer.amount)"
	editor, _ := edit(t, blink(t, "default"), "x = ‸"+line)
	editor.Type("ox = ")
	besideMenu := 0
	for at, key := range line[:len(line)-len("ount)")] {
		editor.Type(string(key))
		editor.Settle()
		editor.WantGhost(line[at+1:])
		if editor.Eval(blinkIsOpen) == "true" {
			besideMenu++
		}
	}
	t.Logf("the menu was open on %d keys of %d", besideMenu, len(line)-len("ount)"))
	editor.Want(blinkIsOpen, "true")
	editor.Press("<Tab>")
	editor.Want("vim.fn.getline(2)", "x = "+line)
	editor.Want(blinkIsOpen, "false")
	editor.Press("<Tab>")
	editor.Want(`vim.fn.getline(2):match("%)%s+$") ~= nil`, "true")
}

func TestRealBlinkKeepsItsKeys(t *testing.T) {
	for _, c := range []struct{ preset, key, want string }{
		{"default", "<C-Y>", "x = prism"},
		{"default", "<Tab>", "x = pristine(1)"},
		{"super-tab", "<Tab>", "x = prism"},
		{"super-tab", "<C-L>", "x = pristine(1)"},
		{"enter", "<CR>", "x = prism"},
		{"enter", "<Tab>", "x = pristine(1)"},
	} {
		t.Run(c.preset+c.key, func(t *testing.T) {
			editor, _ := edit(t, blink(t, c.preset), "x = ‸pristine(1)")
			editor.Type("ox = pris")
			editor.Want(`(require("blink.cmp").get_selected_item() or {}).label`, "prism")
			editor.WantGhost("tine(1)")
			if c.preset == "super-tab" {
				editor.WantScreen("C-l ✓")
			}
			editor.Press(c.key)
			editor.Want("vim.fn.getline(2)", c.want)
		})
	}
}

func TestBracesStayBalancedWithRealAutopairs(t *testing.T) {
	config := harness.Config{File: "main.go", Before: setUp(t, "nvim-autopairs", "nvim-autopairs", "")}
	editor, _ := edit(t, config, "func check(name string) ‸error {", "\tif ‸name == \"\" {", "log(‸name, 1)")
	editor.Type("ifunc check(name string) ")
	editor.WantGhost("error {")
	editor.Press("<Tab>")
	editor.Type("\nif ")
	editor.WantGhost(`name == "" {`)
	editor.Press("<Tab>")
	editor.Type("\nlog(")
	editor.WantGhost("name, 1")
	editor.Press("<Tab>")
	editor.WantText("func check(name string) error {\n\tif name == \"\" {\n\t\tlog(name, 1‸)\n\t}\n}")
}
