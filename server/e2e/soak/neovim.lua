-- The configuration of the soak test's Neovims. Keys insert only themselves, so that their result is known.
vim.cmd("filetype plugin indent off")
vim.o.autoindent, vim.o.smarttab, vim.o.formatoptions = false, false, ""
require("snek").setup({})

local M = {}
package.loaded.soak = M

local own = vim.fn.bufnr(vim.fn.argv(0))

--- What was on screen at the last Tab.
local offered

--- Runs in one burst with Tab, so that no suggestion can arrive between the two.
function M.look()
  local s = require("snek.suggestion").current()
  offered = { kind = "" }
  if s then
    local hidden = s.kind == "ghost" and s.drawing.hidden or 0
    offered = { kind = s.drawing.distant and "jump" or s.kind, edits = vim.deepcopy(s.edits), hidden = hidden }
  end
end

function M.offered()
  return offered
end

--- Returns the buffer's text and the cursor. If a jump has opened another file, comes back first.
function M.state()
  if vim.api.nvim_get_current_buf() ~= own then
    assert(not vim.bo.modified, "a jump changed another file")
    vim.api.nvim_set_current_buf(own)
  end
  local cursor = vim.api.nvim_win_get_cursor(0)
  local text = table.concat(vim.api.nvim_buf_get_lines(own, 0, -1, true), "\n") .. "\n"
  return { text = text, row = cursor[1] - 1, col = cursor[2], errmsg = vim.v.errmsg }
end

function M.await_suggestion(milliseconds)
  vim.wait(milliseconds, require("snek").is_visible, 2)
end

function M.daemon_copy(method, milliseconds)
  local text
  require("snek.view").report()
  require("snek.status").client():request(method, { uri = vim.uri_from_bufnr(own) }, function(_, document)
    text = document and document.text or false
  end)
  vim.wait(milliseconds, function()
    return text ~= nil
  end, 2)
  return assert(text, "the daemon has no copy")
end
