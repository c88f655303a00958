--- Offers the ghost text as an item of a completion menu. The sources share the plugin's
--- suggestion, so a menu costs no second model request and obeys the same options.
local suggestion = require("snek.suggestion")

local M = {}

local MAX_LABEL_CHARACTERS = 60

--- Returns the item for the cursor, which begins with the word being typed. Columns are bytes.
---@return lsp.CompletionItem?
---@return integer? id the suggestion's
local function current()
  local s = suggestion.ghost()
  if not s then
    return nil
  end
  local edit = s.edits[1]
  local word = s.line:sub(1, edit.col):reverse():match("^[%w_\128-\255]*"):reverse()
  local text = word .. edit.text
  local first_line = vim.trim(text):match("^[^\n]*")
  local label = vim.fn.strcharpart((first_line:gsub("%c", " ")), 0, MAX_LABEL_CHARACTERS)
  return {
    label = label .. (label == vim.trim(text) and "" or " …"),
    filterText = word .. first_line:sub(#word + 1),
    kind = vim.lsp.protocol.CompletionItemKind.Text,
    insertTextFormat = vim.lsp.protocol.InsertTextFormat.PlainText,
    documentation = { kind = "plaintext", value = text },
    textEdit = {
      newText = text,
      range = {
        start = { line = edit.row, character = edit.col - #word },
        ["end"] = { line = edit.row, character = edit.col },
      },
    },
  },
    s.id
end

---@return integer[]
local function place()
  return { vim.api.nvim_get_current_buf(), vim.b.changedtick, unpack(vim.api.nvim_win_get_cursor(0)) }
end

--- Answers at once, so that a menu never waits, and again for each suggestion that arrives
--- before the next key. It ends the previous call's answers.
---@param deliver fun(items: lsp.CompletionItem[])
---@return fun() cancel
function M.follow(deliver)
  local asked_at = place()
  local item, delivered = current()
  local function on_arrival()
    local later, id = current()
    if later and id ~= delivered and vim.deep_equal(place(), asked_at) then
      delivered = id
      deliver({ later })
    end
  end
  suggestion.on_arrival = on_arrival
  deliver({ item })
  return function()
    if suggestion.on_arrival == on_arrival then
      suggestion.on_arrival = nil
    end
  end
end

return M
