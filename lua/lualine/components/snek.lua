--- A component for lualine: sections = { lualine_x = { "snek" } }
return function()
  return require("snek").statusline()
end
