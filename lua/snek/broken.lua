--- Offers a jump to a place that the user's change has broken, where no edit is evident.
local client = require("snek.client")
local draw = require("snek.draw")
local mirror = require("snek.mirror")
local notice = require("snek.notice")
local view = require("snek.view")

local M = {}

---@class snek.Jump
---@field from string the file in which it is offered
---@field version integer that file's version
---@field uri string
---@field path string
---@field position lsp.Position
---@field message string
---@field requested? boolean whether the user asked, so that it is offered while they type too

---@type snek.Jump?
local offered

--- The version in which the user dismissed a jump or arrived by one. Versions never repeat.
---@type integer?
local quiet_at

--- Runs when the daemon sends a jump.
---@type fun()?
M.on_arrival = nil

---@return snek.Jump?
local function fresh()
  local file = mirror.by_buffer[vim.api.nvim_get_current_buf()]
  return offered
      and file
      and file.uri == offered.from
      and file.version == offered.version
      and not file.changed
      and offered
    or nil
end

--- Returns the place on offer now.
---@return snek.Jump?
function M.current()
  local jump, mode = fresh(), vim.api.nvim_get_mode().mode
  if not jump or jump.version == quiet_at or jump.uri == jump.from and jump.position.line == vim.fn.line(".") - 1 then
    return nil
  end
  return (mode == "n" or mode == "i" and jump.requested) and jump or nil
end

--- Offers the place again, in answer to a request that found no edit.
---@return boolean offered
function M.recall()
  local jump = fresh()
  if jump then
    jump.requested, quiet_at = true, nil
  end
  return M.current() ~= nil
end

--- Draws the hint, if there is a place on offer.
---@return boolean drawn
function M.show()
  local jump = M.current()
  if jump then
    draw.point_to(jump.path, jump.position.line + 1, jump.message)
  end
  return jump ~= nil
end

---@return boolean dismissed
function M.dismiss()
  local jump = M.current()
  quiet_at = jump and jump.version or quiet_at
  return jump ~= nil
end

--- Goes to the place on offer, and says what is wrong there.
function M.jump()
  local jump = M.current()
  if not jump or not require("snek.travel").open(jump.uri) then
    return
  end
  local row = math.min(jump.position.line + 1, vim.api.nvim_buf_line_count(0))
  vim.api.nvim_win_set_cursor(0, { row, jump.position.character })
  pcall(vim.cmd.foldopen, { bang = true })
  view.report()
  quiet_at = vim.tbl_get(mirror.by_buffer, vim.api.nvim_get_current_buf(), "version")
  notice.say(jump.message)
end

--- Jumps ahead of any keys that wait. Safe in an expression mapping.
---@return boolean offered
function M.request()
  if M.current() then
    vim.api.nvim_feedkeys(vim.keycode("<Cmd>lua require('snek.broken').jump()<CR>"), "in", false)
  end
  return M.current() ~= nil
end

client.handlers["snek/jump"] = function(jump)
  local known = fresh()
  jump.requested = known and known.requested
  offered = jump
  if M.on_arrival then
    M.on_arrival()
  end
end

return M
