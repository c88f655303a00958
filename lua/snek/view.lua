--- Tells the daemon where the user is and what changed.
local config = require("snek.config")
local mirror = require("snek.mirror")
local scope = require("snek.scope")

local M = {}

---@class snek.View
---@field uri string
---@field position { line: integer, character: integer }
---@field typing boolean
---@field ghost boolean whether ghost text may come unasked
---@field edits boolean whether a next edit may come unasked
---@field top integer
---@field bottom integer
---@field rows integer
---@field formattingOptions? { insertSpaces: boolean, tabSize: integer, default: boolean }

--- What was last reported, so that the same is not sent twice.
---@type { client: snek.Client, epoch: integer, view: snek.View }?
local reported

--- Tells whether keys insert text now.
---@return boolean
function M.is_typing()
  return vim.api.nvim_get_mode().mode:sub(1, 1) == "i"
end

--- Returns how the current buffer indents. Prose lines up lists with spaces, so there only a choice counts.
---@return { insertSpaces: boolean, tabSize: integer, default: boolean }?
local function indentation()
  local spaces, width = vim.bo.expandtab, vim.fn.shiftwidth()
  local chosen = spaces or vim.api.nvim_get_option_info2("expandtab", { buf = 0 }).last_set_sid ~= 0
  if not chosen and scope.is_prose() then
    return nil
  end
  -- With tabs of another width than a level, Neovim mixes tabs and spaces.
  return { insertSpaces = spaces, tabSize = width, default = not chosen or not spaces and width ~= vim.bo.tabstop }
end

---@param file snek.Mirror
---@return snek.View
local function describe(file)
  local cursor, typing = vim.api.nvim_win_get_cursor(0), M.is_typing()
  local row, col, options = cursor[1] - 1, cursor[2], config.options
  local automatic = not options.manual
    and options.modes[typing and "insert" or "normal"]
    and not vim.o.paste
    and vim.api.nvim_get_mode().mode:sub(1, 1) ~= "R"
    and vim.fn.reg_executing() == ""
    and not mirror.is_too_long(file.buf, row)
    and not (typing and scope.is_disabled_at(file.buf, row, col))
  local top, rows = vim.fn.line("w0") - 1, vim.api.nvim_win_get_height(0)
  return {
    uri = file.uri,
    position = { line = row, character = col },
    typing = typing,
    ghost = automatic and typing,
    -- A macro could not replay a jump.
    edits = automatic and vim.fn.reg_recording() == "",
    top = top,
    bottom = top + rows - 1,
    rows = math.max(rows - 2, 1),
    formattingOptions = indentation(),
  }
end

---@return snek.Mirror?
local function current_file()
  local buf = vim.api.nvim_get_current_buf()
  if not scope.why_off(buf) then
    return mirror.attach(buf)
  elseif mirror.by_buffer[buf] then
    mirror.by_buffer[buf]:close()
  end
end

--- Sends every unsent change, and the view if it is new.
---@param passive? boolean do not start a connection
function M.report(passive)
  mirror.close_renamed()
  local file = current_file()
  for _, other in pairs(mirror.by_buffer) do
    if other ~= file and other.changed and other:is_open() then
      other:flush()
    end
  end
  if reported and (not file or file.client ~= reported.client) then
    reported.client:notify("snek/view", { uri = "" })
    reported = nil
  end
  if not file or passive and not file.client.rpc then
    return
  end
  local view = describe(file)
  local known = reported and reported.epoch == file.client.epoch and file:is_open() and reported.view
  if not file:flush(view) and not vim.deep_equal(view, known) then
    file.client:notify("snek/view", view)
  end
  reported = { client = file.client, epoch = file.client.epoch, view = view }
end

--- Whether the last request was made for the user, and so gets no notice if it finds nothing.
M.asked_quietly = false

--- Asks for a suggestion now.
---@param kind "ghost"|"edit"
---@param quietly? boolean
---@return boolean asked
function M.trigger(kind, quietly)
  M.asked_quietly = quietly or false
  M.report()
  local file = current_file()
  if not file or not file:is_open() or file.excluded or mirror.is_too_long(file.buf, vim.fn.line(".") - 1) then
    return false
  end
  file.client:notify("snek/trigger", { view = describe(file), kind = kind })
  return true
end

return M
