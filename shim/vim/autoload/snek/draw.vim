vim9script
# Draws a suggestion as text properties, and knows how much of it can be seen.
import autoload 'snek/config.vim'

const TYPES = ['SnekGhost', 'SnekAdded', 'SnekDeleted', 'SnekHint']
# A next edit further from the cursor than this is jumped to before it is applied.
const NEAR_LINES = 3

# The buffer that was drawn in, its number of lines then, and the first and last line.
var drawn: dict<number>

export def DefineHighlights()
  highlight default link SnekGhost Comment
  highlight default link SnekAdded SnekGhost
  highlight default SnekDeleted term=strikethrough cterm=strikethrough gui=strikethrough ctermfg=Red guifg=Red
  highlight default link SnekHint Question
  for type in TYPES->copy()->filter((_, name) => empty(prop_type_get(name)))
    prop_type_add(type, {highlight: type, priority: 100, override: true})
  endfor
enddef

def Remove(buf: number, first: number, last: number)
  const count: number = getbufinfo(buf)[0].linecount
  prop_remove({types: TYPES, bufnr: buf, all: true}, max([min([first, count]), 1]), max([min([last, count]), 1]))
enddef

export def Clear()
  if !empty(drawn) && bufloaded(drawn.buf)
    const shift: number = getbufinfo(drawn.buf)[0].linecount - drawn.count
    Remove(drawn.buf, drawn.first + min([shift, 0]), drawn.last + max([shift, 0]))
  endif
  drawn = {}
enddef

# Vim saves a line's properties with its undo information, so an undo can bring old ones back.
export def ClearRestored()
  Remove(bufnr(), line("'[") - 1, line("']") + 1)
enddef

def Add(lnum: number, col: number, property: dict<any>)
  drawn = drawn ?? {buf: bufnr(), count: line('$'), first: lnum, last: lnum}
  extend(drawn, {first: min([drawn.first, lnum]), last: max([drawn.last, get(property, 'end_lnum', lnum)])})
  prop_add(lnum, col, property)
enddef

def Width(): number
  const window = getwininfo(win_getid())[0]
  return max([window.width - window.textoff, 2])
enddef

# Returns text as it would look from a screen column: tabs expanded, control characters named.
def Printable(text: string, column: number): string
  var shown = ''
  for piece in split(text, '\t\@=\|\t\@<=')
    shown ..= piece == "\t" ? repeat(' ', &tabstop - (column + strwidth(shown)) % &tabstop) : strtrans(piece)
  endfor
  return shown
enddef

# Returns the start of text that fits in a width.
def Fitting(text: string, width: number): string
  return matchstr(text, $'^.*\%<{max([width, 0]) + 2}v')
enddef

# Cuts a line at the window's edge, past which a virtual line would be lost.
def Rows(line: string): list<string>
  var rest = Printable(line, 0)
  var rows: list<string>
  while rest != '' || empty(rows)
    rows->add(Fitting(rest, max([Width() - 1, 2])) ?? ' ')
    rest = strpart(rest, len(rows[-1]))
  endwhile
  return rows
enddef

# Text after a line's end takes no columns, whereas inline text does.
def AddInline(lnum: number, col: number, type: string, text: string)
  if text == ''
    return
  elseif col >= len(getline(lnum))
    Add(lnum, 0, {type: type, text: text, text_align: 'after', text_wrap: 'wrap'})
  else
    Add(lnum, col + 1, {type: type, text: text})
  endif
enddef

def AddRows(lnum: number, type: string, rows: list<string>)
  for row in rows
    Add(max([lnum, 1]), 0, {type: type, text: row, text_align: lnum < 1 ? 'above' : 'below'})
  endfor
enddef

# Returns the part of the ghost text that is on screen.
def ShowGhost(edit: dict<any>): string
  const [first; others] = split(edit.text, "\n", true)
  const column = strdisplaywidth(strpart(getline('.'), 0, edit.col))
  var rows_left = winheight(0) - winline()
  const room = Width() - 1 - (&wrap ? column % Width() - rows_left * Width() : column - winsaveview().leftcol)
  const inline = Printable(first, column)
  if strwidth(inline) > room
    const fits = Fitting(matchstr(first, '^[^\t]*'), room)
    AddInline(edit.lnum, edit.col, 'SnekGhost', fits)
    return fits
  endif
  AddInline(edit.lnum, edit.col, 'SnekGhost', inline)
  rows_left -= &wrap ? (column % Width() + strwidth(inline)) / Width() : 0
  var seen = first
  for line in others
    const rows = Rows(line)
    rows_left -= len(rows)
    if rows_left < 0
      break
    endif
    AddRows(edit.lnum, 'SnekGhost', rows)
    seen ..= "\n" .. line
  endfor
  return seen
