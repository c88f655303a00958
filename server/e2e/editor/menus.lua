-- Stand-ins for blink.cmp and nvim-cmp: their events, and their calls to a source.
local M = { blink = {}, cmp = {}, answers = {}, previews = false }

local function collect(answer)
  table.insert(M.answers, answer)
end

local blink_is_visible = false
package.loaded["blink.cmp"] = {
  is_visible = function()
    return blink_is_visible
  end,
  is_ghost_text_visible = function()
    return M.previews
  end,
}

function M.blink.show(visible)
  blink_is_visible = visible
  vim.api.nvim_exec_autocmds("User", { pattern = visible and "BlinkCmpMenuOpen" or "BlinkCmpMenuClose" })
end

--- Maps Tab as blink.cmp does for a list of its commands.
function M.blink.map_tab(commands)
  package.loaded["blink.cmp.config"] = { keymap = { ["<Tab>"] = commands } }
  package.loaded["blink.cmp.keymap"] = {
    get_mappings = function(keymap)
      return keymap
    end,
  }
  vim.keymap.set("i", "<Tab>", "<Cmd>let g:owner = 'menu'<CR>", { buffer = true, desc = "blink.cmp" })
end

function M.blink.ask()
  require("snek.source.blink").new({}):get_completions({}, collect)
end

local listeners = {}
package.loaded.cmp = {
  get_config = function()
    return { experimental = { ghost_text = M.previews } }
  end,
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
