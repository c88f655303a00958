--- Builds snek's programs in the background, for a plugin that runs from a checkout.
local config = require("snek.config")
local notice = require("snek.notice")

local M = {}

local PROGRESS_MS = 10000
local SCRIPT = config.home .. "/scripts/build.sh"
--- What the programs were built from. scripts/build.sh writes it.
local RECORD = config.home .. "/bin/.sources"

local running = false

--- Why the last build failed.
---@type string?
local failure

--- Says why the plugin cannot build its programs, or nil if it can.
---@return string?
local function obstacle()
  if config.options.bin_dir then
    return "the programs come from bin_dir"
  elseif not vim.uv.fs_stat(SCRIPT) then
    return "this installation has no source; install a newer one to upgrade"
  elseif vim.fn.filewritable(config.home) ~= 2 then
    return config.home .. " is read-only"
  end
end

---@param path string
---@return string
local function read(path)
  local found, lines = pcall(vim.fn.readfile, path)
  return found and table.concat(lines, "\n") or ""
end

---@param text string
local function say(text)
  vim.cmd.redraw() -- A second message on the screen would prompt.
  notice.say("snek: " .. text)
end

--- Moves this editor to the new daemon. One that works waits until the user has stopped typing.
local function reconnect()
  local connections = vim.tbl_values(require("snek.client").by_root)
  local working = vim.iter(connections):any(function(connection)
    return connection.connected
  end)
  if working and require("snek.view").is_typing() then
    vim.api.nvim_create_autocmd("ModeChanged", { pattern = "i*:n", once = true, callback = reconnect })
    return
  end
  for _, connection in ipairs(connections) do
    connection:disconnect()
  end
  require("snek.events").refresh()
end

--- Runs the script. It writes to a file and has its own session, so that it outlives the editor.
---@param callback fun(built: boolean, output: string)
local function run_script(callback)
  local log = vim.fn.tempname()
  local command = { "/bin/sh", "-c", 'exec nice bash "$0" >"$1" 2>&1', SCRIPT, log }
  vim.system(
    command,
    { cwd = config.home, detach = true, stdout = false, stderr = false },
    vim.schedule_wrap(function(result)
      local output = read(log)
      os.remove(log)
      callback(result.code == 0 and result.signal == 0, output)
    end)
  )
end

---@param headline string
---@param on_failure? fun(output: string)
local function build(headline, on_failure)
  running, failure = true, nil
  local began, ticker = vim.uv.now(), assert(vim.uv.new_timer())
  vim.schedule(function()
    say(headline)
  end)
  local function tick()
    if running and vim.api.nvim_get_mode().mode == "n" then
      vim.cmd.redraw()
      vim.api.nvim_echo({ { ("snek: building… %d s"):format((vim.uv.now() - began) / 1000) } }, false, {})
    end
  end
  ticker:start(PROGRESS_MS, PROGRESS_MS, vim.schedule_wrap(tick))
  run_script(function(built, output)
    running = false
    ticker:close()
    if built then
      say("the programs are ready")
      reconnect()
      return
    end
    -- The script's own messages name what is missing. Any other failure takes more than a line.
    failure = output:match("snek: ([^\n]+)$") or "the build failed; :Snek build shows why"
    notice.warn("snek: " .. failure)
    if on_failure then
      on_failure(output)
    end
  end)
end

--- :Snek build
function M.command()
  local reason = obstacle()
  if reason then
    notice.say("snek: nothing to build: " .. reason)
  elseif running then
    notice.say("snek: a build is under way")
  else
    build("building…", function(output)
      require("snek.program").display("build", output)
    end)
  end
end

local rescued = false

--- Builds missing programs, once.
---@return boolean handled whether the user hears of it from here
---@return string? problem why that build failed
function M.rescue()
  if not rescued and not running and not obstacle() then
    rescued = true
    build("building in the background; the first time takes a few minutes")
  end
  return running or failure ~= nil, failure
end

--- Rebuilds if the checkout has moved to other Go sources since the last build. The old programs serve meanwhile.
function M.update()
  local record = vim.uv.fs_stat(RECORD)
  if not record or running or obstacle() or not vim.uv.fs_stat(config.home .. "/.git") then
    return
  end
  -- Whatever changes the checked-out commit writes git's index.
  local index = vim.uv.fs_stat(config.home .. "/.git/index")
  if index and index.mtime.sec < record.mtime.sec then
    return
  end
  -- Neovim may be git's editor, with variables that point to another repository.
  local command = { "git", "--git-dir", ".git", "ls-tree", "HEAD", "go.mod", "go.sum", "server", "shim" }
  local compare = vim.schedule_wrap(function(result)
    if result.code == 0 and vim.trim(result.stdout) ~= read(RECORD) and not running then
      build("the plugin was updated; rebuilding in the background")
    end
  end)
  pcall(vim.system, command, { cwd = config.home }, compare) -- Without git, nothing moves the checkout.
end

return M
