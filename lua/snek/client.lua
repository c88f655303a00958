--- One connection to each workspace's daemon, through the shim.
---
--- This is a raw RPC object, not a vim.lsp client: as a client it would make
--- Neovim send other servers a change for every key.
local config = require("snek.config")
local notice = require("snek.notice")

local M = {}

local FIRST_RETRY_MS, LAST_RETRY_MS = 50, 30000
-- A connection that lasts this long counts as healthy.
local HEALTHY_MS = 5000
local FAILURES_BEFORE_NOTICE = 3
-- This much sent with no answer means that the daemon is stuck.
local PING_BYTES, STUCK_BYTES = 2 ^ 20, 2 ^ 26

---@class snek.Client
---@field root string
---@field rpc? vim.lsp.rpc.PublicClient
---@field connected boolean whether the daemon has answered
---@field epoch integer rises with each connection; text sent in an earlier one is gone
---@field status table<string, string> the daemon's last snek/statusChanged
---@field problem? string why there is no connection
---@field stopped? boolean whether the daemon left on purpose
---@field private failures integer
---@field private retry_at integer
---@field private unanswered integer bytes sent since the last answered ping
local Client = {}
Client.__index = Client

---@type table<string, snek.Client>
M.by_root = {}

--- Handlers for the daemon's notifications, by method. They run on the main loop.
---@type table<string, fun(params: any, client: snek.Client)>
M.handlers = {}

--- Runs when a connection is lost, and again, with true, when it is time to make another.
---@type fun(retry: boolean)?
M.on_change = nil

M.handlers["window/showMessage"] = function(params)
  notice.warn(params.message)
end

M.handlers["snek/stopping"] = function(_, client)
  client.stopped = true
end

M.handlers["snek/statusChanged"] = function(status, client)
  client.status = status
  vim.cmd.redrawstatus()
end

---@private
---@param problem string
---@param lasting? boolean whether retrying soon is pointless
function Client:fail(problem, lasting)
  self.rpc, self.connected, self.problem, self.status = nil, false, problem, {}
  local before = self.failures
  self.failures = math.max(before + 1, lasting and FAILURES_BEFORE_NOTICE or 0)
  if before < FAILURES_BEFORE_NOTICE and self.failures >= FAILURES_BEFORE_NOTICE then
    notice.warn("snek: " .. problem)
  end
  local pause = math.min(FIRST_RETRY_MS * 4 ^ (self.failures - 1), LAST_RETRY_MS)
  self.retry_at = vim.uv.now() + pause
  -- Once the user has been told, only their typing tries again.
  if self.failures <= FAILURES_BEFORE_NOTICE and not lasting then
    vim.defer_fn(function()
      self.retry_at = 0
      if M.on_change then
        M.on_change(true)
      end
    end, pause)
  end
end

--- Neovim's RPC module makes the log's folder as it loads. It opens the log at its first message, and a
--- failure there would be a hit-enter prompt, so that message is given silently.
---@return boolean
local function can_load_rpc()
  vim.cmd([[silent! lua require("vim.lsp.log").debug("snek connects")]])
  return (pcall(require, "vim.lsp.rpc"))
end

