--- Makes a shell in :terminal load snek's integration, through its environment alone.
---
--- Neovim has no event before a terminal's program starts, but a terminal starts in a buffer that was
--- just made. So the variables are set from the making of an unnamed buffer until the editor next waits.
local config = require("snek.config")

local M = {}

local folder = config.home .. "/lua/snek/terminal/startup"

-- Bash expands PS0 before each command. If .bashrc has replaced PROMPT_COMMAND, this puts the hook
-- back, and the subshell marks the first command's start. The first expansion prints nothing.
local PS0 = '${SNEK_BASH_HOOK#"${PROMPT_COMMAND[99]:=$SNEK_BASH_HOOK}"}$(eval "$SNEK_BASH_HOOK")'

local is_set = false

--- Tells whether a shell is the user's, or is named by the command that they last typed.
---@param name string
---@return boolean
local function is_expected(name)
  return (vim.o.shell .. " " .. vim.fn.histget(":")):find("%f[%w]" .. name .. "%f[%W]") ~= nil
end

--- Returns the variables that lead each shell to its file in `folder`, which undoes them.
---@param snek string
---@return table<string, string>
local function variables(snek)
  local env = vim.env
  local hook = (". '%s/bash'"):format((folder:gsub("'", [['\'']])))
  -- Other programs ignore bash's variables, but not those below.
  local set = {
    SNEK_PROGRAM = snek,
    SNEK_BASH_HOOK = hook,
    SNEK_BASH_PS0 = PS0,
    PROMPT_COMMAND = hook .. (env.PROMPT_COMMAND and "\n" .. env.PROMPT_COMMAND or ""),
    PS0 = (env.PS0 or "") .. PS0,
  }
  if is_expected("zsh") then
    set.SNEK_ZDOTDIR, set.ZDOTDIR = env.ZDOTDIR, folder
  end
  if is_expected("fish") then
    set.SNEK_XDG_DATA_DIRS = env.XDG_DATA_DIRS
    set.XDG_DATA_DIRS = folder .. ":" .. (env.XDG_DATA_DIRS or "/usr/local/share:/usr/share")
  end
  return set
end

--- Prepares for the terminal that may be about to start in a new buffer.
function M.prepare()
  if is_set or not config.options.shell_integration then
    return
  end
  local snek = config.program("snek")
  local set, own = snek and variables(snek) or {}, {}
  for variable, value in pairs(set) do
    own[variable], vim.env[variable] = vim.env[variable], value
  end
  is_set = true
  vim.schedule(function()
    is_set = false
    for variable, value in pairs(set) do
      if vim.env[variable] == value then
        vim.env[variable] = own[variable]
      end
    end
  end)
end

return M
