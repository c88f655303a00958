--- Reads a :terminal buffer by row numbers that outlive scrolling.
local M = {}

-- A long text keeps this many rows, and then bytes, of its start and of its end.
local HEAD_ROWS, TAIL_ROWS, HEAD_BYTES, TAIL_BYTES = 400, 1200, 15 * 1024, 47 * 1024
local SCROLLBACK_ROWS, SCROLLBACK_BYTES = 10000, 2 ^ 20

---@class snek.Point
---@field row integer from the terminal's first, which is 0
---@field col integer in cells

---@class snek.Screen
---@field buf integer
---@field cols integer
---@field rows integer
---@field dropped integer lines that Neovim has deleted from the top
---@field skipped integer row numbers left out, so that a cleared screen gets new ones
local Screen = {}
Screen.__index = Screen

---@param buf integer
---@return snek.Screen
function M.new(buf)
  local self = setmetatable({ buf = buf, cols = vim.o.columns, rows = vim.o.lines, dropped = 0, skipped = 0 }, Screen)
  self:measure()
  vim.api.nvim_buf_attach(buf, false, {
    on_lines = function(_, _, _, first, old_end, new_end)
      if first == 0 and new_end == 0 then
        self.dropped = self.dropped + old_end
      end
    end,
  })
  return self
end

--- Takes the size from the buffer's windows. A hidden terminal keeps its last.
function Screen:measure()
  for i, win in ipairs(vim.fn.win_findbuf(self.buf)) do
    local info = vim.fn.getwininfo(win)[1]
    self.cols = math.max(info.width - info.textoff, i > 1 and self.cols or 1)
    self.rows = math.max(info.height, i > 1 and self.rows or 1)
  end
end

--- Returns the row of a buffer line, which counts from 1.
---@param line integer
---@return integer
function Screen:row_of(line)
  return line - 1 + self.dropped + self.skipped
end

--- Returns the first row of the screen.
---@return integer
function Screen:top()
  return self:row_of(math.max(vim.api.nvim_buf_line_count(self.buf) - self.rows, 0) + 1)
end

--- Returns the rows from first up to but not including stop, as far as the buffer has them.
---@param first integer
---@param stop integer
---@return string[]
function Screen:lines(first, stop)
  local base = self:row_of(1)
  return vim.api.nvim_buf_get_lines(self.buf, math.max(first - base, 0), math.max(stop - base, first - base, 0), false)
end

--- Returns the screen's rows, up to the last that holds text, and the place where that ends.
---@return string[], snek.Point
function Screen:visible()
  local top = self:top()
  local lines = self:lines(top, top + self.rows)
  while #lines > 1 and not lines[#lines]:find("%S") do
    lines[#lines] = nil
  end
  return lines, { row = top + #lines - 1, col = vim.fn.strdisplaywidth(lines[#lines]) }
end

--- Neovim does not say which rows wrap. A full one does, unless it ends as a ruler or a progress figure does.
---@private
---@param line string
---@return string line with its line feed, if it has one
function Screen:ended(line)
  local is_full = #line >= self.cols and vim.fn.strdisplaywidth(line) == self.cols
  if is_full and not line:find("([-=_*#~])%1%1$") and not line:find("%%]$") then
    return line
  end
  return line:sub(1, #line - #line:reverse():match("^ *")) .. "\n"
end

--- Returns the rows from first up to but not including stop, with wrapped ones joined.
---@private
---@param first integer
---@param stop integer
---@return string
function Screen:join(first, stop)
  local lines = self:lines(first, stop)
  for i, line in ipairs(lines) do
    lines[i] = self:ended(line)
  end
  return table.concat(lines)
end

--- Returns the last bytes of a text, from the start of a line if there is one.
---@param text string
---@param bytes number
---@return string
local function tail(text, bytes)
  return #text > bytes and (text:sub(-bytes):gsub("^[^\n]*\n(.)", "%1")) or text
end

--- Returns the text between two places.
---@param from snek.Point
---@param to snek.Point
---@return string
function Screen:text(from, to)
  if to.row < from.row then
    return ""
  end
  local last = vim.fn.matchstr(self:lines(to.row, to.row + 1)[1] or "", ("^.*\\%%<%dv"):format(to.col + 2))
  local head_end = math.min(math.max(from.row, self:row_of(1)) + HEAD_ROWS, to.row)
  local tail_start = math.max(head_end, to.row - TAIL_ROWS)
  local head, rest = self:join(from.row, head_end), self:join(tail_start, to.row) .. last
  local text = head .. rest
  if tail_start > head_end or #text > HEAD_BYTES + TAIL_BYTES then
    rest = tail(tail_start > head_end and rest or text:sub(HEAD_BYTES + 1), TAIL_BYTES)
    text = head:sub(1, HEAD_BYTES):gsub("\n[^\n]*$", "") .. "\n[… left out …]\n" .. rest
  end
  if from.col > 0 and from.row >= self:row_of(1) then
    local before = vim.fn.matchstr(text:match("^[^\n]*"), ("^.*\\%%<%dv"):format(from.col + 2))
    text = text:sub(#before + 1)
  end
  return text:sub(1, #text - #text:reverse():match("^\n*"))
end

--- Returns the text above the screen, and its number of rows.
---@param with_text boolean
---@return string?, integer
function Screen:scrollback(with_text)
  local top = self:top()
  local rows = math.min(top - self:row_of(1), SCROLLBACK_ROWS)
  if not with_text or rows == 0 then
    return nil, rows
  end
  return (tail(self:join(top - rows, top), SCROLLBACK_BYTES):gsub("\n$", "")), rows
end

return M
