--- The :Snek command.
local notice = require("snek.notice")
local program = require("snek.program")
local status = require("snek.status")

local M = {}

--- Each gets the text after its name, and the whole command.
---@type table<string, fun(argument: string, command: vim.api.keyset.create_user_command.command_args)>
local subcommands = {}

function subcommands.toggle(argument)
  if argument == "buffer" then
    vim.b.snek_enabled = require("snek.scope").why_off(0) ~= nil
    require("snek.events").refresh()
    notice.say(("snek is %s in this buffer"):format(vim.b.snek_enabled and "on" or "off"))
  else
    notice.say("snek is " .. (require("snek").toggle() and "on" or "off"))
  end
end

function subcommands.status()
  local here = status.get()
  local lines = { "this buffer: " .. (here.reason and "off, " .. here.reason or "on") }
  vim.list_extend(lines, { here.withheld and "no model gets it: " .. here.withheld })
  vim.list_extend(lines, { not here.connected and here.error or nil })
  vim.list_extend(lines, notice.recent)
  program.run({ "status" }, function(output)
    program.display("status", output .. "\n" .. table.concat(lines, "\n"))
  end)
end

function subcommands.log()
  program.run({ "log" }, function(output)
    program.display("log", output)
    vim.cmd("normal! G")
  end)
end

function subcommands.stats()
  program.follow("stats", { "stats" })
end

function subcommands.doctor()
  local settings = require("snek.config").settings
  program.follow("doctor", { "doctor", "--from-editor" }, next(settings) and vim.json.encode(settings) or "{}")
end

function subcommands.model(argument)
  local model = argument:gsub("^~/", function()
    return vim.uv.os_homedir() .. "/"
  end)
  program.follow("model", { "model", "use", "--", model ~= "" and model or nil })
end

function subcommands.build()
  require("snek.build").command()
end

function subcommands.restart()
  local connection = status.client()
  program.run({ "stop" }, function()
    connection:disconnect()
    require("snek.events").refresh()
    notice.say("snek restarted")
  end)
end

function subcommands.prompt(argument)
  require("snek.context").show_prompt(argument)
end

for _, name in ipairs({ "pin", "unpin", "rule", "session" }) do
  subcommands[name] = require("snek.session")[name]
end

--- The words that may follow a subcommand.
local arguments = { toggle = { "buffer" }, prompt = { "edit" }, model = { "builtin" } }

---@return string[]
local function names()
  local all = vim.tbl_keys(subcommands)
  table.sort(all)
  return all
end

---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  local name, argument = command.args:match("^%s*(%S*)%s*(.-)%s*$")
  local subcommand = subcommands[name == "" and "status" or name]
  if subcommand then
    subcommand(argument, command)
  else
    -- All the names would not fit on one line.
    local alike = vim.tbl_filter(function(known)
      return known:sub(1, 1) == name:sub(1, 1):lower()
    end, names())
    local advice = #alike > 0 and ("did you mean %s?"):format(table.concat(alike, " or ")) or "see :help :Snek"
    notice.say(("snek: no command %s; %s"):format(name, advice))
  end
end

---@param lead string
---@param line string
---@return string[]
function M.complete(lead, line)
  local name = line:match("Snek%s+(%S+)%s")
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, not name and names() or arguments[name] or {})
end

return M
