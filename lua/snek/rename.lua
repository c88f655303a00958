--- Applies all that is left of a rename that a language server has confirmed.
local mirror = require("snek.mirror")
local notice = require("snek.notice")
local suggestion = require("snek.suggestion")
local view = require("snek.view")

local M = {}

--- Loads a file into a listed buffer, and shows it to the daemon before it changes.
---@param uri string
---@return integer? buf
local function load(uri)
  local buf = vim.fn.bufadd(vim.fn.fnamemodify(vim.uri_to_fname(uri), ":."))
  if
    not pcall(vim.fn.bufload, buf)
    or not vim.bo[buf].modifiable
    or vim.bo[buf].readonly and not vim.bo[buf].modified
  then
    return nil
  end
  vim.bo[buf].buflisted = true
  mirror.attach(buf):flush()
  return buf
end

--- Makes a file's edits as one undo step, unless its text is not what the daemon took it for.
---@param file { uri: string, edits: table[] }
---@return boolean applied
local function apply(file)
  local buf = load(file.uri)
  return buf ~= nil
    and vim.api.nvim_buf_call(buf, function()
      return require("snek.accept").apply_in_place(suggestion.edits_of(file))
    end)
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---@param files { uri: string, path: string, edits: table[] }[]
local function apply_all(files)
  local places, changed, skipped = 0, 0, {}
  for _, file in ipairs(files) do
    if apply(file) then
      places, changed = places + #file.edits, changed + 1
    else
      table.insert(skipped, file.path)
    end
  end
  view.report()
  suggestion.refresh()
  local done = ("snek renamed %s in %s"):format(counted(places, "place"), counted(changed, "file"))
  if skipped[1] then
    notice.warn(("%s, but not in %s: changed meanwhile, or read-only"):format(done, table.concat(skipped, ", ")))
  else
    notice.say(done)
  end
end

--- Asks for the rest of the rename that is on offer, and applies it. Safe in an expression mapping.
---@return boolean offered
function M.request()
  local s = suggestion.current()
  if not s or not s.remaining then
    return false
  end
  s.file.client:request("snek/renameAll", { id = s.id }, function(err, result)
    if err or not result.files[1] then
      notice.say("snek: that rename is no longer on offer")
    else
      apply_all(result.files)
    end
  end)
  return true
end

return M
