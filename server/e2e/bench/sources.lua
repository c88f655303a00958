-- Neovim ships no Python parser, and the benchmark's statements are Lua as well.
vim.treesitter.language.register("lua", "python")
require("snek").setup({})

-- Like a language server, this reports problems near the cursor when the text has rested for a moment.
local namespace = vim.api.nvim_create_namespace("problems")
local timer = assert(vim.uv.new_timer())
local publish = vim.schedule_wrap(function()
  local row = vim.fn.line(".") - 1
  vim.diagnostic.set(namespace, 0, {
    { lnum = row, col = 0, message = "unfinished statement" },
    { lnum = math.max(row - 5, 0), col = 0, message = "undefined name" },
  }, { signs = false, underline = false })
end)
vim.api.nvim_create_autocmd({ "TextChanged", "TextChangedI" }, {
  callback = function()
    timer:start(200, 0, publish)
  end,
})
