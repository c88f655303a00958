-- Tells a test when the plugin and its daemons have nothing left to do.
local M = {}

-- A weak table would list timers that have been finalized, and asking one of those crashes Neovim.
local timers, sent = {}, 0
local counted = setmetatable({}, { __mode = "k" })

-- Timers that are due later than this are not waited for.
local horizon_ms = 0

local new_timer = vim.uv.new_timer
vim.uv.new_timer = function()
  local timer = new_timer()
  timers[timer] = true
  return timer
end

local function has_timers()
  for timer in pairs(timers) do
    if timer:is_closing() then
      timers[timer] = nil
    elseif timer:is_active() and timer:get_repeat() == 0 and timer:get_due_in() <= horizon_ms then
      return true
    end
  end
  return false
end

local function count_notifications(rpc)
  if not counted[rpc] then
    local notify = rpc.notify
    counted[rpc] = true
    rpc.notify = function(...)
      sent = sent + 1
      return notify(...)
    end
  end
end

-- A round asks every daemon for its status, over the plugin's own connection. The answer follows
-- all that the plugin sent before, and all that the daemon has sent so far.
local function start_round()
  local round = { sent = sent, waiting = {}, busy = has_timers() }
  for _, client in pairs(require("snek.client").by_root) do
    local rpc = client.rpc
    if rpc then
      count_notifications(rpc)
      round.waiting[client] = rpc
      client:request("snek/status", vim.empty_dict(), function(err, status)
        round.busy = round.busy or err ~= nil or status.pending ~= 0
        round.waiting[client] = nil
      end)
    end
  end
  return round
end

local round, quiet_rounds = nil, 0

--- Forgets what earlier polls found, and sets how far ahead timers count.
function M.reset(milliseconds)
  round, quiet_rounds, horizon_ms = nil, 0, milliseconds
end

--- Returns true after two quiet rounds in a row. The second covers callbacks that the first left scheduled.
function M.poll()
  for client, rpc in pairs(round and round.waiting or {}) do
    if client.rpc == rpc then
      return false
    end
    round.busy = true
  end
  local quiet = round and not round.busy and round.sent == sent and not has_timers()
  quiet_rounds = quiet and quiet_rounds + 1 or 0
  round = quiet_rounds < 2 and start_round() or nil
  return round == nil
end

return M
