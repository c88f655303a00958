--- Builds a :terminal's zones and commands from its shell's marks. docs/terminal-readers.md describes the keys.
local M = {}

-- The oldest zones, with their commands, go when either limit is passed.
local MAX_ZONES, MAX_ZONE_BYTES, MAX_MOVES = 3000, 768 * 1024, 100

---@class snek.Mark an operating system command, as it arrived
---@field kind string a prompt mark's letter, or 7 for a folder
---@field number string
---@field payload string what follows the command's number
---@field line integer
---@field col integer
---@field dropped integer the screen's count at the time
---@field time integer

---@class snek.OpenZone
---@field zone_type "prompt"|"command"|"output"
---@field from snek.Point
---@field timestamp integer
---@field command? string
---@field place { cwd: string?, hostname: string?, username: string? }

---@class snek.Recorder
---@field screen snek.Screen
---@field place { cwd: string?, hostname: string?, username: string? }
---@field private on_end fun(ended: table)
---@field private zones table[]
---@field private commands table[]
---@field private moves table[]
---@field private totals { zones: integer, commands: integer, bytes: integer }
---@field private last_row integer
---@field private open? snek.OpenZone
---@field private unpaired? snek.Mark the last command's start, until its twin has come
---@field private prompt? { row: integer, text: string, top: integer } the last prompt's last row, which a clear changes
local Recorder = {}
Recorder.__index = Recorder

---@return integer milliseconds
function M.now()
  local time = vim.uv.clock_gettime("realtime") --[[@as { sec: integer, nsec: integer }]]
  return time.sec * 1000 + math.floor(time.nsec / 1e6)
end

---@param screen snek.Screen
---@param cwd string
---@param on_end fun(ended: table) runs as each command ends
---@return snek.Recorder
function M.new(screen, cwd, on_end)
  return setmetatable({
    screen = screen,
    place = { cwd = cwd, hostname = vim.uv.os_gethostname(), username = vim.env.USER },
    on_end = on_end,
    zones = {},
    commands = {},
    moves = {},
    totals = { zones = 0, commands = 0, bytes = 0 },
    last_row = 0,
  }, Recorder)
end

--- Opens a zone. The last one must have been closed.
---@param zone_type "prompt"|"command"|"output"
---@param from snek.Point
---@param time integer
---@param command? string
function Recorder:begin(zone_type, from, time, command)
  self.open = { zone_type = zone_type, from = from, timestamp = time, command = command, place = self.place }
end

--- Returns the open zone, as far as a place.
---@private
---@param to snek.Point
---@return table
function Recorder:zone_until(to)
  local open = self.open --[[@as snek.OpenZone]]
  local text = self.screen:text(open.from, to)
  return {
    id = self.totals.zones,
    zone_type = open.zone_type,
    abs_row_start = open.from.row,
    abs_row_end = math.max(open.from.row, to.row - (to.col == 0 and 1 or 0)),
    text = open.zone_type == "command" and vim.trim(text) or text,
    command = open.command,
    timestamp = open.timestamp,
  }
end

---@private
---@param to snek.Point
---@return table zone
function Recorder:close(to)
  local zone, totals = self:zone_until(to), self.totals
  self.open = nil
  table.insert(self.zones, zone)
  totals.zones, totals.bytes = totals.zones + 1, totals.bytes + #zone.text
  while #self.zones > MAX_ZONES or totals.bytes > MAX_ZONE_BYTES do
    local oldest = table.remove(self.zones, 1)
    totals.bytes = totals.bytes - #oldest.text
    if oldest.zone_type == "output" then
      table.remove(self.commands, 1)
    end
  end
  return zone
end

--- Ends the running command, if there is one.
---@param to snek.Point
---@param time integer
---@param exit_code? integer
function Recorder:finish(to, time, exit_code)
  local open = self.open
  if not open or open.zone_type ~= "output" then
    return
  end
  local zone = self:close(to)
  zone.exit_code = exit_code
  local command = {
    command = open.command,
    cwd = open.place.cwd,
    start_time = open.timestamp,
    end_time = time,
    duration_ms = math.max(time - open.timestamp, 0),
    exit_code = exit_code,
    success = exit_code and exit_code == 0,
    output = zone.text ~= "" and zone.text or nil,
  }
  table.insert(self.commands, command)
  self.totals.commands = self.totals.commands + 1
  self.on_end({ number = self.totals.commands, command = command, hostname = open.place.hostname })
end

--- Finds where a mark is now, and notices a cleared screen, of which Neovim says nothing.
---@private
---@param mark snek.Mark
---@return snek.Point
---@return snek.Point? home where the new screen begins, if it was cleared since the last prompt
function Recorder:locate(mark)
  local screen, prompt = self.screen, self.prompt
  local line = mark.line - (screen.dropped - mark.dropped)
  if screen:row_of(line) < self.last_row then
    -- The mark came after the scrollback was erased, but before the buffer showed that.
    line = mark.line
  end
  local shown = prompt and screen:lines(prompt.row, prompt.row + 1)[1]
  local home
  if prompt and shown and not vim.startswith(shown, prompt.text) then
    -- The Enter after the prompt may have scrolled one more row into the scrollback, unless that is erased too.
    local top = screen:row_of(1) >= prompt.top and prompt.top or math.max(prompt.top, prompt.row + 2 - screen.rows)
    screen.skipped, self.prompt, home = screen.skipped + screen.rows, nil, { row = top + screen.rows, col = 0 }
  end
  self.last_row = screen:row_of(line)
  return { row = self.last_row, col = mark.col }, home
