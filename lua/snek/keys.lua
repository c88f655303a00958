--- Maps the keys only while there is something for them to do. At other times
--- snek has no mapping, so a key does whatever it did before.
local config = require("snek.config")
local macro = require("snek.macro")
local menu = require("snek.menu")
local snippet = require("snek.snippet")

local M = {}

local DESCRIPTION = "snek: "
local ESCAPE = "\27"

--- The actions that each kind of suggestion answers to. In insert mode Esc is
--- left alone: it must leave the mode, and that dismisses ghost text.
local actions = {
  ghost = { "accept", "accept_word", "accept_line", "dismiss", "next", "previous" },
  edit = { "accept", "accept_word", "accept_line", "dismiss" },
  rename = { "accept", "accept_word", "accept_line", "accept_all", "dismiss" },
  jump = { "accept", "dismiss" },
}

--- Terminals may send each of these pairs as two keys, but a mapping of one also catches the other,
--- unless that has a mapping of its own.
local twins = { ["<tab>"] = "<C-I>", ["<cr>"] = "<C-M>" }

--- The mapped keys in the order of their mapping, and what each was mapped to before, as maparg() gave it.
---@type { buf: integer, mode: string, kind: string, keys: string[], shadowed: table<string, table> }?
local claimed

--- Whether the keys were given back for one key press, and must be claimed again.
local lent = false

---@param key string
---@param mode string
---@return table
local function mapping(key, mode)
  return vim.fn.maparg(key, mode, false, true) --[[@as table]]
end

--- Returns the mapping to set again in order to restore a key's: its twin's, if that is the one that catches it.
---@param key string
---@param mode string
---@return table
local function original(key, mode)
  local found, twin = mapping(key, mode), mapping(twins[key:lower()] or key, mode)
  return twin.rhs == found.rhs and twin.callback == found.callback and twin.buffer == found.buffer and twin or found
end

---@param found table
---@return boolean
local function is_ours(found)
  return vim.startswith(found.desc or "", DESCRIPTION)
end

--- Gives the keys back to the buffer's own mappings.
function M.release()
  local claim = claimed
  claimed, lent = nil, false
  if not claim or not vim.api.nvim_buf_is_valid(claim.buf) then
    return
  end
  local function restore()
    for key in vim.iter(claim.keys):rev() do
      local found, shadowed = mapping(key, claim.mode), claim.shadowed[key]
      -- A mapping that someone made meanwhile stays.
      if found.buffer == 1 and is_ours(found) then
        vim.api.nvim_buf_del_keymap(0, claim.mode, key)
        if shadowed.buffer == 1 and not is_ours(shadowed) then
          vim.fn.mapset(claim.mode, false, shadowed)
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

---@return boolean
function M.is_lent()
  return lent
end

--- Tells whether a key belongs to an active snippet or an open menu.
---@param key string
---@return boolean
local function is_taken(key)
  local direction = ({ ["\t"] = 1, [vim.keycode("<S-Tab>")] = -1 })[vim.keycode(key)]
  if vim.api.nvim_get_mode().mode:sub(1, 1) ~= "i" then
    return false
  elseif direction and snippet.can_jump(direction) then
    return true
  elseif not menu.is_open() then
    return false
  end
  local found = mapping(key, "i")
  return menu.uses(key, is_ours(found) and claimed and claimed.shadowed[key] or found)
end

--- Tells whether every key that accepts belongs to something else now.
---@return boolean
function M.accept_is_taken()
  local accepting = config.keys("accept")
  return accepting[1] ~= nil and vim.iter(accepting):all(is_taken)
end

--- Returns the key to name in a hint: the first that accepts now, else the one for predict.
---@return string?
function M.accepting()
  if not M.accept_is_taken() then
    return vim.iter(config.keys("accept")):find(function(key)
      return not is_taken(key)
    end)
  end
  return vim.iter(config.keys("predict")):find(function(key)
    return is_ours(mapping(key, "i"))
  end)
end

--- Presses a key again, unclaimed.
---@param key string
---@param mode string
local function pass_on(key, mode)
  -- A completion plugin may keep this mapping as the fallback of its own, and the two would call each other for ever.
  local is_fallback = not is_ours(mapping(key, mode))
  M.release()
  lent = true
  vim.api.nvim_feedkeys(vim.keycode(key), (is_fallback or is_ours(mapping(key, mode))) and "in" or "im", false)
  if mode == "n" then
    local register = vim.v.register ~= '"' and '"' .. vim.v.register or ""
    vim.api.nvim_feedkeys(register .. (vim.v.count > 0 and vim.v.count or ""), "in", false)
  end
end

--- Runs an action, unless the key is taken or keys typed in a burst have made the suggestion stale.
--- Esc dismisses, and also does what it did before.
---@param action? string nil for a key that is mapped only to keep it apart from its twin
---@param key string
---@param mode string
local function press(action, key, mode)
  if not action then
    macro.note(key == "<C-I>" and "\t" or "\r") -- Neovim records it so while it has no mapping.
  end
  if not action or is_taken(key) or not require("snek")[action]() or vim.keycode(key) == ESCAPE then
    pass_on(key, mode)
  end
end

--- Takes the keys for a kind of suggestion in the current buffer and mode.
---@param kind "ghost"|"edit"|"rename"|"jump"
function M.claim(kind)
  local buf, mode = vim.api.nvim_get_current_buf(), vim.api.nvim_get_mode().mode:sub(1, 1)
  if claimed and claimed.buf == buf and claimed.mode == mode and claimed.kind == kind then
    return
  end
  M.release()
  local mapped, shadowed = {}, {}
  claimed = { buf = buf, mode = mode, kind = kind, keys = mapped, shadowed = shadowed }
  ---@param key string
  ---@param action? string
  local function map(key, action)
    table.insert(mapped, key)
    shadowed[key] = original(key, mode)
    vim.api.nvim_buf_set_keymap(buf, mode, key, "", {
      nowait = true,
      desc = DESCRIPTION .. (action or "pass on"),
      callback = function()
        press(action, key, mode)
      end,
    })
  end
  for _, action in ipairs(actions[kind]) do
    for _, key in ipairs(config.keys(action)) do
      if not shadowed[key] and not (mode == "i" and vim.keycode(key) == ESCAPE) then
        map(key, action)
      end
    end
  end
  for _, key in ipairs(vim.list_slice(mapped)) do
    local twin = twins[key:lower()]
    if twin and mapping(twin, mode).lhs ~= twin then
      map(twin)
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
          -- Ctrl-X Ctrl-L stays Neovim's, and so does its menu's Ctrl-L unless a hint names that key.
          local completing = key == "<C-l>" and vim.api.nvim_get_mode().mode ~= "i"
          local hinted = require("snek").is_visible() and M.accept_is_taken()
          if completing and not hinted or not require("snek")[action]() then
            vim.api.nvim_feedkeys(vim.keycode(key), "in", false)
          end
        end, { desc = DESCRIPTION .. action })
      end
    end
  end
end

return M
