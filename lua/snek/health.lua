--- :checkhealth snek
local config = require("snek.config")

local M = {}

local TIMEOUT_MS = 10000
-- The doctor waits for a local model to load.
local DOCTOR_TIMEOUT_MS = 130000

---@return boolean found
local function check_programs()
  for _, name in ipairs({ "snek", "snek-shim" }) do
    local path, missing = config.program(name)
    if not path then
      vim.health.error(missing --[[@as string]])
      return false
    end
    vim.health.ok(path)
  end
  return true
end

---@param connection snek.Client
local function check_daemon(connection)
  vim.health.start("Daemon for " .. connection.root)
  local status
  if connection:connect() then
    connection:request("snek/status", vim.empty_dict(), function(_, result)
      status = result
    end)
    vim.wait(TIMEOUT_MS, function()
      return status ~= nil or not connection.rpc
    end)
  end
  if not status then
    local shim = config.program("snek-shim") --[[@as string]]
    local tried = vim.system({ shim, "--workspace-dir", connection.root }, { text = true }):wait(TIMEOUT_MS)
    local cause = vim.trim(tried.stderr or "")
    vim.health.error(cause ~= "" and cause or "the daemon does not answer", "Try :Snek restart, and see :Snek log")
    return
  end
  vim.health.ok(("version %s, pid %d, %d files indexed"):format(status.version, status.pid, status.index.files))
  if connection.status.error then
    vim.health.error(connection.status.error)
  end
end

--- Shows what `snek doctor` finds with this editor's settings, a real request to each provider included.
---@param root string
local function consult_doctor(root)
  local command = { config.program("snek"), "--workspace-dir", root, "doctor", "--json", "--from-editor" }
  local settings = next(config.settings) and vim.json.encode(config.settings) or "{}"
  local result = vim.system(command, { stdin = settings, text = true }):wait(DOCTOR_TIMEOUT_MS)
  local decoded, report = pcall(vim.json.decode, result.stdout)
  if not decoded then
    vim.health.error("snek doctor failed: " .. vim.trim(result.stderr or ""))
    return
  end
  for _, finding in ipairs(report.findings) do
    vim.health[finding.level](finding.check .. ": " .. finding.message)
  end
end

function M.check()
  vim.health.start("Installation")
  if vim.fn.exists(":Snek") ~= 2 then
    vim.health.error("snek is not set up", 'Call require("snek").setup({})')
    return
  elseif not check_programs() then
    return
  end
  local client = require("snek.client")
  for _, connection in pairs(next(client.by_root) and client.by_root or { client.get() }) do
    check_daemon(connection)
    consult_doctor(connection.root)
  end
  for _, message in ipairs(require("snek.notice").recent) do
    vim.health.warn(message)
  end
end

return M
