--- Sends the daemon each file's diagnostics. They lead to fixes, and go into a model's prompt.
local mirror = require("snek.mirror")

local M = {}

-- Servers publish in bursts, one file after another.
local BURST_MS = 30
local MAX_DIAGNOSTICS = 40
local MAX_MESSAGE_BYTES = 1000

--- The buffers whose diagnostics have changed since they were sent.
---@type table<integer, true>
local changed = {}

--- The connection in which each file's diagnostics were last sent.
---@type table<snek.Mirror, integer>
local sent_in = setmetatable({}, { __mode = "k" })

--- Returns a buffer's diagnostics, those nearest to a row first.
---@param buf integer
---@param row integer
---@return table[]
local function nearest(buf, row)
  local all = vim.diagnostic.get(buf)
  table.sort(all, function(a, b)
    return math.abs(a.lnum - row) < math.abs(b.lnum - row)
  end)
  return vim.tbl_map(function(found)
    -- Part of a secret would not be recognised, so a long message loses whole words.
    local message = #found.message > MAX_MESSAGE_BYTES and found.message:sub(1, MAX_MESSAGE_BYTES):match("^.*%s")
    return {
      line = found.lnum,
      severity = found.severity,
      message = message or found.message,
      range = {
        start = { line = found.lnum, character = found.col },
        ["end"] = { line = found.end_lnum, character = found.end_col },
      },
    }
  end, vim.list_slice(all, 1, MAX_DIAGNOSTICS))
end

--- Sends what the daemon does not yet have. A file that was never shown goes to the current file's daemon.
function M.send()
  local current = mirror.by_buffer[vim.api.nvim_get_current_buf()]
  if not current or not current:is_open() then
    return
  end
  if sent_in[current] ~= current.client.epoch and package.loaded["vim.diagnostic"] then
    changed[current.buf] = changed[current.buf] or next(vim.diagnostic.count(current.buf)) and true
  end
  for buf in pairs(changed) do
    local file = mirror.by_buffer[buf]
    if file and file:is_open() and not file.excluded then
      require("snek.view").report(true)
      sent_in[file] = file.client.epoch
      local diagnostics = nearest(buf, file == current and vim.fn.line(".") - 1 or 0)
      local document = { uri = file.uri, version = file.version }
      file.client:notify("snek/diagnostics", { textDocument = document, diagnostics = diagnostics })
    elseif not file and vim.api.nvim_buf_is_valid(buf) and not vim.bo[buf].modified then
      local document = { uri = vim.uri_from_bufnr(buf) }
      current.client:notify("snek/diagnostics", { textDocument = document, diagnostics = nearest(buf, 0) })
    end
  end
  changed = {}
end

local timer = assert(vim.uv.new_timer())
local send_later = vim.schedule_wrap(M.send)

local function wait_for_burst()
  timer:start(BURST_MS, 0, send_later)
end

--- Starts following the editor's diagnostics.
---@param group integer the autocommand group
function M.start(group)
  vim.api.nvim_create_autocmd("DiagnosticChanged", {
    group = group,
    callback = function(event)
      changed[event.buf] = true
      wait_for_burst()
    end,
  })
  vim.api.nvim_create_autocmd({ "BufEnter", "InsertEnter" }, { group = group, callback = wait_for_burst })
  wait_for_burst()
end

return M
