--- Puts accepted ghost text into the buffer as typing would leave it: wrapped at 'textwidth', with its
--- brackets paired if the user's are. No mapping, abbreviation or indent script sees the text.
local layout = require("snek.layout")
local scope = require("snek.scope")

local M = {}

---@param line string
---@return boolean
local function is_comment(line)
  local bare = vim.trim(line)
  return vim.iter(vim.gsplit(vim.bo.comments, ",", { plain = true })):any(function(part)
    local leader = part:match(":(.+)")
    return leader ~= nil and vim.startswith(bare, leader)
  end)
end

--- Tells whether Neovim should get the chance to wrap a line. Code is spared, as a wrap would break it.
---@param line string
---@return boolean
local function may_wrap(line)
  local margin = vim.bo.wrapmargin
  local width = vim.bo.textwidth > 0 and vim.bo.textwidth or margin > 0 and layout.width() - margin
  if not width or vim.fn.strdisplaywidth(line) <= width and not vim.bo.formatoptions:find("a") then
    return false
  end
  return scope.is_prose() or is_comment(line) or not (line:find("[=(){}%[%];]") or line:find(":$"))
end

--- Returns a Lua expression for text. In hexadecimal, no part of it can be read as a key.
---@param text string
---@return string
local function literal(text)
  return ("vim.text.hexdecode('%s')"):format(vim.text.hexencode(text))
end

--- Unlike other ways to insert from Lua, a paste is repeated by `.`.
---@param text string
---@return string keys
local function paste(text)
  return text == "" and "" or ("<Cmd>lua vim.api.nvim_paste(%s, false, -1)<CR>"):format(literal(text))
end

--- Pastes ASCII text and leaves the cursor before it. Only a move within a line can be repeated by `.`.
---@param text string
---@return string keys
local function paste_behind(text)
  if not text:find("\n") then
    return paste(text) .. ("<C-g>U<Left>"):rep(#text)
  end
  local command = "<Cmd>lua local at = vim.fn.getcurpos() vim.api.nvim_paste(%s, false, -1) vim.fn.setpos('.', at)<CR>"
  return command:format(literal(text))
end

--- Returns keys that insert text at the cursor. They need no plugin, so a macro can keep them.
---@param text string
---@param closers string goes after the cursor
---@return string keys
function M.keys(text, closers)
  local before = vim.api.nvim_get_current_line():sub(1, vim.api.nvim_win_get_cursor(0)[2])
  local keys, pasted = "", ""
  for line, line_end in text:gmatch("([^\n]*)(\n?)") do
    if line:find("%S") and may_wrap(before .. line) then
      -- Text from a register is the only kind that is wrapped as if typed, and yet not mapped.
      local indentation, words = line:match("^(%s*)(.*)$")
      keys = keys .. paste(pasted .. indentation) .. ("<C-r><C-r>=v:lua.%s<CR>"):format(literal(words))
      pasted, line = "", ""
    end
    pasted, before = pasted .. line .. line_end, ""
  end
  return vim.keycode(keys .. paste(pasted) .. paste_behind(closers))
end

local openers = { [")"] = "(", ["]"] = "[", ["}"] = "{", ['"'] = '"', ["'"] = "'" }

--- Keeps the closers whose opener is mapped, which is how every auto-pair plugin works.
---@param closers string as the daemon sent them
---@return string
function M.paired(closers)
  return (
    closers:gsub("%s*(%S)", function(closer)
      return next(vim.fn.maparg(openers[closer] or "", "i", false, true) --[[@as table]]) == nil and "" or nil
    end)
  )
end

return M
