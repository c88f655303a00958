--- Shows Neovim's :terminal buffers to the daemon, which reads them only when someone asks.
local client = require("snek.client")

local M = {}

-- Neovim copies a terminal's screen into its buffer up to 10 ms after it reports a mark.
local SETTLE_MS, MAX_WAITING, ANSWER_MS = 30, 1000, 5000
local shells = { "bash", "zsh", "fish", "sh", "dash", "ksh", "nu" }

---@class snek.Terminal
---@field id string
---@field name string
---@field client snek.Client
---@field epoch? integer the connection on which it was announced
---@field recorder snek.Recorder
---@field marks? snek.Mark[] those that wait for the buffer; nil if the terminal runs one command

---@type table<integer, snek.Terminal>
local by_buffer = {}

---@param terminal snek.Terminal
---@param passive? boolean whether to leave a lost connection alone
---@return boolean ready
local function announce(terminal, passive)
  local connection = terminal.client
  if passive and not connection.rpc or not connection:connect() then
    return false
  elseif terminal.epoch ~= connection.epoch then
    terminal.epoch = connection.epoch
    connection:notify("snek/terminalOpen", { terminal = terminal.id, name = terminal.name })
  end
  return true
end

--- Returns a terminal's command line, and whether that starts a shell that prompts.
---@param argv string[]
---@return string, boolean
local function command_line(argv)
  local line = #argv == 3 and argv[2] == "-c" and argv[3] or table.concat(argv, " ")
  local program, arguments = line:match("^%s*(%S*)(.*)")
  local has_operand = arguments:gsub("%-%-rcfile%s+%S+", ""):find("%s[^%s-]")
  return line, line == vim.o.shell or not has_operand and vim.list_contains(shells, vim.fs.basename(program))
end

