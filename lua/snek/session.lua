--- The :Snek subcommands that change the workspace's session.
local notice = require("snek.notice")
local program = require("snek.program")

local M = {}

---@alias snek.Command vim.api.keyset.create_user_command.command_args

---@param output string
local function say(output)
  notice.say("snek: " .. vim.trim(output))
end

--- Returns a callback that reports a new pin or rule, and warns if no model will read it.
---@return fun(output: string)
local function report_addition()
  local connection = require("snek.status").client()
  return function(output)
    local note = connection.status.pins_note
    if note then
      notice.warn(("snek: %s. %s"):format(vim.trim(output), note))
    else
      say(output)
    end
  end
end

--- Names the command's lines, or the whole file, for the command line, which reads the disk.
---@param command snek.Command
---@param must_be_saved boolean
---@return string?
local function target(command, must_be_saved)
  local name = vim.api.nvim_buf_get_name(0)
  if vim.bo.buftype ~= "" or not vim.startswith(name, "/") then
    say("this buffer is not a file")
  elseif must_be_saved and (vim.bo.modified or not vim.uv.fs_stat(name)) then
    say("save the file first: pins are read from disk")
  else
    return command.range > 0 and ("%s:%d-%d"):format(name, command.line1, command.line2) or name
  end
end

--- Pins the selected lines, or the whole file. The argument describes them.
---@param description string
---@param command snek.Command
function M.pin(description, command)
  local lines = target(command, true)
  if lines then
    program.run({ "context", "add", "--description=" .. description, "--", lines }, report_addition())
  end
end

--- Removes the pins that touch the selected lines, or all of the file's.
---@param command snek.Command
function M.unpin(_, command)
  local lines = target(command, command.range > 0)
  if lines then
    program.run({ "context", "rm", "--", lines }, say)
  end
end

--- Adds a convention. With no text, it lists them.
---@param text string
function M.rule(text)
  if text ~= "" then
    program.run({ "chat", "add", "--", text }, report_addition())
    return
  end
  program.run({ "chat", "list" }, function(output)
    if output == "" then
      say("no rules yet: add one with :Snek rule TEXT")
    else
      program.display("rules", output)
    end
  end)
end

---@class snek.Session
---@field id string
---@field name string
---@field active boolean
---@field messages integer
---@field pins integer

---@param session snek.Session
---@return string
local function describe(session)
  if not session.id then
    return "+ new session"
  end
  local name = session.name:gsub("%c", " ")
  return ("%s %s (rules: %d, pins: %d)"):format(session.active and "*" or " ", name, session.messages, session.pins)
end

--- Switches to the named session, or offers them all and a new one.
---@param name string
function M.session(name)
  if name ~= "" then
    program.run({ "session", "use", "--", name }, say)
    return
  end
  local buf = vim.api.nvim_get_current_buf()
  -- A picker may call back from a buffer of its own, which is in no workspace.
  local function run(args)
    vim.api.nvim_buf_call(vim.api.nvim_buf_is_valid(buf) and buf or 0, function()
      program.run(args, say)
    end)
  end
  program.run({ "session", "list", "--json" }, function(output)
    local choices = vim.list_extend(vim.json.decode(output), { {} })
    vim.ui.select(choices, { prompt = "snek session", format_item = describe }, function(choice)
      if choice and choice.id then
        run({ "session", "use", "--", choice.id })
      elseif choice then
        vim.ui.input({ prompt = "Name of the new session: " }, function(typed)
          if typed and typed ~= "" then
            run({ "session", "new", "--", typed })
          end
        end)
      end
    end)
  end)
end

return M
