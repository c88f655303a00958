--- Connects Neovim's events to the rest of the plugin.
local client = require("snek.client")
local draw = require("snek.draw")
local keys = require("snek.keys")
local macro = require("snek.macro")
local mirror = require("snek.mirror")
local suggestion = require("snek.suggestion")
local view = require("snek.view")

local M = {}

--- Brings the daemon and the screen up to date with the editor.
function M.refresh()
  view.report()
  suggestion.refresh()
end

-- A lost connection is made again by the next key, so that `snek stop` holds while the editor rests.
local function refresh_passively()
  view.report(true)
  suggestion.refresh()
end

local function write_help_tags()
  local doc = require("snek.config").home .. "/doc"
  if not vim.uv.fs_stat(doc .. "/tags") then
    pcall(vim.cmd.helptags, { args = { doc }, magic = { file = false } })
  end
end

--- Starts following the editor, afresh if it was already.
function M.start()
  for _, connection in pairs(client.by_root) do
    connection:disconnect()
  end
  client.on_change, mirror.on_change = suggestion.refresh, refresh_passively
  local group = vim.api.nvim_create_augroup("snek", {})
  ---@param events string|string[]
  ---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, callback = callback })
  end
  on({ "TextChanged", "TextChangedI", "TextChangedP", "CursorMovedI" }, M.refresh)
  on({ "CursorMoved", "WinScrolled", "CompleteChanged" }, refresh_passively)
  -- These fire before the cursor has settled. ModeChanged also sees Ctrl-C, which skips InsertLeave.
  on({ "BufEnter", "WinEnter", "ModeChanged", "CompleteDone" }, function()
    suggestion.refresh()
    vim.schedule(M.refresh)
  end)
  on({ "BufFilePost", "FileType" }, function(event)
    if mirror.by_buffer[event.buf] then
      mirror.by_buffer[event.buf]:close()
      vim.schedule(refresh_passively)
    end
  end)
  on("RecordingEnter", macro.begin)
  on("RecordingLeave", macro.finish)
  on("ColorScheme", draw.define_highlights)
  draw.define_highlights()
  keys.map_requests()
  M.refresh()
  write_help_tags()
end

return M
