--- Makes a recorded macro replay the text that was accepted, not the key that accepted it.
local M = {}

local namespace = vim.api.nvim_create_namespace("snek.macro")

--- The keys typed in this recording, and each accept: its key, which use of that key it was, and the keys
--- that insert its text.
---@type { typed: string[], accepts: { key: string, nth: integer, keys: string }[] }?
local recording

function M.begin()
  local current = { typed = {}, accepts = {} }
  recording = current
  vim.on_key(function(_, typed)
    if typed ~= "" then
      table.insert(current.typed, typed)
    end
  end, namespace)
end

--- Has the recording hold other keys in place of the last typed one.
---@param keys string the keys that do the same with no suggestion on screen
function M.note(keys)
  local key = recording and recording.typed[#recording.typed]
  if recording and key then
    local _, nth = table.concat(recording.typed):gsub(vim.pesc(key), "")
    table.insert(recording.accepts, { key = key, nth = nth, keys = keys })
  end
end

--- Runs a callback once, ahead of the next key or as soon as Neovim is idle.
---@param callback fun()
local function before_next_key(callback)
  local listener ---@type integer?
  local function run()
    if listener then
      vim.on_key(nil, listener)
      listener = nil
      callback()
    end
  end
  listener = vim.on_key(run)
  vim.schedule(run)
end

function M.finish()
  local accepts = recording and recording.accepts or {}
  recording = nil
  vim.on_key(nil, namespace)
  if #accepts == 0 then
    return
  end
  local name = vim.v.event.regname --[[@as string]]
  local recorded = vim.v.event.regcontents --[[@as string]]
  local rewritten, from = {}, 1
  for _, accept in ipairs(accepts) do
    local first, last = 0, 0 ---@type integer?, integer?
    for _ = 1, accept.nth do
      first, last = recorded:find(accept.key, (last or #recorded) + 1, true)
    end
    if first and last and first >= from then
      vim.list_extend(rewritten, { recorded:sub(from, first - 1), accept.keys })
      from = last + 1
    end
  end
  table.insert(rewritten, recorded:sub(from))
  -- The register is written after this event.
  before_next_key(function()
    local register = name:lower()
    local whole = vim.fn.getreg(register) --[[@as string]]
    if vim.endswith(whole, recorded) then
      vim.fn.setreg(register, whole:sub(1, #whole - #recorded) .. table.concat(rewritten), "c")
    end
  end)
end

return M
