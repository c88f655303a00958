--- Runs the snek command line for the current buffer's workspace.
local config = require("snek.config")
local notice = require("snek.notice")

local M = {}

--- Returns the whole command line, or warns that the program is missing.
---@param args string[]
---@return string[]?
local function command_line(args)
  local snek, missing = config.program("snek")
  if not snek then
    notice.warn("snek: " .. missing)
    return nil
  end
  return vim.list_extend({ snek, "--workspace-dir", require("snek.status").client().root }, args)
end

--- Runs snek without blocking. A failure is shown to the user, and skips the callback.
---@param args string[]
---@param callback fun(output: string)
function M.run(args, callback)
  local command = command_line(args)
  if not command then
    return
  end
  vim.system(
    command,
    { text = true },
    vim.schedule_wrap(function(result)
      if result.code == 0 then
        callback(result.stdout)
      else
        notice.warn(vim.trim(result.stderr))
      end
    end)
  )
end

--- Shows text in a new window that `q` closes.
---@param title string
---@param text string
---@param rows? integer the lines to make room for, if more will come
---@return integer buf
function M.display(title, text, rows)
  local lines = vim.split(text, "\n", { plain = true, trimempty = true })
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  pcall(vim.api.nvim_buf_set_name, buf, "snek://" .. title)
  vim.bo[buf].modifiable, vim.bo[buf].modeline, vim.bo[buf].bufhidden = false, false, "wipe"
  local height = math.max(math.min(rows or #lines + 3, math.floor(vim.o.lines / 2)), 1)
  vim.api.nvim_open_win(buf, true, { split = "below", win = -1, height = height })
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, nowait = true })
  return buf
end

local FOLLOW_ROWS = 14

--- Runs a slow command, and shows its output and errors as they come. It goes on if its window is closed, and
--- then its last line is a notice.
---@param title string
---@param args string[]
---@param input? string
function M.follow(title, args, input)
  local command = command_line(args)
  if not command then
    return
  end
  local buf, text = M.display(title, "…", FOLLOW_ROWS), ""
  local show = vim.schedule_wrap(function(more, ended)
    text = text .. (more or "")
    local lines = vim.split(text, "\n", { plain = true, trimempty = true })
    if vim.api.nvim_buf_is_valid(buf) then
      vim.bo[buf].modifiable = true
      vim.api.nvim_buf_set_lines(buf, 0, -1, false, vim.list_extend(lines, { not ended and "…" or nil }))
      vim.bo[buf].modifiable = false
      for _, window in ipairs(vim.fn.win_findbuf(buf)) do
        vim.api.nvim_win_set_cursor(window, { math.max(#lines, 1), 0 })
      end
    elseif ended then
      notice.say(lines[#lines] or "")
    end
  end)
  local function receive(_, more)
    show(more, false)
  end
  vim.system(command, { text = true, stdin = input, stdout = receive, stderr = receive }, function()
    show(nil, true)
  end)
end

return M
