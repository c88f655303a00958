--- Holds the daemon's current suggestion, and shows it for exactly as long as it applies.
local broken = require("snek.broken")
local client = require("snek.client")
local config = require("snek.config")
local draw = require("snek.draw")
local failure = require("snek.failure")
local keys = require("snek.keys")
local menu = require("snek.menu")
local mirror = require("snek.mirror")
local view = require("snek.view")

local M = {}

---@class snek.Edit
---@field row integer
---@field col integer
---@field end_row integer
---@field end_col integer
---@field old string
---@field text string

---@class snek.Suggestion
---@field id integer
---@field kind "ghost"|"edit"
---@field manual boolean
---@field uri string the file that the edits are for
---@field path string that file's name in the workspace
---@field edits snek.Edit[]
---@field closers string for the brackets and quotes that ghost text leaves open
---@field remaining? integer the places left of a rename that a language server has confirmed
---@field note? string what the edits do
---@field stay? boolean whether the edits are made with no jump, and leave the cursor where it is
---@field file snek.Mirror the buffer in which it is shown
---@field epoch integer the connection that it came from
---@field version integer that buffer's version when it came
---@field line? string the line that ghost text is on
---@field line_count integer
---@field elsewhere boolean whether the edits are for another file
---@field reached boolean whether the user has jumped to it
---@field acknowledged boolean whether the daemon knows that it was shown
---@field next? table the suggestion that follows once this one is accepted whole, as the daemon sent it
---@field drawing? snek.Drawing nil while it is not on screen

---@type snek.Suggestion?
local held

