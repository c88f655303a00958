--- Colours suggested lines as the current buffer's language.
local M = {}

--- Returns the highlight group of each byte of each line, where treesitter knows one.
---@param text string
---@return table<integer, table<integer, string>>
local function captures(text)
  local groups = vim.defaulttable(function()
    return {}
  end)
  local language = vim.treesitter.language.get_lang(vim.bo.filetype)
  local query = language and vim.treesitter.language.add(language) and vim.treesitter.query.get(language, "highlights")
  if not language or not query then
    return groups
  end
  local lines = vim.split(text, "\n", { plain = true })
  local root = vim.treesitter.get_string_parser(text, language):parse()[1]:root()
  for id, node in query:iter_captures(root, text) do
    local name = query.captures[id]
    local first, from, last, to = node:range()
    if not name:find("^_") and not name:find("spell$") and name ~= "conceal" then
      for row = first, math.min(last, #lines - 1) do
        for col = row == first and from or 0, (row == last and to or #lines[row + 1]) - 1 do
          groups[row + 1][col + 1] = ("@%s.%s"):format(name, language)
        end
      end
    end
  end
  return groups
end

--- Cuts text into lines of highlighted chunks, each on top of a base group.
---@param text string
---@param base string
---@return table[][]
function M.colour(text, base)
  local parsed, groups = pcall(captures, text)
  local lines = {}
  for row, line in ipairs(vim.split(text, "\n", { plain = true })) do
    local chunks, start, of = {}, 1, parsed and groups[row] or {}
    for col = 1, #line do
      if col == #line or of[col + 1] ~= of[start] then
        table.insert(chunks, { line:sub(start, col), { base, of[start] } })
        start = col + 1
      end
    end
    lines[row] = #chunks > 0 and chunks or { { " ", base } }
  end
  return lines
end

return M
