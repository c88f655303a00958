--- A source for nvim-cmp:
---
---   require("cmp").register_source("snek", require("snek.source.cmp"))
local item = require("snek.source.item")

local Source = {}

function Source.get_position_encoding_kind()
  return "utf-8"
end

---@param callback fun(response: lsp.CompletionList) replaces the source's items each time
function Source.complete(_, _, callback)
  item.follow(function(items)
    callback({ items = items, isIncomplete = true })
  end)
end

return Source