enddef

def Preview(edit: dict<any>)
  if edit.old != ''
    const last = min([edit.end_col == 0 ? edit.end_lnum - 1 : edit.end_lnum, line('$')])
    const end_col = last == edit.end_lnum ? edit.end_col : len(getline(last))
    Add(edit.lnum, edit.col + 1, {type: 'SnekDeleted', end_lnum: last, end_col: end_col + 1})
  endif
  if edit.old =~ '^\s*\n$'
    Add(edit.lnum, 0, {type: 'SnekDeleted', text: '    '})
  endif
  var lines = split(edit.text, "\n", true)
  const whole_lines = len(lines) > 1 && edit.end_col == 0
  if !whole_lines
    AddInline(min([edit.end_lnum, line('$')]), edit.end_col, 'SnekAdded', Printable(remove(lines, 0), 0))
  elseif lines[-1] == ''
    remove(lines, -1)
  endif
  const rows: list<string> = lines->mapnew((_, line) => Rows(line))->flattennew()
  AddRows(min([whole_lines ? edit.end_lnum - 1 : edit.end_lnum, line('$')]), 'SnekAdded', rows)
enddef

def Hint(lnum: number, label: string)
  const key = get(config.Keys('accept'), 0, 'accept')->substitute('^<\(.*\)>$', '\1', '')
  Add(lnum, 0, {type: 'SnekHint', text: $'  {key} {label}'})
enddef

# Returns the line on which an edit's preview starts. New lines hang below the line above them.
export def FirstLine(edit: dict<any>): number
  const adds_lines = edit.old == '' && edit.col == 0 && edit.text =~ '\n$'
  return max([min([edit.lnum - (adds_lines ? 1 : 0), line('$')]), 1])
enddef

# Tells whether edits are wholly on screen: not folded, scrolled away or past an edge.
def Shows(edits: list<dict<any>>, first: number, last: number, added_rows: number): bool
  if first < line('w0') || last > line('w$') || indexof(range(first, last), (_, lnum) => foldclosed(lnum) > 0) >= 0
    return false
  endif
  const bottom: number = screenpos(0, last, 1).row - win_screenpos(0)[0] + 1
  const IsPastEdge = (edit: dict<any>) => virtcol([edit.lnum, edit.col + 1]) <= winsaveview().leftcol
    || virtcol([edit.lnum, edit.end_col + 1]) + strwidth(edit.text) > winsaveview().leftcol + Width()
  return bottom + added_rows <= winheight(0)
    && (&wrap || indexof(edits, (_, edit) => edit.old .. edit.text !~ '\n' && IsPastEdge(edit)) < 0)
enddef

# Returns whether accepting must jump first.
def ShowEdit(s: dict<any>): bool
  if s.elsewhere
    Hint(line('.'), $'→ {strtrans(s.path)}:{s.edits[0].lnum}')
    return true
  endif
  const first = FirstLine(s.edits[0])
  const last = min([s.edits[-1].end_lnum, line('$')])
  const added_rows: number = reduce(s.edits, (sum, edit) => sum + count(edit.text, "\n"), 0)
  const distance = line('.') < first ? first - line('.') : min([last - line('.'), 0])
  const lines = abs(distance)
  # After a jump the window shows all that it can.
  const arrived = s.reached && line('.') == first && foldclosed(first) < 0
  const distant = lines > NEAR_LINES || !arrived && !Shows(s.edits, first, last, added_rows)
  for edit in s.edits
    Preview(edit)
  endfor
  const way = lines == 0 ? 'to view' : printf('%s %d line%s', distance > 0 ? '↓' : '↑', lines, lines > 1 ? 's' : '')
  Hint(distant ? line('.') : first, distant ? way : '✓')
  return distant
enddef

# Draws a suggestion. Returns {seen} for ghost text, {distant} for a next edit, or nothing if none of it can be seen.
export def Show(s: dict<any>): dict<any>
  if s.kind == 'edit'
    return {distant: ShowEdit(s)}
  endif
  const seen = ShowGhost(s.edits[0])
  return seen =~ '[^ \t\n]' ? {seen: seen} : {}
enddef
