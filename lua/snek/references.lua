--- Asks for a name's references at the moment that the user starts to change it.
---
--- Once a server has seen the change, the old name's references can no longer be listed. Neovim tells
--- servers from on_lines, and on_bytes runs first, so a request that is made there overtakes the change.
local config = require("snek.config")
local mirror = require("snek.mirror")

local M = {}

local WORD = "[%w_\128-\255]"
local MAX_NAME_BYTES = 100

--- Set while snek itself changes a buffer.
local paused = false

--- Makes a change that is snek's own, and so starts no rename.
---@generic T
---@param change fun(argument: T)
---@param argument T
function M.ignore(change, argument)
  paused = true
  local made, fault = pcall(change, argument)
  paused = false
  assert(made, fault)
end

--- The last change: where its word starts, and where its new text stops.
---@type { buf: integer, row: integer, start: integer, stop: integer }?
local last

--- The loop's time at the last request. It stands still through one command, such as :substitute.
local asked_at = 0

---@param file snek.Mirror
---@param position lsp.Position
local function ask(file, position)
  file:flush()
  local found = { textDocument = { uri = file.uri, version = file.version }, position = position }
  for _, name in ipairs({ "definition", "references" }) do
    local params = { textDocument = { uri = file.uri }, position = position }
    params.context = name == "references" and { includeDeclaration = true } or nil
    require("snek.servers").ask(
      file.buf,
      { uri = file.uri, method = "textDocument/" .. name, params = params },
      function(answers)
        found[name] = answers
        if found.definition and found.references and found.references[1] and file:is_open() then
          file.client:notify("snek/references", found)
        end
      end
    )
  end
end

--- Tells whether a change within one line is the first that a name which was already there undergoes.
---@param buf integer
---@param row integer
---@param col integer
---@param removed integer bytes
---@param added integer bytes
---@return integer? start where the name starts
local function begins_rename(buf, row, col, removed, added)
  local previous = last and last.buf == buf and last.row == row and last
  if previous and (previous.stop == col or previous.stop == col + removed) then
    previous.stop = col + added
    return nil
  end
  local line = vim.api.nvim_buf_get_lines(buf, row, row + 1, false)[1] or ""
  local before = line:sub(math.max(col - MAX_NAME_BYTES, 0) + 1, col):reverse():match("^" .. WORD .. "*")
  local start, new_text = col - #before, line:sub(col + 1, col + added)
  last = { buf = buf, row = row, start = start, stop = col + added }
  local touches_name = removed > 0 or before ~= "" or line:find("^" .. WORD, col + added + 1)
  local is_name = removed <= MAX_NAME_BYTES and new_text:find("^" .. WORD .. "*$")
  return touches_name and is_name and not (previous and previous.start == start) and start or nil
end

---@type table<integer, boolean>
local followed = {}

---@param buf integer
local function follow(buf)
  followed[buf] = followed[buf]
    or vim.api.nvim_buf_attach(buf, false, {
      on_bytes = function(_, _, _, row, col, _, old_rows, _, removed, new_rows, _, added)
        local file = mirror.by_buffer[buf]
        if
          paused
          or not config.options.language_servers
          or old_rows > 0
          or new_rows > 0
          or not file
          or file.excluded
          or not file:is_open()
        then
          last = nil
          return
        end
        local start = begins_rename(buf, row, col, removed, added)
        if start and asked_at ~= vim.uv.now() then
          asked_at = vim.uv.now()
          ask(file, { line = row, character = start })
        end
      end,
      on_reload = function()
        last = nil
      end,
      on_detach = function()
        followed[buf] = nil
      end,
    })
end

--- Starts following the buffers that have a language server.
---@param group integer the autocommand group
function M.start(group)
  vim.api.nvim_create_autocmd("LspAttach", {
    group = group,
    callback = function(event)
      follow(event.buf)
    end,
  })
  for _, server in ipairs(package.loaded["vim.lsp"] and vim.lsp.get_clients() or {}) do
    vim.iter(vim.tbl_keys(server.attached_buffers)):each(follow)
  end
end

return M
