--- Runs the snek command line for the current buffer's workspace.
local config = require("snek.config")
local notice = require("snek.notice")

local M = {}

--- Runs snek without blocking. A failure is shown to the user, and skips the callback.
---@param args string[]
---@param callback fun(output: string)
function M.run(args, callback)
  local snek, missing = config.program("snek")
  if not snek then
    notice.warn("snek: " .. missing)
    return
  end
  local command = vim.list_extend({ snek, "--workspace-dir", require("snek.status").client().root }, args)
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
function M.display(title, text)
  local lines = vim.split(text, "\n", { plain = true, trimempty = true })
  local buf = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buf, 0, -1, false, lines)
  pcall(vim.api.nvim_buf_set_name, buf, "snek://" .. title)
  vim.bo[buf].modifiable, vim.bo[buf].modeline, vim.bo[buf].bufhidden = false, false, "wipe"
  local height = math.max(math.min(#lines + 3, math.floor(vim.o.lines / 2)), 1)
  vim.api.nvim_open_win(buf, true, { split = "below", win = -1, height = height })
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buf, nowait = true })
end

return M
