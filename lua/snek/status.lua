--- Describes snek's state in the current buffer.
local client = require("snek.client")
local mirror = require("snek.mirror")
local scope = require("snek.scope")

local M = {}

---@class snek.Status
---@field enabled boolean whether this buffer gets suggestions
---@field reason? string why it does not
---@field withheld? string why it goes to no model, though it gets built-in suggestions
---@field connected boolean
---@field workspace? string
---@field provider? string
---@field model? string
---@field endpoint? string
---@field note? string advice about the settings
---@field error? string what is failing, and the fix

--- Returns the current buffer's client, which may not be connected.
---@return snek.Client
function M.client()
  local file = mirror.by_buffer[vim.api.nvim_get_current_buf()]
  return file and file.client or client.get()
end

---@return snek.Status
function M.get()
  local buf = vim.api.nvim_get_current_buf()
  local file = mirror.by_buffer[buf]
  local reason = scope.why_off(buf) or file and file.excluded
  local connection = file and file.client or select(2, next(client.by_root)) or { status = {} }
  return vim.tbl_extend("keep", {
    enabled = not reason,
    reason = reason,
    withheld = file and file.withheld,
    connected = connection.connected or false,
    workspace = connection.root,
    error = connection.problem,
  }, connection.status)
end

--- Returns a few words for a statusline. They hold nothing that a statusline would interpret.
---@return string
function M.line()
  local status = M.get()
  if not status.enabled then
    return "snek off"
  elseif not status.provider then
    return status.error and "snek !" or "snek …"
  end
  return ("snek %s%s"):format(status.provider:gsub("[^%w-]", ""), status.error and " !" or "")
end

return M
