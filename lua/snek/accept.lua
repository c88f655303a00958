--- Applies a suggestion to the buffer, at once and with no word from the daemon.
local draw = require("snek.draw")
local insertion = require("snek.insertion")
local layout = require("snek.layout")
local macro = require("snek.macro")
local references = require("snek.references")
local suggestion = require("snek.suggestion")
local view = require("snek.view")

local M = {}

---@alias snek.Amount "all"|"word"|"line"

--- The buffer and changedtick right after a next edit was accepted.
---@type integer[]
local walked = {}

--- Returns a character's class. Neovim's own classes part scripts and punctuation, so that a word ends
--- in languages that have no spaces too.
---@param character string
---@return integer
local function class_of(character)
  local BLANK, PUNCTUATION, WORD = 0, 1, 2
  if #character > 1 then
    return vim.fn.charclass(character) --[[@as integer]]
  end
  return character:find("%s") and BLANK or character:find("[%w_]") and WORD or PUNCTUATION
end

---@param text string
---@param amount snek.Amount
---@return string
local function leading(text, amount)
  if amount == "line" then
    return text:match("^\n?[^\n]*")
  elseif amount == "all" then
    return text
  end
  local taken, word = text:match("^(%s*)(%S*)")
  local characters = vim.fn.split(word, "\\zs")
  for _, character in ipairs(characters) do
    if class_of(character) ~= class_of(characters[1]) then
      break
    end
    taken = taken .. character
  end
  return taken
end

---@param s snek.Suggestion
---@param edits snek.Edit[]
local function announce(s, edits)
  view.report(true)
  local characters = 0
  for _, edit in ipairs(edits) do
    characters = characters + #edit.text:gsub("[%s\128-\191]", "")
  end
  s.file.client:notify("snek/accept", { id = s.id, characters = characters })
end

