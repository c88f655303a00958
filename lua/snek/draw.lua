--- Draws a suggestion with extmarks, and knows how much of it can be seen.
local config = require("snek.config")
local keys = require("snek.keys")
local layout = require("snek.layout")
local menu = require("snek.menu")

local M = {}

local namespace = vim.api.nvim_create_namespace("snek")
-- A next edit further from the cursor than this is jumped to before it is applied.
local NEAR_LINES = 3
local MAX_REMARK = 80

---@class snek.Drawing
---@field distant boolean whether accepting jumps first
---@field clipped? boolean whether a next edit is too large for the window, so that only its first line may be accepted
---@field hidden integer bytes at the end of ghost text that did not fit in the window

--- What is on screen, so that drawing the same again costs no redraw.
---@type { buf: integer, marks: table[], version: integer, cursor: integer[] }?
local drawn

--- The ids of the drawn marks that hold inline text.
---@type integer[]
local inline_marks = {}

--- Whether those are away while a key acts.
local lifted = false

--- The column that a vertical move aims for, as it was before anything was drawn.
local wanted_column = 0

function M.define_highlights()
  local faint = vim.api.nvim_get_hl(0, { name = "Comment", link = false })
  local removed = vim.api.nvim_get_hl(0, { name = "Removed", link = false })
  for name, style in pairs({
    SnekGhost = { fg = faint.fg, ctermfg = faint.ctermfg or 244, italic = true },
    SnekAdded = { link = "SnekGhost" },
    SnekAddedLine = { link = "CursorLine" },
    SnekDeleted = { fg = removed.fg, ctermfg = removed.ctermfg, strikethrough = true, cterm = { strikethrough = true } },
    SnekHint = { link = "DiagnosticVirtualTextHint" },
  }) do
    vim.api.nvim_set_hl(0, name, vim.tbl_extend("error", style, { default = true }))
  end
end

function M.clear()
  if drawn and vim.api.nvim_buf_is_valid(drawn.buf) then
    vim.api.nvim_buf_clear_namespace(drawn.buf, namespace, 0, -1)
  end
  drawn, inline_marks, lifted = nil, {}, false
end

--- Takes inline text away before a key acts. Neovim counts its columns, which would move where `j` lands,
--- how wide a Tab is and where a line wraps. A click is aimed at what is on screen, so it stays for that.
---@param key string
local function lift(key)
  if lifted or not inline_marks[1] or not drawn or not vim.api.nvim_buf_is_valid(drawn.buf) then
    return
  end
  local name = vim.fn.keytrans(key)
  if name:find("Mouse") or name:find("Drag>") or name:find("Release>") then
    return
  end
  lifted = true
  for _, id in ipairs(inline_marks) do
    vim.api.nvim_buf_del_extmark(drawn.buf, namespace, id)
  end
  if vim.deep_equal(drawn.cursor, vim.fn.getpos(".")) and vim.fn.winsaveview().curswant ~= wanted_column then
    vim.fn.winrestview({ curswant = wanted_column })
  end
end

vim.on_key(lift, namespace)

--- Tells whether a part of the drawing is away, and must be drawn again before the next paint.
---@return boolean
function M.is_lifted()
  return lifted
end

---@param marks { [1]: integer, [2]: integer, [3]: vim.api.keyset.set_extmark }[]
---@param version integer
local function place(marks, version)
  local wanted = { buf = vim.api.nvim_get_current_buf(), marks = marks, version = version, cursor = vim.fn.getpos(".") }
  if not lifted and vim.deep_equal(drawn, wanted) then
    return
  end
  M.clear()
  drawn, wanted_column = wanted, vim.fn.winsaveview().curswant
  for _, mark in ipairs(marks) do
    local options = vim.tbl_extend("error", mark[3], { strict = false })
    local id = vim.api.nvim_buf_set_extmark(0, namespace, mark[1], mark[2], options)
    if options.virt_text_pos == "inline" then
      table.insert(inline_marks, id)
    end
  end
end

---@param text string
---@param group string
---@return vim.api.keyset.set_extmark
local function inline(text, group)
  return { virt_text = { { text, group } }, virt_text_pos = "inline" }
end

---@param key string
---@return string
local function key_name(key)
  return (key:gsub("^<(.*)>$", "%1"))
end