end

---@private
---@param url string
---@param time integer
function Recorder:move(url, time)
  local host, path = url:match("^file://([^/]*)(/.*)")
  if not host then
    return
  end
  local old, user, hostname = self.place, host:match("^(.*)@"), host:match("[^@]+$")
  local is_local = hostname == vim.uv.os_gethostname()
  local new = { cwd = vim.uri_decode(path), hostname = hostname, username = user or is_local and vim.env.USER or nil }
  if not vim.deep_equal(old, new) then
    self.place, self.moves = new, vim.list_slice(self.moves, #self.moves + 2 - MAX_MOVES)
    table.insert(
      self.moves,
      { old_cwd = old.cwd, new_cwd = new.cwd, hostname = hostname, username = new.username, timestamp = time }
    )
  end
end

-- The mark that began each type of zone, and the one that ends it.
local bounds = { none = { "D", "A" }, prompt = { "A", "B" }, command = { "B", "C" }, output = { "C", "D" } }

--- Takes one of the waiting marks, once the buffer shows the text before it. Neovim holds a mark back
--- while it scrolls, and lets later ones pass it, so the one that is due goes first if it lies no further on.
--- Of a command's two ends, the one that lies first counts.
---@param marks snek.Mark[]
function Recorder:take_next(marks)
  local began, due = unpack(bounds[self.open and self.open.zone_type or "none"])
  local first, chosen = marks[1], 1
  for i, mark in ipairs(first.kind ~= began and first.kind ~= "7" and marks or {}) do
    local best = marks[chosen]
    local below = mark.line + mark.dropped - best.line - best.dropped
    local further = below ~= 0 and below or mark.col - best.col
    if best.kind == due and (due ~= "D" or mark.kind == began) then
      break
    elseif mark.kind == due and (further < 0 or further == 0 and best.kind ~= due) then
      chosen = i
    end
  end
  self:take(table.remove(marks, chosen))
end

--- Reports whether a command's start repeats the last under the other number, and remembers it if not.
---@private
---@param start snek.Mark
---@return boolean
function Recorder:pair(start)
  local first = self.unpaired
  local is_twin = first ~= nil and first.number ~= start.number and first.payload == start.payload
  self.unpaired = not is_twin and start or nil
  return is_twin
end

--- Any mark may be missing or doubled.
---@private
---@param mark snek.Mark
function Recorder:take(mark)
  local kind, rest, open = mark.kind, mark.payload, self.open and self.open.zone_type
  if kind == "7" then
    return self:move(rest, mark.time)
  elseif kind == "C" and self:pair(mark) and open ~= "output" then
    return -- Neovim held it back until its command had ended.
  end
  local at, home = self:locate(mark)
  if home and open == "output" then
    self.open.from = home
  end
  if (kind == "A" or kind == "P") and not rest:find(";k=[scr]") then
    self:finish(at, mark.time)
    self:begin("prompt", at, mark.time)
  elseif kind == "B" and open == "prompt" then
    self:close(at)
    local text = self.screen:text({ row = at.row, col = 0 }, at):gsub(" +$", "")
    self.prompt = { row = at.row, text = text, top = math.min(self.screen:top(), at.row) }
    self:begin("command", at, mark.time)
  elseif kind == "C" then
    -- A command that clears the screen at once has taken its own line with it, and a first prompt may have no marks.
    local is_unread = home or open ~= "command" and open ~= "output"
    local stated = rest:match(";cmdline_url=([^;]+)") or is_unread and rest:match(";history_url=([^;]+)") or nil
    stated = stated and vim.trim(vim.uri_decode(stated))
    if open == "output" then
      self.open.command = stated or self.open.command
      return
    elseif home then
      at = home
    elseif open == "command" then
      local zone = self:close(at)
      stated = stated or zone.text ~= "" and zone.text or nil
      zone.command = stated
    end
    self:begin("output", at, mark.time, stated)
  elseif kind == "D" then
    self:finish(at, mark.time, tonumber(rest:match("^D;(%d%d?%d?)%f[%D]")) --[[@as integer?]])
  end
end

--- Returns the state that the daemon narrows to a snapshot.
---@param whole boolean whether more than the screen is wanted
---@return table
function Recorder:state(whole)
  local screen = self.screen
  local lines, cursor = screen:visible()
  local top, title = screen:top(), vim.b[screen.buf].term_title
  local scrollback, scrollback_rows = screen:scrollback(whole)
  local zones = vim.tbl_filter(function(zone)
    return whole or zone.abs_row_end >= top
  end, self.zones)
  -- Without the cursor, a line that is being typed cannot be told from a right-hand prompt.
  local open = self.open and self.open.zone_type ~= "command" and self:zone_until(cursor) or nil
  table.insert(zones, open)
  return vim.tbl_extend("error", self.place, {
    timestamp = M.now(),
    cols = screen.cols,
    rows = screen.rows,
    title = title and not vim.startswith(title, "term://") and title or nil,
    cursor_col = math.min(cursor.col, screen.cols - 1),
    cursor_row = cursor.row - top,
    visible_text = table.concat(lines, "\n"):gsub(" +\n", "\n"):gsub(" +$", ""),
    scrollback_text = scrollback,
    scrollback_lines = scrollback_rows,
    zones = zones,
    commands = whole and self.commands or nil,
    cwd_history = whole and self.moves or nil,
    total_zones = self.totals.zones + (open and 1 or 0),
    total_commands = self.totals.commands,
    top = top,
    running = open ~= nil and open.zone_type == "output",
  })
end

return M
