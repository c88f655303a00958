--- Passes the daemon's questions to a buffer's language servers. It only reads: no edit is applied and no command is run.
local menu = require("snek.menu")
local mirror = require("snek.mirror")

local M = {}

local TIMEOUT_MS = 5000
-- Once one server has given a result, the others have this long.
local STRAGGLER_MS = 150
-- A server that owes this many answers gets no more questions, so that they never queue ahead of the user's own.
local MAX_UNANSWERED = 4

-- LSP's codes for a request that was cancelled, or overtaken by a change.
local INTERRUPTED = { [-32800] = true, [-32801] = true, [-32802] = true }

local reading_methods = {
  ["textDocument/definition"] = true,
  ["textDocument/references"] = true,
  ["textDocument/completion"] = true,
  ["textDocument/signatureHelp"] = true,
  ["textDocument/hover"] = true,
  ["textDocument/documentSymbol"] = true,
  ["textDocument/codeAction"] = true,
  ["codeAction/resolve"] = true,
  ["workspace/symbol"] = true,
}

---@class snek.Question
---@field uri string
---@field method string
---@field params table with positions in bytes
---@field server? string the only server to ask

---@class snek.Answer
---@field name string
---@field positionEncoding string
---@field result any

--- The ids of the requests that each server has been sent and may not have answered.
---@type table<vim.lsp.Client, integer[]>
local sent = setmetatable({}, { __mode = "k" })

---@param server vim.lsp.Client
---@return boolean
local function is_available(server)
  sent[server] = vim.tbl_filter(function(id)
    return server.requests[id] ~= nil
  end, sent[server] or {})
  return server.name ~= "snek" and #sent[server] < MAX_UNANSWERED and not server:is_stopped()
end

--- Returns a line as a server sees it: in its buffer if the file has one, and otherwise on disk.
---@param uri string
---@param index integer
---@return string
local function line_of(uri, index)
  for buf, open in pairs(mirror.by_buffer) do
    if open.uri == uri then
      return vim.api.nvim_buf_get_lines(buf, index, index + 1, false)[1] or ""
    end
  end
  local readable, lines = pcall(vim.fn.readfile, vim.uri_to_fname(uri), "", index + 1)
  return readable and lines[index + 1] or ""
end

---@param uri string
---@param position lsp.Position in bytes
---@param encoding "utf-8"|"utf-16"|"utf-32"
---@return lsp.Position
local function encode(uri, position, encoding)
  local line = line_of(uri, position.line)
  return { line = position.line, character = vim.str_utfindex(line, encoding, position.character, false) }
end

--- Returns the diagnostics that touch a range, as their servers sent them.
---@param buf integer
---@param range lsp.Range in bytes
---@return lsp.Diagnostic[]
local function diagnostics_in(buf, range)
  local found = {}
  for _, diagnostic in ipairs(vim.diagnostic.get(buf, { lnum = range.start.line })) do
    local ends_before = diagnostic.end_lnum == range.start.line and diagnostic.end_col < range.start.character
    local starts_after = diagnostic.lnum == range["end"].line and diagnostic.col > range["end"].character
    if not ends_before and not starts_after then
      found[#found + 1] = vim.tbl_get(diagnostic, "user_data", "lsp")
    end
  end
  return found
end

local last_token = 0

---@param buf integer
---@param question snek.Question
---@param server vim.lsp.Client
---@return table
local function params_for(buf, question, server)
  local params, encoding = vim.deepcopy(question.params), server.offset_encoding
  -- The question may be about another file than the one whose servers are asked.
  local uri = vim.tbl_get(params, "textDocument", "uri") or question.uri
  if params.position then
    params.position = encode(uri, params.position, encoding)
  end
  if question.method == "textDocument/codeAction" then
    local range = params.range
    params.context.diagnostics = diagnostics_in(buf, range)
    params.range = { start = encode(uri, range.start, encoding), ["end"] = encode(uri, range["end"], encoding) }
  elseif question.method == "textDocument/references" then
    -- With no token, pyright first asks the editor for one, and takes the next edit while it waits.
    last_token = last_token + 1
    params.workDoneToken = "snek-" .. last_token
  end
  return params
end

--- Drops what the daemon does not read of a completion list, which is most of its size.
---@param result lsp.CompletionList|lsp.CompletionItem[]
---@return table[]
local function completion_names(result)
  return vim.tbl_map(function(item)
    return { label = item.label, kind = item.kind, additionalTextEdits = item.additionalTextEdits }
  end, result.items or result)
end

--- Tells whether a completion request would disturb the open menu. A server may keep only its last
--- list, from which it resolves the menu's items; a request for the same word gives the same list.
---@param question snek.Question
---@return boolean
local function disturbs_menu(question)
  if question.method ~= "textDocument/completion" or not menu.is_open() then
    return false
  end
  local row, col = unpack(vim.api.nvim_win_get_cursor(0))
  local start = #vim.api.nvim_get_current_line():sub(1, col):gsub("[%w_\128-\255]+$", "")
  return not vim.deep_equal(question.params.position, { line = row - 1, character = start })
end

--- Asks a buffer's servers now, and calls back later on the main loop with the answers that came in time.
---@param buf integer
---@param question snek.Question
---@param callback fun(answers: snek.Answer[])
function M.ask(buf, question, callback)
  local answers, waiting = {}, {} ---@type snek.Answer[], table<vim.lsp.Client, integer>
  local timer = assert(vim.uv.new_timer())
  local finish = vim.schedule_wrap(function()
    if timer:is_closing() then
      return
    end
    timer:close()
    for server, id in pairs(waiting) do
      if server.requests[id] then
        server:cancel_request(id)
      end
    end
    callback(answers)
  end)
  local servers = vim.lsp.get_clients({ bufnr = buf, method = question.method, name = question.server })
  servers = vim.tbl_filter(is_available, servers)
  local left = #servers
  timer:start(left > 0 and TIMEOUT_MS or 0, 0, finish)
  for _, server in ipairs(servers) do
    local function take(err, result)
      left = left - 1
      -- Of a name that it cannot resolve, one server says null and another reports a failure.
      if not err or question.method == "textDocument/definition" and not INTERRUPTED[err.code] then
        result = type(result) == "table" and result or {}
        result = question.method == "textDocument/completion" and completion_names(result) or result
        table.insert(answers, { name = server.name, positionEncoding = server.offset_encoding, result = result })
      end
      if left == 0 then
        finish()
      elseif answers[1] and next(answers[#answers].result) and not timer:is_closing() then
        timer:start(STRAGGLER_MS, 0, finish)
      end
    end
    local _, id = server:request(question.method, params_for(buf, question, server), take, buf)
    if id then
      waiting[server] = id
      table.insert(sent[server], id)
    else
      take({ code = -32800 })
    end
  end
end

--- Answers snek/languageServer. It runs in the coroutine that Neovim gives each request, and suspends it.
---@param question snek.Question
---@return snek.Answer[]? answers
---@return lsp.ResponseError? refusal
function M.answer(question)
  if not reading_methods[question.method] then
    return nil, { code = -32601, message = "snek passes only reading methods to language servers" }
  end
  local file = vim.iter(vim.tbl_values(mirror.by_buffer)):find(function(open)
    return open.uri == question.uri
  end)
  if not package.loaded["vim.lsp"] or not file or file.excluded or disturbs_menu(question) then
    return {}
  end
  local request = coroutine.running()
  M.ask(file.buf, question, function(answers)
    coroutine.resume(request, answers)
  end)
  return coroutine.yield()
end

return M
