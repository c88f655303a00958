--- Decides where snek works.
local config = require("snek.config")
local mirror = require("snek.mirror")

local M = {}

--- The switch behind :Snek toggle.
M.enabled = true

--- Says why a buffer gets no suggestions, or nil if it does.
---@param buf integer
---@return string?
function M.why_off(buf)
  local options, filetypes = vim.bo[buf], config.options.filetypes
  local chosen = vim.b[buf].snek_enabled
  if not M.enabled then
    return "turned off with :Snek toggle"
  elseif chosen == false or chosen == 0 then
    return "b:snek_enabled is false"
  elseif options.buftype ~= "" or not options.modifiable or not vim.api.nvim_buf_is_loaded(buf) then
    return "not an editable file"
  elseif not chosen and not vim.F.if_nil(filetypes[options.filetype], filetypes["*"]) then
    return "turned off for this file type"
  elseif mirror.is_too_large(buf) then
    return "over the size limit of 8 MiB"
  end
end

local PROSE = " text markdown gitcommit hgcommit jjdescription mail rst tex plaintex asciidoc org norg help typst "

--- Tells whether the current buffer holds prose, whatever punctuation its lines have.
---@return boolean
function M.is_prose()
  return vim.bo.filetype == "" or PROSE:find(" " .. vim.bo.filetype .. " ", 1, true) ~= nil
end

--- Tells whether the character before a position is in one of the disabled treesitter scopes.
---@param buf integer
---@param row integer
---@param col integer
---@return boolean
function M.is_disabled_at(buf, row, col)
  local scopes = config.options.disabled_scopes
  local parser = #scopes > 0 and vim.treesitter.get_parser(buf, nil, { error = false })
  if not parser then
    return false
  end
  local range = { row, math.max(col - 1, 0), row, math.max(col, 1) }
  parser:parse({ row, row + 1 })
  local node = parser:named_node_for_range(range, { ignore_injections = true })
  while node do
    for _, scope in ipairs(scopes) do
      if node:type():find(scope, 1, true) then
        return true
      end
    end
    node = node:parent()
  end
  return false
end

return M
