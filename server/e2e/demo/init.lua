-- The demo's Neovim: snek with its defaults, a hint, and the cursor ready in a new function.
vim.o.number = true
vim.o.scrolloff = 6
vim.o.winbar =
  "%#Title# Type %#Search# plant %#Title#   Tab accepts, Shift-Tab takes a word, Esc dismisses   :qa! quits"
vim.api.nvim_set_hl(0, "SnekGhost", { fg = "#7f8490", ctermfg = 244, italic = true })

require("snek").setup({})

vim.api.nvim_create_autocmd("VimEnter", {
  callback = function()
    vim.api.nvim_feedkeys("Go", "n", false)
  end,
})