---@param buf integer
local function open(buf)
  local argv = vim.api.nvim_get_chan_info(vim.bo[buf].channel).argv
  local cwd = vim.api.nvim_buf_get_name(buf):match("^term://(.-)//%d+:")
  if not argv or not cwd or by_buffer[buf] then
    return
  end
  local line, is_shell = command_line(argv)
  -- The first records itself. A command in an unlisted buffer is a plugin's, such as a file picker.
  if line:find("snek%S* term run") or not is_shell and not vim.bo[buf].buflisted then
    return
  end
  cwd = vim.fs.normalize(cwd == "" and "/" or cwd, { expand_env = false })
  local recorder = require("snek.terminal.recorder")
  local terminal =
    { id = ("nvim-%d-%d"):format(vim.uv.os_getpid(), buf), name = line, client = client.get(cwd .. "/.") }
  terminal.recorder = recorder.new(require("snek.terminal.screen").new(buf), cwd, function(ended)
    if announce(terminal) then
      ended.terminal = terminal.id
      terminal.client:notify("snek/terminalCommand", ended, #(ended.command.output or ""))
    end
  end)
  if is_shell then
    terminal.marks = {}
  else
    terminal.recorder:begin("output", { row = 0, col = 0 }, recorder.now(), line)
  end
  by_buffer[buf] = terminal
  announce(terminal)
end

---@param event vim.api.keyset.create_autocmd.callback_args
local function note_mark(event)
  local terminal = by_buffer[event.buf]
  local number, rest = event.data.sequence:match("^\27%](%d+);(.*)")
  local marks = terminal and terminal.marks
  if not marks or #marks >= MAX_WAITING or not vim.list_contains({ "7", "133", "7633" }, number) then
    return
  end
  local screen = terminal.recorder.screen
  table.insert(marks, {
    kind = number == "7" and number or rest:sub(1, 1),
    number = number,
    payload = rest:sub(1, 4096),
    line = event.data.cursor[1],
    col = event.data.cursor[2],
    dropped = screen.dropped,
    time = require("snek.terminal.recorder").now(),
  })
  vim.defer_fn(function()
    if by_buffer[event.buf] == terminal and vim.api.nvim_buf_is_loaded(event.buf) then
      screen:measure()
      terminal.recorder:take_next(marks)
    end
  end, SETTLE_MS)
end

--- Leaves a terminal's last state with the daemon.
---@param buf integer
---@param exit_code? integer
local function close(buf, exit_code)
  local terminal = by_buffer[buf]
  by_buffer[buf] = nil
  if not terminal or not vim.api.nvim_buf_is_loaded(buf) or vim.v.exiting ~= vim.NIL then
    return
  end
  local recorder = terminal.recorder
  recorder.screen:measure()
  while terminal.marks and terminal.marks[1] do
    recorder:take_next(terminal.marks)
  end
  local _, text_end = recorder.screen:visible()
  recorder:finish(text_end, require("snek.terminal.recorder").now(), exit_code)
  if announce(terminal, true) then
    terminal.client:notify("snek/terminalClose", { terminal = terminal.id, state = recorder:state(true) })
  end
end

client.handlers["snek/terminalRead"] = function(params, from)
  for buf, terminal in pairs(by_buffer) do
    if terminal.id == params.terminal and vim.api.nvim_buf_is_loaded(buf) then
      terminal.recorder.screen:measure()
      local state = terminal.recorder:state(params.scope == "recent" or params.scope == "full")
      from:notify("snek/terminalState", { ticket = params.ticket, state = state })
    end
  end
end

--- Returns a snapshot of the named terminal, else the current buffer's, else the workspace's latest. It waits for the daemon.
---@param options? { terminal: string?, scope: "visible"|"recent"|"full"?, max_commands: integer? }
---@return table? snapshot
---@return string? problem
function M.snapshot(options)
  local current = by_buffer[vim.api.nvim_get_current_buf()]
  local connection = current and current.client or require("snek.status").client()
  if not connection:connect() then
    return nil, connection.problem
  end
  for _, terminal in pairs(by_buffer) do
    announce(terminal, true)
  end
  local snapshot, problem
  local params = vim.tbl_extend("keep", options or {}, { terminal = current and current.id or "" })
  connection:request("snek/terminalSnapshot", params, function(err, result)
    snapshot, problem = result, err and err.message
  end)
  local answered = vim.wait(ANSWER_MS, function()
    return snapshot ~= nil or problem ~= nil
  end, 1)
  return snapshot, not answered and "the daemon did not answer" or problem
end

--- Tells whether a terminal is shown through a connection.
---@param connection snek.Client
---@return boolean
function M.uses(connection)
  return vim.iter(pairs(by_buffer)):any(function(_, terminal)
    return terminal.client == connection
  end)
end

--- Follows the terminals that are open, and those to come.
---@param group integer
function M.start(group)
  ---@param events string|string[]
  ---@param callback fun(event: vim.api.keyset.create_autocmd.callback_args)
  ---@param pattern? string
  local function on(events, callback, pattern)
    vim.api.nvim_create_autocmd(events, { group = group, pattern = pattern, callback = callback })
  end
  -- Neovim 0.11 drops the scrollback that arrives during TermOpen, so the work waits until after it.
  -- A hook on every name provokes that loss more readily than one on term:// alone.
  local fresh = {}
  ---@param buf integer
  local function open_if_fresh(buf)
    if fresh[buf] and vim.api.nvim_buf_is_loaded(buf) then
      open(buf)
    end
    fresh[buf] = nil
  end
  on("TermOpen", function(event)
    fresh[event.buf] = true
    vim.schedule(function()
      open_if_fresh(event.buf)
    end)
  end, "term://*")
  on("TermRequest", function(event)
    open_if_fresh(event.buf)
    note_mark(event)
  end)
  on("TermClose", function(event)
    local status = vim.v.event.status --[[@as integer]]
    open_if_fresh(event.buf)
    close(event.buf, status >= 0 and status or nil)
  end)
  require("snek.terminal.quickfix").start(group)
  on("BufUnload", function(event)
    close(event.buf)
  end)
  -- A restarted daemon learns of the terminals again.
  on({ "WinEnter", "FocusLost", "TermEnter", "CursorHold" }, function()
    for _, terminal in pairs(by_buffer) do
      announce(terminal, true)
    end
  end)
  for _, buf in ipairs(vim.api.nvim_list_bufs()) do
    if vim.bo[buf].buftype == "terminal" and vim.fn.jobwait({ vim.bo[buf].channel }, 0)[1] == -1 then
      open(buf)
    end
  end
end

return M
