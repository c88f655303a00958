--- Makes Enter reach a suggested next line without waiting for the indent script.
---
--- Such scripts can take tens of milliseconds. The new line is first opened at the
--- suggestion's indentation and painted; then the script runs and has the last word.
local M = {}

local namespace = vim.api.nvim_create_namespace("snek.newline")

--- The indentation, in columns, of the suggested line that Enter would lead to.
---@type integer?
local expected

--- The buffer whose 'indentexpr' is set aside, and its value.
---@type { buf: integer, script: string }?
local deferred

--- Tells whether Enter runs an indent script here, and Ctrl-F runs the same one.
---@return boolean
local function can_defer()
  local triggers = "," .. vim.bo.indentkeys .. ","
  return vim.bo.indentexpr ~= ""
    and triggers:find(",o,", 1, true) ~= nil
    and triggers:find(",!^F,", 1, true) ~= nil
    and vim.api.nvim_get_mode().mode == "i"
    and not vim.o.paste
end

local function restore()
  if deferred and vim.api.nvim_buf_is_valid(deferred.buf) then
    vim.bo[deferred.buf].indentexpr = deferred.script
  end
  deferred = nil
end

---@param key string
local function on_key(key)
  if key ~= "\r" or deferred or not require("snek.suggestion").current() or not expected or not can_defer() then
    return
  end
  deferred = { buf = vim.api.nvim_get_current_buf(), script = vim.bo.indentexpr }
  vim.bo.indentexpr = tostring(expected)
  vim.api.nvim_feedkeys(vim.keycode("<Cmd>lua require('snek.newline').paint()<CR><C-f>"), "in", false)
  vim.schedule(restore) -- An error would discard those keys.
end

--- Runs between Enter and the indent script. Not for use elsewhere.
function M.paint()
  restore()
  require("snek.suggestion").refresh()
  vim.api.nvim__redraw({ cursor = true, flush = true }) -- :redraw would leave the cursor behind.
end

--- Says what ghost text is on screen.
---@param ghost? string
function M.expect(ghost)
  local indentation = ghost and ghost:match("^\n([ \t]*)%S")
  if (indentation ~= nil) ~= (expected ~= nil) then
    vim.on_key(indentation and on_key or nil, namespace)
  end
  expected = indentation and vim.fn.strdisplaywidth(indentation)
end

return M
