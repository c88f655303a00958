--- Maps the keys only while there is something for them to do. At other times
--- snek has no mapping, so a key does whatever it did before.
local config = require("snek.config")

local M = {}

local DESCRIPTION = "snek: "

--- The actions that each kind of suggestion answers to. In insert mode Esc is
--- left alone: it must leave the mode, and that dismisses ghost text.
local actions = {
  ghost = { "accept", "accept_word", "accept_line", "dismiss", "next", "previous" },
  edit = { "accept", "accept_word", "accept_line", "dismiss" },
  jump = { "accept", "dismiss" },
}

---@type { buf: integer, mode: string, kind: string, displaced: table<string, table|false> }?
local claimed

---@param key string
---@param mode string
---@return table
local function mapping(key, mode)
  return vim.fn.maparg(key, mode, false, true) --[[@as table]]
end

---@param found table
---@return boolean
local function is_ours(found)
  return vim.startswith(found.desc or "", DESCRIPTION)
end

--- Gives the keys back to the buffer's own mappings.
function M.release()
  local claim = claimed
  claimed = nil
  if not claim or not vim.api.nvim_buf_is_valid(claim.buf) then
    return
  end
  local function restore()
    for key, displaced in pairs(claim.displaced) do
      local found = mapping(key, claim.mode)
      -- A mapping that someone made meanwhile stays.
      if found.buffer == 1 and is_ours(found) then
        vim.api.nvim_buf_del_keymap(0, claim.mode, key)
        if displaced then
          vim.fn.mapset(claim.mode, false, displaced)
        end
      end
    end
  end
  if claim.buf == vim.api.nvim_get_current_buf() then
    restore()
  else
    vim.api.nvim_buf_call(claim.buf, restore)
  end
end

--- Runs an action. If keys typed in a burst have made the suggestion stale, presses the key again, unclaimed.
---@param action string
---@param key string
---@param mode string
local function press(action, key, mode)
  if require("snek")[action]() then
    return
  end
  -- A completion plugin may keep this mapping as the fallback of its own, and the two would call each other for ever.
  local is_fallback = not is_ours(mapping(key, mode))
  M.release()
  vim.api.nvim_feedkeys(vim.keycode(key), (is_fallback or is_ours(mapping(key, mode))) and "in" or "im", false)
  if mode == "n" and vim.v.count > 0 then
    vim.api.nvim_feedkeys(tostring(vim.v.count), "in", false)
  end
end

--- Takes the keys for a kind of suggestion in the current buffer and mode.
---@param kind "ghost"|"edit"|"jump"
function M.claim(kind)
  local buf, mode = vim.api.nvim_get_current_buf(), vim.api.nvim_get_mode().mode:sub(1, 1)
  if claimed and claimed.buf == buf and claimed.mode == mode and claimed.kind == kind then
    return
  end
  M.release()
  claimed = { buf = buf, mode = mode, kind = kind, displaced = {} }
  for _, action in ipairs(actions[kind]) do
    for _, key in ipairs(config.keys(action)) do
      if claimed.displaced[key] == nil and not (mode == "i" and vim.keycode(key) == "\27") then
        local found = mapping(key, mode)
        claimed.displaced[key] = found.buffer == 1 and not is_ours(found) and found
        vim.api.nvim_buf_set_keymap(buf, mode, key, "", {
          nowait = true,
          desc = DESCRIPTION .. action,
          callback = function()
            press(action, key, mode)
          end,
        })
      end
    end
  end
end

---@type string[]
local requests = {}

--- Maps the insert-mode keys that ask for a suggestion. The default for predict yields to a mapping of the user's.
function M.map_requests()
  for _, key in ipairs(requests) do
    pcall(vim.api.nvim_del_keymap, "i", key)
  end
  requests = {}
  for _, action in ipairs({ "trigger", "predict" }) do
    for _, key in ipairs(config.keys(action)) do
      if key ~= "<C-l>" or next(mapping(key, "i")) == nil then
        table.insert(requests, key)
        vim.keymap.set("i", key, function()
          -- Ctrl-X Ctrl-L and the menu's Ctrl-L stay Neovim's.
          if vim.api.nvim_get_mode().mode ~= "i" and key == "<C-l>" or not require("snek")[action]() then
            vim.api.nvim_feedkeys(vim.keycode(key), "in", false)
          end
        end, { desc = DESCRIPTION .. action })
      end
    end
  end
end

return M
