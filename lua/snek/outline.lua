--- Finds the enclosing definitions, their siblings and the imports in a treesitter tree, in any language.
local M = {}

-- A larger buffer is never parsed for snek's sake: only a tree that the highlighter keeps is used.
local MAX_PARSED_BYTES = 2 ^ 17
local MAX_SIGNATURE_LINES = 6
local SIBLINGS_EACH_WAY = 6
-- These bound the nodes that are looked at.
local MAX_NEIGHBOURS, MAX_HEADER_NODES = 40, 100

local DEFINITIONS =
  { "function", "method", "class", "struct_item", "impl_item", "trait", "interface", "module", "type_d" }
local NOT_DEFINITIONS = { "call", "invocation", "body", "parameter", "declarator", "identifier", "index" }
local IMPORTS = { "import", "include", "use_declaration", "using_directive", "package_clause" }

---@param node TSNode
---@param words string[]
---@return boolean
local function is_any(node, words)
  local kind = node:type()
  return vim.iter(words):any(function(word)
    return kind:find(word, 1, true) ~= nil
  end)
end

--- Returns the definition that a node is, or that it exports or decorates.
---@param node TSNode
---@return TSNode?
local function definition(node)
  node = node:field("definition")[1] or node:field("declaration")[1] or node
  return node:parent() and is_any(node, DEFINITIONS) and not is_any(node, NOT_DEFINITIONS) and node or nil
end

--- Returns the first line of a definition, and the one after its parameters.
---@param node TSNode
---@return integer[]
local function signature(node)
  local first = node:start()
  local parameters = node:field("parameters")[1] or node:field("declarator")[1]
  return { first, math.min(parameters and parameters:end_() or first, first + MAX_SIGNATURE_LINES - 1) + 1 }
end

---@param node TSNode
---@param next_to fun(node: TSNode): TSNode?
---@return integer[][] signatures the nearest first
local function neighbours(node, next_to)
  local found, other = {}, next_to(node)
  for _ = 1, MAX_NEIGHBOURS do
    if not other or #found == SIBLINGS_EACH_WAY then
      break
    end
    local defined = definition(other)
    found[#found + 1] = defined and signature(defined)
    other = next_to(other)
  end
  return found
end

---@param buf integer
---@param root TSNode
---@return integer[][]
local function imports(buf, root)
  local found = {}
  for i = 0, math.min(root:named_child_count(), MAX_HEADER_NODES) - 1 do
    local node = assert(root:named_child(i))
    local first, _, last, last_col = node:range()
    local line = first == last and vim.api.nvim_buf_get_lines(buf, first, first + 1, false)[1] or ""
    if is_any(node, IMPORTS) or line:find("=%s*require%s*[(\"']") then
      table.insert(found, { first, last_col == 0 and last or last + 1 })
    end
  end
  return found
end

---@param buf integer
---@return TSNode?
local function root_of(buf)
  local highlighter = vim.treesitter.highlighter.active[buf]
  local is_small = vim.api.nvim_buf_get_offset(buf, vim.api.nvim_buf_line_count(buf)) <= MAX_PARSED_BYTES
  local parser = (highlighter or is_small) and vim.treesitter.get_parser(buf, nil, { error = false })
  local trees = parser and (is_small and parser:parse() or parser:trees())
  return trees and trees[1] and trees[1]:root() or nil
end

--- Returns ranges of lines, from 0 and with the end left out, or nil when there is no tree.
---@param buf integer
---@param row integer
---@return { enclosing: integer[][], siblings: integer[][], imports: integer[][] }?
function M.around(buf, row)
  local root = root_of(buf)
  if not root then
    return nil
  end
  local col = math.max(vim.fn.col(".") - 2, 0)
  local enclosing, siblings, node = {}, {}, root:named_descendant_for_range(row, col, row, col)
  while node do
    if definition(node) == node then
      table.insert(enclosing, 1, signature(node))
    end
    if #siblings == 0 and definition(node) then
      siblings = vim.fn.reverse(neighbours(node, node.prev_named_sibling))
      vim.list_extend(siblings, neighbours(node, node.next_named_sibling))
    end
    node = node:parent()
  end
  return { enclosing = enclosing, siblings = siblings, imports = imports(buf, root) }
end

return M
