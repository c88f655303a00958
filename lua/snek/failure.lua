--- Leads to the places that a failed command named, and asks for a fix at each.
local client = require("snek.client")
local config = require("snek.config")
local draw = require("snek.draw")
local layout = require("snek.layout")
local mirror = require("snek.mirror")
local view = require("snek.view")

local M = {}

local namespace = vim.api.nvim_create_namespace("snek.failure")
local message_namespace = vim.api.nvim_create_namespace("snek.failure.message")

---@class snek.Target
---@field uri string
---@field path string
---@field line integer from 1
---@field column integer from 1, or 0 when unknown
---@field message? string what the command said of the place
---@field mark? { buf: integer, id: integer } follows the line through edits, once the user has been in its file

---@class snek.Failure
---@field id integer
---@field client snek.Client
---@field epoch integer the connection that it came from
---@field targets snek.Target[] the places not yet visited
---@field visited? { target: snek.Target, buf: integer, tick: integer } the last place; the next is offered once it is edited

---@type snek.Failure?
local failure

--- Runs when a new failure arrives.
---@type fun()?
M.on_arrival = nil

---@param target snek.Target
---@return integer
local function line_of(target)
  local mark = target.mark
  local row = mark
    and vim.api.nvim_buf_is_loaded(mark.buf)
    and vim.api.nvim_buf_get_extmark_by_id(mark.buf, namespace, mark.id, {})[1]
  target.line = row and row + 1 or target.line
  return target.line
end

---@param target snek.Target
---@return boolean
local function is_in_this_buffer(target)
  local name = vim.api.nvim_buf_get_name(0)
  return vim.fs.basename(name) == vim.fs.basename(target.path)
    and vim.uv.fs_realpath(name) == vim.uri_to_fname(target.uri)
end

---@param target snek.Target
---@return boolean
local function is_at_cursor(target)
  return line_of(target) == vim.fn.line(".") and is_in_this_buffer(target)
end

--- Returns the failure, if this buffer and mode may show it.
---@return snek.Failure?
local function applicable()
  local file, options = mirror.by_buffer[vim.api.nvim_get_current_buf()], config.options
  local applies = failure and file and file.client == failure.client and vim.api.nvim_get_mode().mode == "n"
  return applies and not options.manual and options.modes.normal and failure or nil
end

--- Returns the last place visited, until its buffer changes.
---@param current snek.Failure
---@return snek.Target?
local function unmended(current)
  local visited = current.visited
  local is_same = visited
    and vim.api.nvim_buf_is_loaded(visited.buf)
    and vim.api.nvim_buf_get_changedtick(visited.buf) == visited.tick
  return is_same and visited and visited.target or nil
end

--- Returns the place on offer now.
---@return snek.Target?
function M.current()
  local current = applicable()
  return current and not unmended(current) and current.targets[1] or nil
end

--- Returns the place that the user has come to, while they are on its line and have not changed its file.
---@return snek.Target?
local function at_place()
  local current = applicable()
  local target = current and unmended(current)
  return target and is_at_cursor(target) and target or nil
end

--- Shows a place's message on the cursor's line, for as long as the user stays there.
---@param message string
local function show_message(message)
  local buf = vim.api.nvim_get_current_buf()
  vim.api.nvim_buf_clear_namespace(buf, message_namespace, 0, -1)
  vim.api.nvim_buf_set_extmark(buf, message_namespace, vim.fn.line(".") - 1, 0, {
    virt_text = { { (" %s "):format(layout.printable(message, 0)), "SnekHint" } },
    hl_mode = "combine",
    priority = 5000, -- after the hint of a fix
  })
  vim.api.nvim_create_autocmd({ "CursorMoved", "TextChanged", "InsertEnter", "BufLeave" }, {
    buffer = buf,
    callback = function(event)
      if event.event ~= "CursorMoved" and event.event ~= "TextChanged" or not at_place() then
        vim.api.nvim_buf_clear_namespace(buf, message_namespace, 0, -1)
        return true
      end
    end,
  })
end

--- Takes the place on offer as visited, and asks for an edit there.
---@param current snek.Failure
local function arrive(current)
  local buf = vim.api.nvim_get_current_buf()
  for _, target in ipairs(current.targets) do
    if not target.mark and is_in_this_buffer(target) then
      local id = vim.api.nvim_buf_set_extmark(buf, namespace, target.line - 1, 0, { strict = false })
      target.mark = { buf = buf, id = id }
    end
  end
  local target = table.remove(current.targets, 1)
  current.visited = { target = target, buf = buf, tick = vim.api.nvim_buf_get_changedtick(buf) }
  if target.message then
    show_message(target.message)
  end
  view.trigger("edit", true)
end

--- Draws the hint, if there is a place on offer.
---@return boolean offered
function M.show()
  local target = M.current()
  if failure and target and is_at_cursor(target) then
    arrive(failure) -- :make goes there by itself.
    target = M.current()
  end
  if target then
    draw.point_to(target.path, line_of(target), target.message)
  end
  return target ~= nil
end

---@return boolean dismissed
function M.dismiss()
  if not failure or not M.current() then
    return false
  end
  failure.targets = {}
  return true
end

--- Goes to the place on offer.
function M.jump()
  local target, current = M.current(), failure
  if not target or not current then
    return
  elseif not require("snek.travel").open(target.uri) then
    table.remove(current.targets, 1)
    return
  end
  target.line = math.min(line_of(target), vim.api.nvim_buf_line_count(0))
  local first_word = vim.fn.getline(target.line):find("%S") or 1
  vim.api.nvim_win_set_cursor(0, { target.line, (target.column > 0 and target.column or first_word) - 1 })
  vim.cmd("normal! zvzz")
  if current.targets[1] == target then
    arrive(current)
  end
end

--- Jumps ahead of any keys that wait. Safe in an expression mapping.
---@return boolean offered
function M.request()
  if M.current() then
    vim.api.nvim_feedkeys(vim.keycode("<Cmd>lua require('snek.failure').jump()<CR>"), "in", false)
  end
  return M.current() ~= nil
end

client.handlers["snek/failure"] = function(params, from)
  local known = failure and failure.client == from and failure.epoch == from.epoch and failure.id == params.id
  if params.targets[1] and not known then
    failure = { id = params.id, client = from, epoch = from.epoch, targets = params.targets }
  elseif not params.targets[1] and failure and failure.client == from then
    failure = nil
  else
    return
  end
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    vim.api.nvim_buf_clear_namespace(buf, namespace, 0, -1)
    vim.api.nvim_buf_clear_namespace(buf, message_namespace, 0, -1)
  end
  if M.on_arrival then
    M.on_arrival()
  end
end

return M
