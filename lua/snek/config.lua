--- The plugin's options. Every other key is a setting that goes to the daemon.
local M = {}

---@alias snek.Key string|string[]|false

---@class snek.Options
---@field keys table<string, snek.Key> the keys for each action, or false for none
---@field manual boolean suggest only when triggered
---@field modes { insert: boolean, normal: boolean } where suggestions appear
---@field filetypes table<string, boolean> on or off by file type; "*" is the default
---@field disabled_scopes string[] treesitter node types, such as "comment", with no automatic suggestions
---@field language_servers boolean whether the other language servers are asked
---@field shell_integration boolean whether a shell in :terminal is made to mark its commands
---@field bin_dir? string the folder that holds snek and snek-shim
local defaults = {
  keys = {
    accept = "<Tab>",
    accept_word = "<S-Tab>",
    accept_line = false,
    accept_all = "<M-CR>",
    dismiss = "<Esc>",
    trigger = false,
    predict = "<C-l>",
    next = "<M-]>",
    previous = "<M-[>",
  },
  manual = false,
  modes = { insert = true, normal = true },
  filetypes = { ["*"] = true },
  disabled_scopes = {},
  language_servers = true,
  shell_integration = true,
}

local types = {
  keys = "table",
  manual = "boolean",
  modes = "table",
  filetypes = "table",
  disabled_scopes = "table",
  language_servers = "boolean",
  shell_integration = "boolean",
  bin_dir = "string",
}

---@type snek.Options
M.options = defaults

---@type table<string, any>
M.settings = {}

--- The checkout or installation that this plugin runs from.
M.home = vim.fn.fnamemodify(debug.getinfo(1, "S").source:sub(2), ":p:h:h:h")

---@param keys table<string, any>
---@param problems string[]
local function check_keys(keys, problems)
  for action, key in pairs(keys) do
    if defaults.keys[action] == nil then
      local known = vim.tbl_keys(defaults.keys)
      table.sort(known)
      table.insert(problems, ("unknown option keys.%s; use %s"):format(action, table.concat(known, ", ")))
      keys[action] = nil
    elseif key ~= false and type(key) ~= "string" and type(key) ~= "table" then
      table.insert(problems, ("keys.%s must be a key such as <Tab>, a list of keys, or false"):format(action))
      keys[action] = defaults.keys[action]
    end
  end
end

--- Returns the plugin option that a name is a slip of the fingers away from.
---@param name any
---@return string?
local function misspelt(name)
  local function letters(word)
    return (tostring(word):lower():gsub(".", "%0\n"))
  end
  for option in pairs(types) do
    local changed = 0
    ---@diagnostic disable-next-line: deprecated
    local hunks = (vim.text.diff or vim.diff)(letters(name), letters(option), { result_type = "indices" })
    for _, hunk in
      ipairs(hunks --[[@as integer[][] ]])
    do
      changed = changed + hunk[2] + hunk[4]
    end
    if changed <= 2 and name ~= "model" then
      return option
    end
  end
end

--- Replaces the options. A faulty one keeps its default.
---@param given table<string, any>
---@return string[] problems
function M.set(given)
  local options, settings, problems = vim.deepcopy(defaults), {}, {}
  for name, value in pairs(given) do
    if not types[name] then
      local meant = misspelt(name)
      if meant then
        table.insert(problems, ('unknown option "%s": did you mean "%s"?'):format(name, meant))
      elseif pcall(vim.json.encode, value) then
        settings[name] = value
      else
        table.insert(problems, ("option %s must be plain data, with no function in it"):format(name))
      end
    elseif name == "keys" and value == false then
      options.keys = {}
    elseif type(value) ~= types[name] then
      table.insert(problems, ("option %s must be a %s, not a %s"):format(name, types[name], type(value)))
    elseif type(value) == "table" then
      options[name] = vim.tbl_extend("force", options[name] --[[@as table]], value)
    else
      options[name] = value
    end
  end
  check_keys(options.keys, problems)
  M.options, M.settings = options, settings
  return problems
end

--- Returns the keys for an action.
---@param action string
---@return string[]
function M.keys(action)
  local key = M.options.keys[action]
  return type(key) == "table" and key or { key or nil }
end

--- Finds one of snek's programs: in bin_dir if that is set, else beside the plugin or on PATH.
---@param name "snek"|"snek-shim"
---@return string? path
---@return string? problem
function M.program(name)
  local folder = M.options.bin_dir and vim.fs.normalize(M.options.bin_dir)
  local path = (folder or M.home .. "/bin") .. "/" .. name
  if vim.fn.executable(path) == 1 then
    return path
  elseif folder then
    return nil, ("%s is not in bin_dir, %s"):format(name, folder)
  elseif vim.fn.executable(name) == 1 then
    return vim.fn.exepath(name)
  end
  return nil, ("%s is missing: run `make build` in %s"):format(name, M.home)
end

return M
