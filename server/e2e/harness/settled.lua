-- Tells whether the daemon has no request under way for any editor. The first call only asks. The question
-- follows the plugin's report on one connection, so any suggestion arrives ahead of the answer.
local connection = require("snek.status").client()
if not connection.rpc or vim.g.snek_settled == true then
  return true
elseif vim.g.snek_settled ~= "asked" then
  vim.g.snek_settled = "asked"
  require("snek.view").report(true)
  connection:request("snek/status", vim.empty_dict(), function(_, status)
    vim.g.snek_settled = vim.iter(status.editors):all(function(editor)
      return editor.state ~= "pending"
    end)
  end)
end
return false
