--- Connects Neovim's events to the rest of the plugin.
local client = require("snek.client")
local draw = require("snek.draw")
local keys = require("snek.keys")
local macro = require("snek.macro")
local mirror = require("snek.mirror")
local notice = require("snek.notice")
local suggestion = require("snek.suggestion")
local view = require("snek.view")

local M = {}

-- Outdated programs are looked for well after start-up.
local UPDATE_CHECK_MS = 1000

--- Brings the daemon and the screen up to date with the editor.
function M.refresh()
  view.report()
  suggestion.refresh()
end

--- The report that is scheduled, if any. A passive one does not start a connection, so
--- that `snek stop` holds until the user next types.
---@type "active"|"passive"|nil
local due

local report_due = notice.guarded(function()
  local passive = due == "passive"
  due = nil
  view.report(passive)
  suggestion.refresh()
end)

--- Reports once the screen has been drawn, so that a key's echo waits for nothing.
---@param how "active"|"passive"
local function report_soon(how)
  if not due then
    vim.schedule(report_due)
  end
  due = due == "active" and due or how
end

--- Returns a handler that corrects the drawing at once and tells the daemon soon after.
---@param how "active"|"passive"
---@return fun()
local function follower(how)
  return function()
    suggestion.refresh()
    report_soon(how)
  end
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
  client.on_change = function(retry)
    report_soon(retry and "active" or "passive")
  end
  mirror.on_change = function()
    report_soon("passive")
  end
  local group = vim.api.nvim_create_augroup("snek", {})
  ---@param events string|string[]
  ---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
  local function on(events, callback)
    vim.api.nvim_create_autocmd(events, { group = group, callback = notice.guarded(callback) })
  end
  -- ModeChanged also sees Ctrl-C, which skips InsertLeave.
  on({ "TextChanged", "TextChangedI", "TextChangedP", "BufEnter", "WinEnter", "ModeChanged" }, follower("active"))
  on({ "CursorMoved", "CursorMovedI", "WinScrolled", "CompleteChanged", "CompleteDone" }, follower("passive"))
  on({ "BufFilePost", "BufWritePost" }, function()
    mirror.close_renamed()
    report_soon("passive")
  end)
  on("FileType", function(event)
    if mirror.by_buffer[event.buf] then
      mirror.by_buffer[event.buf]:close()
      report_soon("passive")
    end
  end)
  on("SafeState", function()
    if draw.is_lifted() or keys.is_lent() then
      suggestion.refresh()
    end
  end)
  on({ "BufUnload", "BufFilePost", "DirChanged", "TermClose" }, function()
    require("snek.release").schedule()
  end)
  on("RecordingEnter", macro.begin)
  on("RecordingLeave", macro.finish)
  on("ColorScheme", draw.define_highlights)
  require("snek.menu").follow(group, suggestion.refresh)
  draw.define_highlights()
  keys.map_requests()
  require("snek.context").start(group)
  require("snek.diagnostics").start(group)
  require("snek.references").start(group)
  require("snek.terminal").start(group)
  M.refresh()
  write_help_tags()
  vim.defer_fn(function()
    require("snek.build").update()
  end, UPDATE_CHECK_MS)
end

return M
