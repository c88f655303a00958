--- Fits text to the current window, so that nothing is accepted unseen.
local M = {}

--- Returns the columns that text may take in the current window.
---@return integer
function M.width()
  local info = vim.fn.getwininfo(vim.api.nvim_get_current_win())[1]
  return math.max(info.width - info.textoff, 1)
end

--- Returns text as it would look from a screen column: tabs expanded, control characters named.
---@param text string
---@param column integer
---@return string
function M.printable(text, column)
  if not text:find("%c") then
    return text
  end
  local shown, stop = "", vim.bo.tabstop
  for piece, tab in text:gmatch("([^\t]*)(\t?)") do
    shown = shown .. vim.fn.strtrans(piece)
    if tab ~= "" then
      shown = shown .. (" "):rep(stop - (column + vim.api.nvim_strwidth(shown)) % stop)
    end
  end
  return shown
end

--- Splits printable text after as many characters as fit in a width.
---@param text string
---@param width integer
---@return string fits
---@return string rest
local function cut(text, width)
  if vim.api.nvim_strwidth(text) <= width then
    return text, ""
  end
  local fits = vim.fn.strcharpart(text, 0, math.max(width, 0), true)
  while fits ~= "" and vim.api.nvim_strwidth(fits) > width do
    fits = vim.fn.strcharpart(fits, 0, vim.fn.strchars(fits, true) - 1, true)
  end
  return fits, text:sub(#fits + 1)
end

--- Wraps lines of highlighted chunks at the window's edge, which virtual lines do not do themselves.
---@param lines { [1]: string, [2]: string|string[] }[][]
---@return table[] rows
function M.wrap_chunks(lines)
  local rows, width = {}, math.max(M.width(), 2)
  for _, chunks in ipairs(lines) do
    local row, used, column = {}, 0, 0
    for _, chunk in ipairs(chunks) do
      local rest = M.printable(chunk[1], column)
      column = column + vim.api.nvim_strwidth(rest)
      while rest ~= "" do
        local fits
        fits, rest = cut(rest, width - used)
        table.insert(row, { fits, chunk[2] })
        used = used + vim.api.nvim_strwidth(fits)
        if rest ~= "" then
          table.insert(rows, row)
          row, used = {}, 0
        end
      end
    end
    table.insert(rows, row)
  end
  return rows
end

--- Lays out ghost text at the cursor.
---@param text string
---@param row integer
---@param col integer
---@param covered boolean whether a menu covers the rows below the cursor
---@return string inline the part on the cursor's line
---@return string[] rows the virtual lines below it
---@return integer hidden the bytes at the end of text that do not fit in the window
function M.ghost(text, row, col, covered)
  local info = vim.fn.getwininfo(vim.api.nvim_get_current_win())[1]
  local width, wrap = math.max(info.width - info.textoff, 2), vim.wo.wrap
  local column = vim.fn.strdisplaywidth(vim.api.nvim_buf_get_text(0, row, 0, row, col, {})[1])
  -- Without wrapping, text that came nearer the edge would scroll the window sideways.
  local margin = 1 + vim.api.nvim_get_option_value("sidescrolloff", {})
  local room = width - (wrap and column % width or column - vim.fn.winsaveview().leftcol + margin)
  local rows_left = covered and 0 or info.height - vim.fn.winline()
  local first, rows, used = "", {}, 0
  for line in vim.gsplit(text, "\n", { plain = true }) do
    local is_first = used == 0
    local shown, own = M.printable(line, is_first and column or 0), {}
    local rest = shown
    if is_first then
      first, rest = cut(shown, room)
    end
    while rest ~= "" or not is_first and #own == 0 do
      own[#own + 1], rest = cut(rest, width)
    end
    if #own > rows_left and is_first then
      -- Take as many bytes as are on screen, which is never more than was drawn.
      local fits = cut(line:match("^[^\t]*"), room + (wrap and rows_left * width or 0))
      return fits, {}, #text - #fits
    elseif #own > rows_left then
      return first, rows, #text - used + 1
    elseif is_first and wrap then
      first = shown
    else
      vim.list_extend(rows, own)
    end
    rows_left, used = rows_left - #own, used + #line + 1
  end
  return first, rows, 0
end

--- Returns the row on which an edit's preview starts. New lines hang below the line above them: -1 at the top of a file.
---@param edit snek.Edit
---@return integer
function M.first_row(edit)
  local adds_lines = edit.old == "" and edit.col == 0 and vim.endswith(edit.text, "\n")
  return math.min(edit.row - (adds_lines and 1 or 0), vim.api.nvim_buf_line_count(0) - 1)
end

--- Tells whether a closed fold hides any part of the edits.
---@param edits snek.Edit[]
---@return boolean
function M.is_folded(edits)
  for row = M.first_row(edits[1]), edits[#edits].end_row do
    if vim.fn.foldclosed(row + 1) ~= -1 then
      return true
    end
  end
  return false
end

--- Tells whether drawn edits are wholly on screen: not folded, scrolled away or past an edge.
---@param edits snek.Edit[]
---@return boolean
function M.shows(edits)
  local count, top, scroll = vim.api.nvim_buf_line_count(0), vim.fn.line("w0") - 1, vim.fn.winsaveview()
  -- New lines count as filler above the line that follows them.
  local first, last = M.first_row(edits[1]), math.min(edits[#edits].end_row, count - 1)
  if first < 0 and scroll.topfill >= vim.api.nvim_win_text_height(0, { start_row = 0, end_row = 0 }).fill then
    first = 0
  end
  if first < top or first == top and scroll.skipcol > 0 or M.is_folded(edits) then
    return false
  end
  local taken = vim.api.nvim_win_text_height(0, { start_row = top, end_row = last < count - 1 and last or nil }).all
  if taken > vim.api.nvim_win_get_height(0) then
    return false
  end
  if vim.wo.wrap then
    return true
  end
  local left, width = scroll.leftcol, M.width()
  return vim.iter(edits):all(function(edit)
    local within_line = edit.row == edit.end_row and not edit.text:find("\n")
    return not within_line
      or vim.fn.virtcol({ edit.row + 1, edit.col + 1 }) > left
        and vim.fn.virtcol({ edit.row + 1, edit.end_col + 1 }) + vim.api.nvim_strwidth(edit.text) <= left + width + 1
  end)
end

return M
