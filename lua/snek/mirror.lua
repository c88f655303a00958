--- Keeps the daemon's copy of a buffer equal to it, by sending whole changed lines.
local client = require("snek.client")

local M = {}

local MAX_BUFFER_BYTES = 8 * 2 ^ 20
-- A longer line is sent as one opaque byte, and gets no suggestions.
local MAX_LINE_BYTES = 2 ^ 15
-- Past this many unsent changes, the whole text is cheaper.
local MAX_CHANGES = 200
-- What the daemon takes for a byte that is not text.
local OPAQUE = "\127"

---@class snek.Mirror
---@field buf integer
---@field name string the name under which the daemon judged the buffer
---@field uri string
---@field client snek.Client
---@field version integer the version last sent
---@field excluded? string why the daemon gives this file no suggestions
---@field withheld? string why it goes to no model, and gets only built-in suggestions
---@field changed boolean whether the buffer is ahead of that version
---@field private changes? table[] unsent changes; nil when the whole text must go
---@field private size integer the bytes in changes
---@field private lines integer the lines that the daemon has once changes are sent
---@field private epoch? integer the connection in which the file was opened
local Mirror = {}
Mirror.__index = Mirror

---@type table<integer, snek.Mirror>
M.by_buffer = {}

--- Runs, under textlock, when any mirrored buffer changes.
---@type fun()?
M.on_change = nil

-- Versions never repeat, so an answer for a closed file cannot fit a reopened one.
local last_version = 0

---@param buf integer
---@param row integer
---@return boolean
function M.is_too_long(buf, row)
  return vim.api.nvim_buf_get_offset(buf, row + 1) - vim.api.nvim_buf_get_offset(buf, row) > MAX_LINE_BYTES
end

---@param buf integer
---@return boolean
function M.is_too_large(buf)
  return vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) > MAX_BUFFER_BYTES
end

---@param buf integer
---@param first integer
---@param last integer exclusive
---@return string
local function read(buf, first, last)
  if last <= first then
    return ""
  elseif last == first + 1 and M.is_too_long(buf, first) then
    return OPAQUE .. "\n"
  end
  local lines = vim.api.nvim_buf_get_lines(buf, first, last, false)
  for i, line in ipairs(lines) do
    lines[i] = #line >= MAX_LINE_BYTES and OPAQUE or line
  end
  local text = table.concat(lines, "\n") .. "\n"
  -- LSP would take a carriage return for a line end, which here it is not.
  return text:find("\r", 1, true) and (text:gsub("\r", OPAQUE)) or text
end

---@private
function Mirror:touch()
  self.changed = true
  if M.on_change then
    M.on_change()
  end
end

---@private
---@param first integer
---@param last integer
---@param new_last integer
function Mirror:record(first, last, new_last)
  self:touch()
  if not self.changes or #self.changes >= MAX_CHANGES or M.is_too_large(self.buf) then
    self.changes = nil
    return
  end
  local text = read(self.buf, first, new_last)
  local range = { start = { line = first, character = 0 }, ["end"] = { line = last, character = 0 } }
  table.insert(self.changes, { range = range, text = text })
  self.size, self.lines = self.size + #text, self.lines + new_last - last
  -- Emptying a buffer leaves a line that no event mentions.
  if self.lines ~= vim.api.nvim_buf_line_count(self.buf) then
    self.changes = nil
  end
end

--- Tells whether the daemon has this file in the current connection.
---@return boolean
function Mirror:is_open()
  return self.client.rpc ~= nil and self.epoch == self.client.epoch
end

--- Sends what has changed, opening the file first if need be.
---@param view? snek.View where the change left the user
---@return boolean sent_view
function Mirror:flush(view)
  if M.is_too_large(self.buf) then
    self:close()
    return false
  elseif not self.client:connect() or self:is_open() and not self.changed then
    return false
  end
  last_version = last_version + 1
  local changes, size, was_open = self.changes, self.size, self:is_open()
  self.version, self.epoch, self.changed = last_version, self.client.epoch, false
  self.changes, self.size, self.lines = {}, 0, vim.api.nvim_buf_line_count(self.buf)
  local document = { uri = self.uri, version = self.version }
  if not was_open then
    document.languageId, document.text = vim.bo[self.buf].filetype, read(self.buf, 0, self.lines)
    self.client:notify("textDocument/didOpen", { textDocument = document }, #document.text)
    return false
  elseif not changes then
    changes = { { text = read(self.buf, 0, self.lines) } }
    size = #changes[1].text
  end
  self.client:notify("textDocument/didChange", { textDocument = document, contentChanges = changes, view = view }, size)
  return view ~= nil
end

---@param buf integer
---@return string
local function uri_of(buf)
  return vim.api.nvim_buf_get_name(buf) == "" and "untitled:" .. buf or vim.uri_from_bufnr(buf)
end

---@return boolean
function Mirror:is_renamed()
  return vim.api.nvim_buf_is_valid(self.buf) and vim.api.nvim_buf_get_name(self.buf) ~= self.name
end

--- Stops mirroring. If the buffer has a new name, the daemon forgets what was typed under the old one.
function Mirror:close()
  if self:is_open() then
    if self:is_renamed() then
      self.client:notify("workspace/didRenameFiles", { files = { { oldUri = self.uri, newUri = uri_of(self.buf) } } })
    end
    self.client:notify("textDocument/didClose", { textDocument = { uri = self.uri } })
  end
  M.by_buffer[self.buf], self.epoch = nil, nil
end

--- Closes the mirrors whose buffers have a new name, so that each is judged again. No one event tells of
--- them all: `:write name` in an unnamed buffer gives no BufFilePost, and `:noautocmd` gives nothing.
function M.close_renamed()
  for _, file in pairs(M.by_buffer) do
    if file:is_renamed() then
      file:close()
    end
  end
end

--- Returns a buffer's mirror, starting one if need be.
---@param buf integer
---@return snek.Mirror
function M.attach(buf)
  if M.by_buffer[buf] then
    return M.by_buffer[buf]
  end
  local name = vim.api.nvim_buf_get_name(buf)
  local self = setmetatable({
    buf = buf,
    name = name,
    uri = uri_of(buf),
    client = client.get(vim.startswith(name, "/") and name or nil),
    version = 0,
    changed = false,
    size = 0,
    lines = 0,
  }, Mirror)
  M.by_buffer[buf] = self
  ---@diagnostic disable: invisible
  vim.api.nvim_buf_attach(buf, false, {
    on_lines = function(_, _, _, first, last, new_last)
      if M.by_buffer[buf] ~= self then
        return true
      end
      self:record(first, last, new_last)
    end,
    on_reload = function()
      self.changes = nil
      self:touch()
    end,
    on_detach = function()
      if M.by_buffer[buf] == self then
        self:close()
      end
    end,
  })
  ---@diagnostic enable: invisible
  return self
end

client.handlers["snek/fileStatus"] = function(params)
  for _, mirror in pairs(M.by_buffer) do
    if mirror.uri == params.uri then
      mirror.excluded = params.excluded ~= "" and params.excluded or nil
      mirror.withheld = params.withheld
    end
  end
end

return M
