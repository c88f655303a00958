--- Knows whether a completion menu is open: Neovim's own, blink.cmp's or nvim-cmp's. It loads neither plugin.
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
