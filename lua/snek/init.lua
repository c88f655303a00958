--- snek: Tab completion and next-edit prediction. See :help snek.
---
---   require("snek").setup({})
---
--- Each action returns whether it did anything, so that a mapping can fall back.
local M = {}

local actions =
  { "accept", "accept_word", "accept_line", "accept_all", "dismiss", "trigger", "predict", "next", "previous" }

--- Sets snek up. Safe to repeat. The daemon starts once the editor is idle.
---@param options? table see :help snek-options
function M.setup(options)
  if vim.fn.has("nvim-0.11") == 0 then
    vim.api.nvim_echo({ { "snek needs Neovim 0.11 or later", "WarningMsg" } }, true, {})
    return
  end
  local problems = require("snek.config").set(options or {})
  for _, action in ipairs(actions) do
    for _, mode in ipairs({ "i", "n" }) do
      vim.api.nvim_set_keymap(mode, ("<Plug>(snek-%s)"):format((action:gsub("_", "-"))), "", { callback = M[action] })
    end
  end
  vim.api.nvim_create_user_command("Snek", function(command)
    require("snek.command").run(command)
  end, {
    nargs = "*",
    range = true,
    desc = "Control snek",
    complete = function(lead, line)
      return require("snek.command").complete(lead, line)
    end,
  })
  -- This cannot wait with the rest, since `nvim +terminal` starts its shell first.
  vim.api.nvim_create_autocmd("BufNew", {
    group = vim.api.nvim_create_augroup("snek.terminal.integration", {}),
    callback = function(event)
      if event.file == "" or vim.startswith(event.file, "term://") then
        require("snek.terminal.integration").prepare()
      end
    end,
  })
  vim.schedule(function()
    for _, problem in ipairs(problems) do
      require("snek.notice").warn("snek: " .. problem)
    end
    require("snek.events").start()
  end)
end

--- Accepts the suggestion, or jumps to it when it is far away.
---@return boolean
function M.accept()
  return require("snek.accept").request("all") or require("snek.failure").request() or require("snek.broken").request()
end

--- Accepts the suggestion's next word.
---@return boolean
function M.accept_word()
  return require("snek.accept").request("word")
end

--- Accepts the suggestion's next line.
---@return boolean
function M.accept_line()
  return require("snek.accept").request("line")
end

--- Applies all that is left of a rename that a language server has confirmed.
---@return boolean
function M.accept_all()
  return require("snek.rename").request()
end

--- Dismisses the suggestion.
---@return boolean
function M.dismiss()
  return require("snek.suggestion").dismiss()
end

--- Asks for a suggestion now: ghost text in insert mode, else a next edit.
---@return boolean
function M.trigger()
  return require("snek.view").trigger("ghost")
end

--- Asks for a next edit now, or accepts the one that is shown. It also accepts ghost text while Tab is not snek's.
---@return boolean
function M.predict()
  local shown = require("snek.suggestion").current()
  local wanted = shown and (shown.kind == "edit" or shown.manual or require("snek.keys").accept_is_taken())
  if wanted and require("snek.accept").request("all", true) then
    return true
  end
  return require("snek.view").trigger("edit")
end

--- Shows the next alternative to the ghost text.
---@return boolean
function M.next()
  return require("snek.suggestion").cycle(1)
end

--- Shows the previous alternative to the ghost text.
---@return boolean
function M.previous()
  return require("snek.suggestion").cycle(-1)
end

--- Tells whether a suggestion is on screen.
---@return boolean
function M.is_visible()
  return require("snek.suggestion").current() ~= nil
    or require("snek.failure").current() ~= nil
    or require("snek.broken").current() ~= nil
end

--- Turns suggestions on or off in every buffer. With no argument, switches.
---@param enabled? boolean
---@return boolean enabled
function M.toggle(enabled)
  if enabled == nil then
    enabled = not require("snek.scope").enabled
  end
  require("snek.scope").enabled = enabled
  vim.schedule(require("snek.events").refresh)
  return enabled
end

--- Describes snek's state in the current buffer.
---@return snek.Status
function M.status()
  return require("snek.status").get()
end

--- Returns a terminal's snapshot, waiting briefly for the daemon.
---@param options? table see :help snek.terminal_snapshot()
---@return table? snapshot
---@return string? problem
function M.terminal_snapshot(options)
  return require("snek.terminal").snapshot(options)
end

--- Returns a few words for a statusline, safe to evaluate as part of one.
---@return string
function M.statusline()
  return require("snek.status").line()
end

return M