--- Connects without blocking, unless it is too soon after a failure.
---@return boolean ready whether messages can be sent
function Client:connect()
  if self.rpc or vim.uv.now() < self.retry_at then
    return self.rpc ~= nil
  end
  local shim, missing = config.program("snek-shim")
  if not shim then
    local handled, problem = require("snek.build").rescue()
    if handled then
      self.problem = problem
    else
      self:fail(missing --[[@as string]], true)
    end
    return false
  end
  if not can_load_rpc() then
    self:fail(("Neovim's LSP client needs to write to %s"):format(vim.fn.stdpath("log")), true)
    return false
  end
  self.epoch, self.unanswered, self.stopped = self.epoch + 1, 0, false
  local epoch, began = self.epoch, vim.uv.now()
  local started, rpc = pcall(require("vim.lsp.rpc").start, { shim, "--once", "--workspace-dir", self.root }, {
    notification = function(method, params)
      if self.epoch == epoch and self.rpc and M.handlers[method] then
        M.handlers[method](params, self)
      end
    end,
    server_request = function(method, params)
      if method == "snek/languageServer" then
        return require("snek.servers").answer(params)
      end
      return nil, { code = -32601, message = "unknown method" }
    end,
    on_error = function() end,
    on_exit = vim.schedule_wrap(function()
      if self.epoch ~= epoch or not self.rpc or vim.v.exiting ~= vim.NIL then
        return
      end
      if vim.uv.now() - began > HEALTHY_MS and self.connected then
        self.failures = 0
      end
      if self.stopped then
        self:disconnect()
      else
        self:fail("the daemon keeps stopping; see :checkhealth snek")
      end
      if M.on_change then
        M.on_change(false)
      end
    end),
  })
  if not started then
    self:fail(("cannot run %s; run `make build` again"):format(shim), true)
    return false
  end
  self.rpc = rpc
  self:request("initialize", {
    processId = vim.uv.os_getpid(),
    clientInfo = { name = "Neovim" },
    capabilities = {
      general = { positionEncodings = { "utf-8" } },
      experimental = { snekPush = true, snekLanguageServers = config.options.language_servers },
    },
    initializationOptions = next(config.settings) and config.settings or nil,
  }, function()
    self.connected, self.problem = true, nil
  end)
  self:notify("initialized", vim.empty_dict())
  return true
end

--- Sends a request. The callback is dropped if the connection ends first.
---@param method string
---@param params table
---@param callback fun(err: { message: string }?, result: any)
function Client:request(method, params, callback)
  local rpc = self.rpc
  if rpc then
    rpc.request(method, params, function(err, result)
      if self.rpc == rpc then
        callback(err, result)
      end
    end)
  end
end

--- Sends a notification. A daemon that has stopped reading is dropped, so that the queue stays bounded.
---@param method string
---@param params table
---@param size? integer the bytes of text in params
function Client:notify(method, params, size)
  if not self.rpc then
    return
  end
  self.rpc.notify(method, params)
  local before = self.unanswered
  self.unanswered = before + (size or 0) + 256
  if before < PING_BYTES and self.unanswered >= PING_BYTES then
    self:request("$/snek/ping", vim.empty_dict(), function()
      self.unanswered = 0
    end)
  elseif self.unanswered > STUCK_BYTES then
    self:disconnect()
    self:fail("the daemon does not answer; try :Snek restart", true)
  end
end

--- Ends the connection. The next use starts another at once.
function Client:disconnect()
  local rpc = self.rpc
  self.rpc, self.connected, self.failures, self.retry_at, self.status = nil, false, 0, 0, {}
  if rpc then
    rpc.terminate()
  end
end

local markers = { ".snek", ".git", ".hg", ".jj", ".svn" }

--- Returns the nearest folder upward that marks a workspace.
---@param path string
---@return string?
local function marked_root(path)
  for folder in vim.fs.parents(path) do
    for _, marker in ipairs(markers) do
      if vim.uv.fs_stat(folder .. "/" .. marker) then
        return folder
      end
    end
  end
end

--- Returns the client for a file's workspace. Any other buffer belongs to the current folder's.
---@param path? string
---@return snek.Client
function M.get(path)
  local cwd = vim.uv.cwd() or vim.uv.os_tmpdir() or "/"
  local root = path and marked_root(path) or marked_root(cwd .. "/.") or cwd
  root = vim.uv.fs_realpath(root) or root
  M.by_root[root] = M.by_root[root]
    or setmetatable(
      { root = root, connected = false, epoch = 0, status = {}, failures = 0, retry_at = 0, unanswered = 0 },
      Client
    )
  return M.by_root[root]
end

return M
