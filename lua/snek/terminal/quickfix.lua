--- Reports a quickfix list from :make or a test plugin to the daemon, as a command that failed or passed.
local client = require("snek.client")

local M = {}

-- A plugin may fill a list line by line.
local SETTLE_MS = 100
local MAX_ITEMS, MAX_BYTES = 2000, 256 * 1024

-- Words in a list's title. A search is never a failure, whatever it looked for.
local searches = { "grep", "%f[%w]rg%f[%W]", "%f[%w]a[gc]k?%f[%W]", "find", "search", "references", "diagnostics" }
local builds = { "make", "test", "spec", "build", "check", "lint", "dispatch", "^:c%a*file" }
local severities = { W = "warning: ", I = "note: ", N = "note: ", H = "note: " }

---@class snek.Build
---@field id integer the list's
---@field command string
---@field cwd string

--- The newest list that has been looked at.
local seen = { id = 0, changedtick = 0 }

--- The last list that was reported as a failure.
---@type snek.Build?
local failed

---@param title string
---@param patterns string[]
---@return boolean
local function mentions(title, patterns)
  return vim.iter(patterns):any(function(pattern)
    return title:lower():find(pattern) ~= nil
  end)
end

--- Returns a list as a compiler would print it, and what it holds.
---@param items vim.quickfix.entry[]
---@return string output
---@return { error: boolean?, place: boolean? } found an entry that is marked as an error; one that is no warning
local function printed(items)
  local lines, found = {}, {}
  for i = 1, math.min(#items, MAX_ITEMS) do
    local item = items[i]
    local text, kind = item.text or "", (item.type or ""):upper()
    if item.bufnr > 0 and item.lnum > 0 then
      local name = vim.fn.fnamemodify(vim.api.nvim_buf_get_name(item.bufnr), ":.")
      local column = item.col > 0 and ":" .. item.col or ""
      found.error = found.error or kind == "E"
      local is_warning = severities[kind] or text:find("^%s*warning") or text:find("^%s*note")
      -- The default 'errorformat' takes a time of day for a place too.
      found.place = found.place or not is_warning and (name:find("%.%a%w*$") or vim.uv.fs_stat(name)) ~= nil
      -- Indented, an entry's further lines are left out with it if its file is excluded.
      text = vim.trim(text):gsub("\n", "\n  ")
      text = ("%s:%d%s: %s%s"):format(name, item.lnum, column, severities[kind] or "", text)
    end
    lines[i] = text
  end
  return table.concat(lines, "\n"):sub(1, MAX_BYTES), found
end

---@param build snek.Build
---@param exit_code integer
---@param output? string
local function report(build, exit_code, output)
  local connection = client.get(build.cwd .. "/.")
  failed = exit_code ~= 0 and build or nil
  if connection:connect() then
    local params = { command = build.command, cwd = build.cwd, exit_code = exit_code, output = output }
    connection:notify("snek/buildResult", params, #(output or ""))
  end
end

---@param list { id: integer, title: string }
---@return snek.Build
local function build_of(list)
  -- The title of :make ends in 'shellpipe', with a new temporary file each time.
  local command = list.title:gsub("^:", ""):gsub("%s*[%d>&|]+[%s>&|]*tee%s+%S+$", ""):gsub("%s*[>&]+%s*/%S+ 2>&1$", "")
  return { id = list.id, command = vim.trim(command), cwd = vim.fn.getcwd() }
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function after_make(event)
  local what = { id = 0, changedtick = 0, title = 0, items = 0 }
  local list = event.match == "lmake" and vim.fn.getloclist(0, what) or vim.fn.getqflist(what)
  local output, found = printed(list.items)
  seen = event.match == "make" and { id = list.id, changedtick = list.changedtick } or seen
  -- The usual 'shellpipe' hides the status, so the list decides too.
  local is_failure = found.place or output:find("Traceback %(most recent") or output:find("make%S*: %*%*%*")
  report(build_of(list), vim.v.shell_error ~= 0 and vim.v.shell_error or is_failure and 1 or 0, output)
end

--- Judges a list that a plugin made.
local function examine()
  local list = vim.fn.getqflist({ id = 0, title = 0, size = 0 })
  local is_build = mentions(list.title, builds)
  if mentions(list.title, searches) or not is_build and list.size > MAX_ITEMS then
    return
  end
  local build = build_of(list)
  local output, found = printed(vim.fn.getqflist())
  if found.error or is_build and found.place then
    report(build, 1, output)
  elseif failed and (failed.id == build.id or failed.command == build.command) then
    report(failed, 0)
  end
end

--- Follows the quickfix list.
---@param group integer
function M.start(group)
  vim.api.nvim_create_autocmd(
    "QuickFixCmdPost",
    { group = group, pattern = { "make", "lmake" }, callback = after_make }
  )
  -- setqflist() has no event. An older list, as after :colder, is no news.
  local waiting = false
  vim.api.nvim_create_autocmd("SafeState", {
    group = group,
    callback = function()
      local list = vim.fn.getqflist({ id = 0, changedtick = 0 })
      if waiting or list.id < seen.id or list.id == seen.id and list.changedtick == seen.changedtick then
        return
      end
      seen, waiting = list, true
      vim.defer_fn(function()
        waiting = false
        examine()
      end, SETTLE_MS)
    end,
  })
end

return M
