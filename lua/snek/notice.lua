--- One-line messages that never cause a hit-enter prompt.
local M = {}

--- The last messages in full, oldest first, for :Snek status.
---@type string[]
M.recent = {}

local MAX_RECENT = 10
local GAP_MS = 2000

---@type { text: string, level: integer }[]
local queue = {}

---@param text string
---@return string
local function fit(text)
  local room = vim.v.echospace - 1
  if vim.fn.strdisplaywidth(text) <= room then
    return text
  end
  local ending = room > 40 and "… :Snek status" or "…"
  text = vim.fn.strcharpart(text, 0, room)
  while text ~= "" and vim.fn.strdisplaywidth(text .. ending) > room do
    text = vim.fn.strcharpart(text, 0, vim.fn.strchars(text) - 1)
  end
  return text .. ending
end

-- Two messages in a row would prompt, so each waits its turn.
local function show_first()
  vim.cmd.redraw()
  vim.notify(fit(queue[1].text), queue[1].level)
  vim.defer_fn(function()
    table.remove(queue, 1)
    if queue[1] then
      show_first()
    end
  end, GAP_MS)
end

--- Shows a warning, unless the same one was just shown.
---@param text string
function M.warn(text)
  text = text:gsub("%c+", " ")
  if #queue >= MAX_RECENT or queue[#queue] and queue[#queue].text == text then
    return
  end
  table.insert(M.recent, text)
  M.recent = vim.list_slice(M.recent, math.max(#M.recent - MAX_RECENT + 1, 1))
  table.insert(queue, { text = text, level = vim.log.levels.WARN })
  if #queue == 1 then
    vim.schedule(show_first)
  end
end

--- The faults that were shown already.
---@type table<string, boolean>
local faults = {}

--- Wraps a function that runs as the user types. Its error would prompt on every key and swallow the
--- next one, so each error gives one warning instead.
---@param callback fun(...)
---@return fun(...)
function M.guarded(callback)
  return function(...)
    local ok, fault = pcall(callback, ...)
    if not ok and not faults[tostring(fault)] then
      faults[tostring(fault)] = true
      M.warn("snek: Error in the plugin: " .. tostring(fault))
    end
  end
end

--- Answers a command that the user just ran.
---@param text string
function M.say(text)
  vim.api.nvim_echo({ { fit((text:gsub("%c+", " "))) } }, true, {})
end

return M
