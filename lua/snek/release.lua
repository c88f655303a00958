--- Lets go of workspaces that have no buffer left, so that their daemons can exit.
local client = require("snek.client")
local mirror = require("snek.mirror")

local M = {}

-- A buffer that is reloaded, or replaced by its neighbour, comes back within this time.
local GRACE_MS = 2000

local timer = assert(vim.uv.new_timer())

--- The current folder's workspace is kept: its terminals' failures and recent edits are still wanted.
---@param connection snek.Client
---@return boolean
local function is_needed(connection)
  return connection == client.get()
    or require("snek.terminal").uses(connection)
    or vim.iter(pairs(mirror.by_buffer)):any(function(_, file)
      return file.client == connection
    end)
end

local function release_unneeded()
  for _, connection in ipairs(vim.tbl_values(client.by_root)) do
    if not is_needed(connection) then
      connection:request("snek/release", vim.empty_dict(), function()
        if not is_needed(connection) then
          connection:disconnect()
          client.by_root[connection.root] = nil
        end
      end)
    end
  end
end

--- Looks for such workspaces soon. Call it when a buffer may have left one.
function M.schedule()
  timer:start(GRACE_MS, 0, vim.schedule_wrap(release_unneeded))
end

return M
