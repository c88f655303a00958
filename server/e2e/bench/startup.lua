-- Times the plugin's set-up, and the connection that it leaves for later.
local started = vim.uv.hrtime()
require("snek").setup({})
vim.g.setup_ms = (vim.uv.hrtime() - started) / 1e6

local timer = assert(vim.uv.new_timer())
timer:start(
  1,
  1,
  vim.schedule_wrap(function()
    if not timer:is_closing() and require("snek").status().connected then
      vim.g.connect_ms = (vim.uv.hrtime() - started) / 1e6
      timer:close()
    end
  end)
)