---@param s snek.Suggestion
---@param amount snek.Amount
---@param hidden integer the bytes at its end that were not on screen
local function insert_ghost(s, amount, hidden)
  local edit = s.edits[1]
  local text = leading(edit.text:sub(1, #edit.text - hidden), amount)
  announce(s, { vim.tbl_extend("force", edit, { text = text }) })
  local keys = insertion.keys(text, text == edit.text and insertion.paired(s.closers) or "")
  macro.note(keys)
  vim.api.nvim_feedkeys(keys .. vim.keycode("<Cmd>lua require('snek.accept').finish()<CR>"), "in", false)
end

--- Returns the part of a next edit that an amount takes.
---@param edits snek.Edit[]
---@param amount snek.Amount
---@return snek.Edit[]
local function portion(edits, amount)
  if amount == "all" then
    return edits
  end
  local first = vim.deepcopy(edits[1])
  if first.end_row > first.row or first.text:find("\n") then
    -- Whole lines go a line at a time.
    if first.end_row > first.row + 1 then
      first.old, first.end_row, first.end_col = first.old:match("^[^\n]*\n"), first.row + 1, 0
    end
    first.text = first.col == 0 and first.text:match("^[^\n]*\n") or leading(first.text, "line")
    return { first }
  elseif amount == "word" then
    first.text = leading(first.text, amount)
    return { first }
  end
  return vim.tbl_filter(function(edit)
    return edit.end_row == first.row
  end, edits)
end

--- Tells whether the buffer holds what an edit expects to replace.
---@param edit snek.Edit
---@return boolean
local function finds_its_text(edit)
  local lines = vim.api.nvim_buf_get_lines(0, edit.row, edit.end_row + 1, false)
  return (table.concat(lines, "\n") .. "\n"):sub(edit.col + 1, edit.col + #edit.old) == edit.old
end

local set_text = vim.api.nvim_buf_set_text
if vim.fn.has("nvim-0.12") == 0 then
  -- Neovim 0.11 deletes the marks of a line that is changed in place.
  set_text = function(buf, row, col, end_row, end_col, lines)
    ---@diagnostic disable-next-line: invisible
    vim._with({ lockmarks = row == end_row and #lines == 1 or nil }, function()
      vim.api.nvim_buf_set_text(buf, row, col, end_row, end_col, lines)
    end)
  end
end

--- Applies one edit. The daemon's copy ends in a newline, past which the buffer has no position.
---@param edit snek.Edit
local function write(edit)
  local count = vim.api.nvim_buf_line_count(0)
  local lines = vim.split(edit.text, "\n", { plain = true })
  local whole_lines = edit.col == 0 and edit.end_col == 0 and lines[#lines] == ""
  if edit.end_row < count and not whole_lines then
    set_text(0, edit.row, edit.col, edit.end_row, edit.end_col, lines)
    return
  end
  if lines[#lines] == "" and (#lines > 1 or edit.col == 0) then
    table.remove(lines)
  end
  if edit.col == 0 then
    vim.api.nvim_buf_set_lines(0, edit.row, edit.end_row, false, lines)
  else
    set_text(0, edit.row, edit.col, count - 1, -1, lines)
  end
end

---@param edit snek.Edit
local function replace(edit)
  references.ignore(write, edit)
end

--- Applies edits to the current buffer as one undo step. The cursor stays on its text.
---@param edits snek.Edit[]
---@return boolean applied false if any of them does not find its text
function M.apply_in_place(edits)
  if not vim.iter(edits):all(finds_its_text) then
    return false
  end
  vim.cmd("let &g:undolevels = &g:undolevels")
  vim.iter(edits):rev():each(replace)
  vim.cmd("let &g:undolevels = &g:undolevels")
  return true
end

--- Applies edits as one undo step, and leaves the cursor behind the last.
---@param s snek.Suggestion
---@param edits snek.Edit[]
---@return boolean applied
local function apply_edits(s, edits)
  if not vim.iter(edits):all(finds_its_text) then
    suggestion.dismiss()
    return false
  end
  announce(s, edits)
  if s.stay then
    return M.apply_in_place(edits)
  end
  local last = edits[#edits]
  local text = last.text:gsub("\n$", "")
  replace(last)
  local row = last.row + select(2, text:gsub("\n", ""))
  local col = row == last.row and last.col + #text or #text:match("[^\n]*$")
  -- Counted from the end, the place holds while the earlier edits are made.
  row = math.min(row, vim.api.nvim_buf_line_count(0) - 1)
  local rows_after, bytes_after = vim.api.nvim_buf_line_count(0) - row, vim.fn.col({ row + 1, "$" }) - 1 - col
  for i = #edits - 1, 1, -1 do
    replace(edits[i])
  end
  row = math.max(vim.api.nvim_buf_line_count(0) - rows_after, 0)
  col = vim.fn.col({ row + 1, "$" }) - 1 - bytes_after - ((view.is_typing() or text == "") and 0 or 1)
  vim.api.nvim_win_set_cursor(0, { row + 1, math.max(col, 0) })
  s.reached, walked = false, { s.file.buf, vim.api.nvim_buf_get_changedtick(0) }
  return true
end

--- Goes to a next edit, opening its file if need be, so that all of it is on screen.
---@param s snek.Suggestion
local function jump(s)
  local edit = s.edits[1]
  if not require("snek.travel").open(s.elsewhere and s.uri or nil) then
    return
  end
  s.reached = true
  local last_row = math.min(s.edits[#s.edits].end_row + 1, vim.api.nvim_buf_line_count(0))
  local row = math.max(layout.first_row(edit), 0) + 1
  pcall(vim.cmd.foldopen, { range = { row, last_row }, bang = true })
  vim.api.nvim_win_set_cursor(0, { row, edit.col })
  draw.reveal(s)
end

--- Applies as much of a next edit as can be seen, or goes to it.
---@param s snek.Suggestion
---@param amount snek.Amount
---@return boolean whole whether all of it was applied
local function take_edit(s, amount)
  -- No event tells of a fold that was closed since it was drawn.
  if s.stay then
    return apply_edits(s, s.edits)
  elseif s.drawing.distant or layout.is_folded(s.edits) then
    jump(s)
    return false
  end
  local edits = s.drawing.clipped and portion({ s.edits[1] }, amount == "word" and amount or "line")
    or portion(s.edits, amount)
  return apply_edits(s, edits) and vim.deep_equal(edits, s.edits)
end

--- What was asked for, and what could not be seen then: the accept's own keys close a menu that covered it.
---@type { amount: snek.Amount, hidden: integer }?
local pending

--- Reports an accept's change before any later key makes another. Not for use elsewhere.
function M.finish()
  view.report(true)
  suggestion.refresh()
end

--- Does what request queued. Not for use elsewhere.
function M.perform()
  local s, asked = suggestion.current(), pending
  pending = nil
  if not s or not asked then
    return
  elseif s.kind == "ghost" then
    insert_ghost(s, asked.amount, math.max(asked.hidden, s.drawing.hidden))
    return
  end
  if take_edit(s, asked.amount) and s.next then
    view.report(true)
    suggestion.advance(s)
  end
  M.finish()
end

--- Tells whether Tab here means "indent": nothing but blanks before the cursor, and no walk under way.
---@param s snek.Suggestion
---@return boolean
local function wants_indent(s)
  local walking = s.stay
    or s.reached
    or s.manual
    or vim.deep_equal(walked, { s.file.buf, vim.api.nvim_buf_get_changedtick(0) })
  local before = vim.api.nvim_get_current_line():sub(1, vim.api.nvim_win_get_cursor(0)[2])
  return s.kind == "edit" and view.is_typing() and not walking and not before:find("%S")
end

---@param undo_break string
---@return string keys
local function perform_between(undo_break)
  return vim.keycode(undo_break .. "<Cmd>lua require('snek.accept').perform()<CR>" .. undo_break)
end

local PERFORM_TYPING = perform_between("<C-g>u")
local PERFORM_NORMAL = perform_between("<Cmd>let &g:undolevels = &g:undolevels<CR>")

--- Accepts the suggestion ahead of any keys that wait. It goes through the
--- typeahead, so that it is safe in an expression mapping and is its own undo step.
---@param amount snek.Amount
---@param deliberate? boolean the key cannot mean anything else
---@return boolean accepted
function M.request(amount, deliberate)
  local s = suggestion.current()
  if not s or not deliberate and wants_indent(s) then
    return false
  end
  pending = { amount = amount, hidden = s.drawing.hidden }
  vim.api.nvim_feedkeys(view.is_typing() and PERFORM_TYPING or PERFORM_NORMAL, "in", false)
  return true
end

return M
