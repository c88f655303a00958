--- Offers a jump to the places that a failed terminal command named.
local client = require("snek.client")
local config = require("snek.config")
local draw = require("snek.draw")
local mirror = require("snek.mirror")
local view = require("snek.view")

local M = {}

---@class snek.Target
---@field uri string
---@field path string
---@field line integer from 1
---@field column integer from 1, or 0 when unknown

---@class snek.Failure
---@field id integer
---@field client snek.Client
---@field epoch integer the connection that it came from
---@field targets snek.Target[] the places not yet visited
---@field visited? { file: snek.Mirror, version: integer } the last place; the next is offered once it is edited

---@type snek.Failure?
local failure

--- Runs when a new failure arrives.
---@type fun()?
M.on_arrival = nil

--- Returns the place on offer now.
---@return snek.Target?
function M.current()
  local file = mirror.by_buffer[vim.api.nvim_get_current_buf()]
  local visited = failure and failure.visited
  if not failure or not file or file.client ~= failure.client or vim.api.nvim_get_mode().mode ~= "n" then
    return nil
  elseif
    visited and visited.file.version == visited.version
    or config.options.manual
    or not config.options.modes.normal
  then
    return nil
  end
  return failure.targets[1]
end

--- Draws the hint, if there is a place on offer.
---@return boolean drawn
function M.show()
  local target = M.current()
  if target then
    draw.point_to(target.path, target.line)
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

--- Goes to the place on offer, and asks for an edit there.
function M.jump()
  local target, current = M.current(), failure
  if not target or not current then
    return
  end
  table.remove(current.targets, 1)
  if not require("snek.travel").open(target.uri) then
    return
  end
  local row = math.min(target.line, vim.api.nvim_buf_line_count(0))
  local first_word = vim.fn.getline(row):find("%S") or 1
  vim.api.nvim_win_set_cursor(0, { row, (target.column > 0 and target.column or first_word) - 1 })
  vim.cmd("normal! zvzz")
  view.report()
  local file = mirror.by_buffer[vim.api.nvim_get_current_buf()]
  current.visited = file and { file = file, version = file.version }
  if file and file.client.status.edit_provider ~= "builtin" then
    view.trigger("edit")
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
  if M.on_arrival then
    M.on_arrival()
  end
end

return M