--- Moves ghost text past what was typed of it, with no word from the daemon.
---@param s snek.Suggestion
---@return boolean matches
local function type_through(s)
  local edit, cursor = s.edits[1], vim.api.nvim_win_get_cursor(0)
  local row, col, count = cursor[1] - 1, cursor[2], vim.api.nvim_buf_line_count(0)
  if row < edit.row or row - edit.row ~= count - s.line_count or row - edit.row > #edit.text then
    return false
  end
  local lines = vim.api.nvim_buf_get_lines(0, edit.row, row + 1, false)
  local now, before, after = table.concat(lines, "\n"), s.line:sub(1, edit.col), s.line:sub(edit.col + 1)
  local typed = edit.text:sub(1, math.max(#now - #s.line, 0))
  if typed == edit.text or now ~= before .. typed .. after or #lines[#lines] - col ~= #after then
    return false
  end
  s.edits = { { row = row, col = col, end_row = row, end_col = col, old = "", text = edit.text:sub(#typed + 1) } }
  s.line, s.line_count = lines[#lines], count
  return true
end

--- Tells whether the suggestion applies to the editor as it is now.
---@param s snek.Suggestion
---@param in_menu? boolean it is wanted as an item of the completion menu
---@return boolean
local function applies(s, in_menu)
  local file, mode = s.file, vim.api.nvim_get_mode().mode
  if file.buf ~= vim.api.nvim_get_current_buf() or not file:is_open() or file.client.epoch ~= s.epoch then
    return false
  elseif not vim.bo.modifiable or vim.fn.reg_executing() ~= "" then
    return false
  elseif s.kind == "edit" and not s.elsewhere and vim.bo.readonly and not vim.bo.modified then
    return false
  elseif mode:sub(1, 1) == "i" then
    local hidden = not in_menu and menu.is_open() and (s.kind == "edit" or menu.hides_ghost_text())
    if hidden or not (s.manual or config.options.modes.insert) then
      return false
    end
  elseif mode ~= "n" or s.kind == "ghost" then
    return false
  end
  if s.kind == "ghost" then
    return type_through(s)
  end
  return not file.changed and file.version == s.version
end

--- Draws the suggestion where it applies, and hides it where it does not.
function M.refresh()
  local s = held
  if s then
    s.drawing = applies(s) and draw.show(s) or nil
  end
  if not s or not s.drawing then
    if failure.show() or broken.show() then
      keys.claim("jump")
    else
      draw.clear()
      keys.release()
    end
    return
  end
  keys.claim(s.remaining and "rename" or s.kind)
  if not s.acknowledged then
    s.acknowledged = true
    s.file.client:notify("snek/shown", { id = s.id })
  end
end

--- Returns the suggestion if it is on screen and applies now. Changes nothing visible.
---@return snek.Suggestion?
function M.current()
  return held and held.drawing and applies(held) and held or nil
end

--- Returns the ghost text for the cursor, even if a completion menu hides it.
---@return snek.Suggestion?
function M.ghost()
  return held and held.kind == "ghost" and applies(held, true) and held or nil
end

--- Runs when the daemon sends a suggestion.
---@type fun()?
M.on_arrival = nil

---@return boolean dismissed
function M.dismiss()
  local s = M.current()
  if s then
    s.file.client:notify("snek/dismiss", { id = s.id })
    held = nil
  elseif not failure.dismiss() and not broken.dismiss() then
    return false
  end
  vim.schedule(M.refresh) -- The caller may be under textlock.
  return true
end

---@param step 1|-1
---@return boolean asked
function M.cycle(step)
  local s = M.current()
  if not s or s.kind ~= "ghost" then
    return false
  end
  view.report()
  s.file.client:notify("snek/cycle", { step = step })
  return true
end

--- Reads the edits in a message from the daemon.
---@param params { edits: table[] }
---@return snek.Edit[]
function M.edits_of(params)
  return vim.tbl_map(function(edit)
    local from, to = edit.range.start, edit.range["end"]
    return {
      row = from.line,
      col = from.character,
      end_row = to.line,
      end_col = to.character,
      old = edit.old,
      text = edit.text,
    }
  end, params.edits)
end

---@param params table
---@param file snek.Mirror
---@return snek.Suggestion
local function adopt(params, file)
  local edits = M.edits_of(params)
  local row, same = edits[1].row, held and held.id == params.id and held.epoch == file.client.epoch and held
  return {
    id = params.id,
    kind = params.kind,
    manual = params.manual or false,
    uri = params.uri,
    path = params.path,
    edits = edits,
    remaining = params.remaining,
    note = params.note,
    stay = params.stay,
    closers = params.closers or "",
    file = file,
    epoch = file.client.epoch,
    version = file.version,
    line = params.kind == "ghost" and (vim.api.nvim_buf_get_lines(file.buf, row, row + 1, false)[1] or "") or nil,
    line_count = vim.api.nvim_buf_line_count(file.buf),
    elsewhere = params.uri ~= file.uri,
    reached = same and same.reached or false,
    acknowledged = same and same.acknowledged or false,
    next = params.next,
  }
end

--- Moves on to what follows a suggestion that was accepted whole and reported, with no word from the daemon.
---@param s snek.Suggestion
function M.advance(s)
  held = s.next and adopt(s.next, s.file)
end

broken.on_arrival = M.refresh

-- A fresh failure matters more than an edit that was on offer before the command ran.
function failure.on_arrival()
  held = held and held.kind == "ghost" and held or nil
  M.refresh()
end

--- Tells whether a suggestion was made for a buffer as it is now, or leads from it to another file.
---@param params table
---@param file snek.Mirror
---@return boolean
local function is_fresh(params, file)
  if params.uri ~= file.uri then
    return params.from == file.uri and not file.changed
  end
  return params.version == file.version and not file.changed
end

client.handlers["snek/suggestion"] = function(params, from)
  local file = mirror.by_buffer[vim.api.nvim_get_current_buf()]
  if not params.edits[1] then
    held = held and held.file.client ~= from and held or nil
    if params.manual and not view.asked_quietly and not broken.recall() then
      M.refresh()
      draw.say("snek has no edit to offer here")
      return
    end
  elseif file and file.client == from and is_fresh(params, file) then
    held = adopt(params, file)
  else
    return -- The daemon answers the newer text next.
  end
  M.refresh()
  if M.on_arrival then
    M.on_arrival()
  end
end

return M
