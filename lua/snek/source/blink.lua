--- A source for blink.cmp:
---
---   providers = { snek = { name = "snek", module = "snek.source.blink" } }
local item = require("snek.source.item")

local Source = {}

function Source.new()
  return setmetatable({}, { __index = Source })
end

---@param callback fun(response: table) appends to the menu each time
---@return fun() cancel
function Source.get_completions(_, _, callback)
  return item.follow(function(items)
    callback({ items = items, is_incomplete_forward = true, is_incomplete_backward = true })
  end)
end

return Source