--- Returns what a hint says of a next edit besides its place.
---@param s snek.Suggestion
---@return string?
local function remark_on(s)
  local all = s.remaining and (s.elsewhere or s.remaining > #s.edits) and config.keys("accept_all")[1]
  return s.remaining and ("%d left%s"):format(s.remaining, all and (", %s all"):format(key_name(all)) or "") or s.note
end

---@param row integer
---@param label string
---@param remark? string
---@return table mark
local function hint(row, label, remark)
  local key = key_name(keys.accepting() or "accept")
  if remark then
    label = label .. " · " .. layout.printable(vim.fn.strcharpart(remark:match("[^\n]*"), 0, MAX_REMARK), 0)
  end
  return { row, 0, { virt_text = { { (" %s %s "):format(key, label), "SnekHint" } }, hl_mode = "combine" } }
end

---@param s snek.Suggestion
---@return snek.Drawing?
local function show_ghost(s)
  local edit = s.edits[1]
  local first, rows, hidden = layout.ghost(edit.text, edit.row, edit.col, menu.is_open())
  if not edit.text:sub(1, #edit.text - hidden):find("%S") then
    M.clear()
    return nil
  end
  local below = vim.tbl_map(function(row)
    return { { row, "SnekGhost" } }
  end, rows)
  -- An empty mark is not free: removing one along with Enter makes Neovim redraw the whole window.
  local marks = { first ~= "" and { edit.row, edit.col, inline(first, "SnekGhost") } or nil }
  if below[1] then
    table.insert(marks, { edit.row, 0, { virt_lines = below } })
  end
  if keys.accept_is_taken() and keys.accepting() then
    table.insert(marks, hint(edit.row, "✓"))
  end
  place(marks, s.file.version)
  return { distant = false, hidden = hidden }
end

--- Returns the marks that preview a next edit, and the screen rows that its new lines take.
---@param s snek.Suggestion
---@return table[] marks
---@return integer added_rows
local function preview(s)
  local marks, added, count = {}, 0, vim.api.nvim_buf_line_count(0)
  for _, edit in ipairs(s.edits) do
    if edit.old ~= "" then
      local struck = { end_row = edit.end_row, end_col = edit.end_col, hl_group = "SnekDeleted", priority = 4200 }
      table.insert(marks, { edit.row, edit.col, struck })
    end
    if edit.old:find("^%s*\n$") then
      table.insert(marks, { edit.row, 0, { virt_text = { { "    ", "SnekDeleted" } } } })
    end
    local head, lines = edit.text, nil
    if edit.text:find("\n") and edit.end_col == 0 then
      head, lines = "", edit.text:gsub("\n$", "")
    elseif edit.text:find("\n") then
      head, lines = edit.text:match("^([^\n]*)\n(.*)$")
    end
    if head ~= "" then
      table.insert(marks, { edit.end_row, edit.end_col, inline(layout.printable(head, 0), "SnekAdded") })
    end
    if lines then
      local rows = layout.wrap_chunks(require("snek.syntax").colour(lines, "SnekAddedLine"))
      local below = edit.end_col == 0 and edit.end_row - 1 or edit.end_row
      table.insert(
        marks,
        { math.min(math.max(below, 0), count - 1), 0, { virt_lines = rows, virt_lines_above = below < 0 } }
      )
      added = added + #rows
    end
  end
  return marks, added
end

--- Puts a few words beside the cursor's line until the next drawing. In insert mode 'showmode' would hide a message.
---@param text string
function M.say(text)
  local mark = { virt_text = { { (" %s "):format(text), "SnekHint" } }, hl_mode = "combine" }
  place({ { vim.fn.line(".") - 1, 0, mark } }, vim.api.nvim_buf_get_changedtick(0))
end

--- Draws only a hint that names a place to jump to.
---@param path string
---@param line integer from 1
---@param remark? string
function M.point_to(path, line, remark)
  local cursor = vim.api.nvim_win_get_cursor(0)[1] - 1
  place(
    { hint(cursor, ("→ %s:%d"):format(layout.printable(path, 0), line), remark) },
    vim.api.nvim_buf_get_changedtick(0)
  )
end

---@param s snek.Suggestion
---@return snek.Drawing
local function show_edit(s)
  local cursor = vim.api.nvim_win_get_cursor(0)[1] - 1
  local remark = remark_on(s)
  if s.elsewhere then
    M.point_to(s.path, s.edits[1].row + 1, remark)
    return { distant = true, hidden = 0 }
  end
  local marks = preview(s)
  if s.stay then
    place(vim.list_extend({ hint(cursor, "✓", remark) }, marks), s.version)
    return { distant = false, hidden = 0 }
  end
  local first = math.max(layout.first_row(s.edits[1]), 0)
  local last = math.min(s.edits[#s.edits].end_row, vim.api.nvim_buf_line_count(0) - 1)
  local distance = cursor < first and first - cursor or math.min(last - cursor, 0)
  local lines = math.abs(distance)
  if lines <= NEAR_LINES then
    place(vim.list_extend({ hint(first, "✓", remark) }, marks), s.version)
    local whole = layout.shows(s.edits)
    -- After a jump the window shows all that it can.
    if whole or s.reached and cursor == first and not layout.is_folded(s.edits) then
      return { distant = false, clipped = not whole, hidden = 0 }
    end
  end
  local way = lines == 0 and "to view"
    or ("%s %d line%s"):format(distance > 0 and "↓" or "↑", lines, lines > 1 and "s" or "")
  place(vim.list_extend({ hint(cursor, way, remark) }, marks), s.version)
  return { distant = true, hidden = 0 }
end

--- Draws a suggestion in the current buffer.
---@param s snek.Suggestion
---@return snek.Drawing? nil when none of it can be seen
function M.show(s)
  return (s.kind == "ghost" and show_ghost or show_edit)(s)
end

--- Scrolls so that a next edit at the cursor can be seen whole.
---@param s snek.Suggestion
function M.reveal(s)
  if not s.elsewhere then
    show_edit(s) -- Only what is drawn can be measured.
  end
  if not s.elsewhere and layout.shows(s.edits) then
    return
  end
  local _, added = preview(s)
  local first, last = layout.first_row(s.edits[1]), s.edits[#s.edits].end_row
  local spare = vim.api.nvim_win_get_height(0) - (last - first + 1 + added)
  local sideways = vim.wo.wrap and 0 or math.max(vim.fn.virtcol(".") - math.floor(layout.width() / 3), 0)
  vim.fn.winrestview({
    topline = math.max(first + 1 - math.max(math.floor(spare / 3), 0), 1),
    topfill = first < 0 and vim.api.nvim_win_text_height(0, { start_row = 0, end_row = 0 }).fill or 0,
    leftcol = sideways,
  })
end

return M
