--- The start of a jump.
local M = {}

--- Adds the cursor to the jumplist, and brings a file into the current window, keeping unsaved changes.
---@param uri? string nil to stay in this file
---@return boolean arrived
function M.open(uri)
  vim.cmd("normal! m'")
  local buf = uri and vim.fn.bufadd(vim.fn.fnamemodify(vim.uri_to_fname(uri), ":."))
  if not buf or buf == vim.api.nvim_get_current_buf() then
    return true
  end
  vim.bo[buf].buflisted = true
  local switched, why = pcall(vim.api.nvim_command, "keepjumps silent hide buffer " .. buf)
  if not switched then
    require("snek.notice").warn(
      ("snek: cannot open %s: %s"):format(vim.fs.basename(vim.api.nvim_buf_get_name(buf)), why)
    )
  end
  return switched
end

return M
