--- Knows whether a snippet wants Tab. It loads no snippet plugin.
local M = {}

---@param name string a Vim function
---@param ... any
---@return boolean
local function vim_says(name, ...)
  local answer = vim.fn.exists("*" .. name) == 1 and vim.fn[name](...)
  return answer == 1 or answer == true
end

--- Tells whether the cursor is in a snippet with a field to jump to.
---@param direction 1|-1
---@return boolean
function M.can_jump(direction)
  local loaded = package.loaded
  local luasnip, snippy, mini = loaded.luasnip, loaded.snippy, loaded["mini.snippets"]
  return loaded["vim.snippet"] and vim.snippet.active({ direction = direction })
    or type(luasnip) == "table" and luasnip.locally_jumpable(direction)
    or type(snippy) == "table" and snippy.can_jump(direction)
    or type(mini) == "table" and mini.session.get() ~= nil
    or vim_says("vsnip#jumpable", direction)
    or vim_says(direction == 1 and "UltiSnips#CanJumpForwards" or "UltiSnips#CanJumpBackwards")
end

return M
