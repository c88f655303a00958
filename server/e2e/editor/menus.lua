-- Stand-ins for blink.cmp and nvim-cmp: their events, and their calls to a source.
local M = { blink = {}, cmp = {}, answers = {} }

local function collect(answer)
  table.insert(M.answers, answer)
end

local blink_is_visible = false
package.loaded["blink.cmp"] = {
  is_visible = function()
    return blink_is_visible
  end,
}

function M.blink.show(visible)
  blink_is_visible = visible
  vim.api.nvim_exec_autocmds("User", { pattern = visible and "BlinkCmpMenuOpen" or "BlinkCmpMenuClose" })
end

function M.blink.ask()
  require("snek.source.blink").new({}):get_completions({}, collect)
end

local listeners = {}
package.loaded.cmp = {
  event = {
    on = function(_, event, listener)
      listeners[event] = listener
    end,
  },
}

function M.cmp.show(visible)
  listeners[visible and "menu_opened" or "menu_closed"]()
end

function M.cmp.ask()
  local source = require("snek.source.cmp")
  assert(source:get_position_encoding_kind() == "utf-8", "the source counts bytes")
  source:complete({}, collect)
end

--- Maps Tab to fall back to the mapping that it had, as both plugins do.
function M.wrap_tab()
  local fallback = vim.fn.maparg("<Tab>", "i", false, true).callback
  vim.keymap.set("i", "<Tab>", fallback, { buffer = true, desc = "menu" })
end

return M
