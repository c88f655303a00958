--- Tells the daemon the syntax around the cursor, once the keys pause.
local client = require("snek.client")
local mirror = require("snek.mirror")
local notice = require("snek.notice")
local outline = require("snek.outline")

local M = {}

-- Longer than the gap between a typist's keys.
local PAUSE_MS = 250

--- What the daemon has of each file, so that the same is not sent twice.
---@type table<snek.Mirror, { epoch: integer, place?: integer[] }>
local told = setmetatable({}, { __mode = "k" })

---@return snek.Mirror?
local function current_file()
  local file = mirror.by_buffer[vim.api.nvim_get_current_buf()]
  return file and file:is_open() and not file.changed and file or nil
end

---@param file snek.Mirror
local function send(file)
  if not told[file] or told[file].epoch ~= file.client.epoch then
    told[file] = { epoch = file.client.epoch }
  end
  local state, row = told[file], vim.fn.line(".") - 1
  local document = { uri = file.uri, version = file.version }
  -- Typing within a line leaves the scope as it is.
  local place = { row, vim.api.nvim_buf_line_count(file.buf) }
  local scope = not vim.deep_equal(place, state.place) and outline.around(file.buf, row)
  if scope then
    state.place = place
    file.client:notify("snek/scope", vim.tbl_extend("error", scope, { textDocument = document }))
  end
end

local function send_for_model()
  local file = current_file()
  local status = file and file.client.status
  local has_model = status and status.provider and (status.provider ~= "builtin" or status.edit_provider ~= "builtin")
  if file and has_model and not file.excluded then
    send(file)
  end
end

local timer = assert(vim.uv.new_timer())
local after_pause = vim.schedule_wrap(send_for_model)

local function wait_for_pause()
  timer:start(PAUSE_MS, 0, after_pause)
end

--- Starts following the editor.
---@param group integer the autocommand group
function M.start(group)
  vim.api.nvim_create_autocmd({ "BufEnter", "CursorMoved", "CursorMovedI", "InsertEnter" }, {
    group = group,
    callback = wait_for_pause,
  })
  wait_for_pause()
end

--- Shows what a model would be sent at the cursor.
---@param argument string "edit" for the next-edit prompt
function M.show_prompt(argument)
  if argument ~= "" and argument ~= "edit" then
    notice.say("snek: use :Snek prompt, or :Snek prompt edit")
    return
  end
  require("snek.view").report()
  local file = current_file()
  if not file then
    local reason = require("snek.scope").why_off(0) or client.get().problem or "not connected"
    notice.say("snek sends nothing here: " .. reason)
    return
  end
  send(file)
  require("snek.diagnostics").send()
  local row, col = unpack(vim.api.nvim_win_get_cursor(0))
  -- Outside insert mode the cursor cannot stand after a line's last character, which is where typing goes on.
  if vim.fn.charcol(".") == vim.fn.charcol("$") - 1 and not require("snek.view").is_typing() then
    col = vim.fn.col("$") - 1
  end
  local params = { uri = file.uri, line = row - 1, character = col, edit = argument == "edit" }
  file.client:request("snek/prompt", params, function(err, result)
    if err then
      notice.warn("snek: " .. err.message)
    else
      require("snek.program").display("prompt", result.text)
    end
  end)
end

return M
