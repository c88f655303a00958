--- Knows whether a completion menu is open, and which keys it uses: Neovim's own, blink.cmp's or nvim-cmp's.
--- It loads neither plugin.
local M = {}

--- Runs when a plugin's menu opens or closes.
---@type fun()
local on_change = function() end

--- blink.cmp is asked only once it has spoken, as asking before its set-up would load it with its defaults.
local blink_is_set_up = false

--- nvim-cmp is followed by its events, as its visible() waits for every source.
local cmp_is_followed, cmp_is_open = false, false

local function follow_cmp()
  local cmp = package.loaded.cmp
  if cmp_is_followed or type(cmp) ~= "table" or type(cmp.event) ~= "table" then
    return
  end
  cmp_is_followed = true
  for event, open in pairs({ menu_opened = true, menu_closed = false }) do
    cmp.event:on(event, function()
      if cmp_is_open ~= open then
        cmp_is_open = open
        vim.schedule(on_change)
      end
    end)
  end
end

--- Tells whether a menu, or its own ghost text, is on screen.
---@return boolean
function M.is_open()
  follow_cmp()
  return vim.fn.pumvisible() == 1 or cmp_is_open or blink_is_set_up and require("blink.cmp").is_visible()
end

--- Tells whether an open menu has the place after the cursor: for ghost text of its own, or for a Ctrl-X mode
--- such as spelling or file names, in which the user has asked for something else.
---@return boolean
function M.hides_ghost_text()
  if blink_is_set_up and require("blink.cmp").is_ghost_text_visible() then
    return true
  elseif cmp_is_open then
    return require("cmp").get_config().experimental.ghost_text and true or false
  end
  return vim.fn.exists("*preinserted") == 1 and vim.fn.preinserted() == 1
    or not vim.list_contains({ "", "keyword", "omni", "function", "eval" }, vim.fn.complete_info({ "mode" }).mode)
end

--- The keys that act in Neovim's own menu with no mapping.
local NATIVE_KEYS = { "<C-N>", "<C-P>", "<C-Y>", "<C-E>", "<CR>", "<Up>", "<Down>", "<PageUp>", "<PageDown>" }

--- The commands of blink.cmp that leave its menu alone.
local BLINK_PASSIVE = { snippet_forward = true, snippet_backward = true, fallback = true, fallback_to_mappings = true }

--- blink.cmp maps Tab in every preset, in most of them only for snippets.
---@param key string
---@return boolean
local function blink_uses(key)
  local keymap = require("blink.cmp.keymap").get_mappings(require("blink.cmp.config").keymap, "default")
  return vim.iter(keymap):any(function(name, commands)
    return vim.keycode(name) == vim.keycode(key)
      and vim.iter(commands):any(function(command)
        return not BLINK_PASSIVE[command]
      end)
  end)
end

--- Tells whether a key may act in the open menu. A mapping that cannot be understood is taken to.
---@param key string
---@param mapping table what the key does without snek, as maparg() gives it
---@return boolean
function M.uses(key, mapping)
  local description = mapping.desc or ""
  if vim.startswith(description, "blink.cmp") then
    local understood, uses = pcall(blink_uses, key)
    return not understood or uses
  elseif next(mapping) == nil or vim.startswith(description, "vim.snippet.jump") then -- Neovim's default
    return vim.fn.pumvisible() == 1 and vim.list_contains(NATIVE_KEYS, vim.fn.keytrans(vim.keycode(key)))
  end
  return true
end

--- Starts following the plugins' menus.
---@param group integer for the autocommands
---@param callback fun() runs on the main loop when one opens or closes
function M.follow(group, callback)
  on_change = callback
  vim.api.nvim_create_autocmd("User", {
    group = group,
    pattern = { "BlinkCmpMenuOpen", "BlinkCmpMenuClose", "BlinkCmpShow", "BlinkCmpHide" },
    callback = function()
      blink_is_set_up = true
      vim.schedule(on_change)
    end,
  })
  -- nvim-cmp may be loaded as late as the first InsertEnter, and opens no menu before the first change.
  vim.api.nvim_create_autocmd({ "InsertEnter", "TextChangedI" }, { group = group, callback = follow_cmp })
end

return M
