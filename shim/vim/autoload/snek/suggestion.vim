vim9script
# Holds the daemon's current suggestion, and shows it for exactly as long as it applies.
import autoload 'snek/client.vim'
import autoload 'snek/draw.vim'
import autoload 'snek/keys.vim'
import autoload 'snek/mirror.vim'
import autoload 'snek/view.vim'

# The fields of snek/suggestion, with each edit as {lnum, col, end_lnum, end_col, old, text}: lines count from 1,
# and columns are the bytes before. `drawing` is what draw.Show() returned, and `file` the mirror that it is shown in.
var held: dict<any>

# Moves ghost text past what was typed of it, with no word from the daemon. Returns whether it still matches.
def TypeThrough(s: dict<any>): bool
  const edit: dict<any> = s.edits[0]
  const [lnum, col] = [line('.'), col('.') - 1]
  if lnum < edit.lnum || lnum - edit.lnum != line('$') - s.line_count || lnum - edit.lnum > len(edit.text)
    return false
  endif
  const now = getline(edit.lnum, lnum)->join("\n")
  const typed = strpart(edit.text, 0, max([len(now) - len(s.line), 0]))
  const after = strpart(s.line, edit.col)
  if typed == edit.text || now != strpart(s.line, 0, edit.col) .. typed .. after || col('$') - 1 - col != len(after)
    return false
  endif
  s.edits = [{lnum: lnum, col: col, end_lnum: lnum, end_col: col, old: '', text: strpart(edit.text, len(typed))}]
  extend(s, {line: getline('.'), line_count: line('$')})
  return true
enddef

def Applies(s: dict<any>): bool
  if empty(s) || s.file isnot mirror.Of(bufnr()) || !mirror.IsOpen(s.file) || !&modifiable
    return false
  elseif pumvisible() || reg_executing() .. reg_recording() != ''
    return false
  elseif s.kind == 'ghost'
    return view.IsTyping() && TypeThrough(s)
  endif
  const locked = !s.elsewhere && &readonly && !&modified
  return (view.IsTyping() || mode(true) == 'n') && !locked && !mirror.IsChanged(s.file) && s.file.version == s.version
enddef

# Draws the suggestion where it applies, and hides it where it does not.
export def Refresh()
  draw.Clear()
  winsaveview()  # This settles the column that a vertical move aims for, while nothing drawn can shift it.
  const drawing = Applies(held) ? draw.Show(held) : {}
  if !empty(held)
    held.drawing = drawing
  endif
  if empty(drawing)
    keys.Release()
    return
  endif
  keys.Claim(held.kind)
  if !held.acknowledged
    held.acknowledged = true
    client.Notify(held.file.connection, 'snek/shown', {id: held.id})
  endif
enddef

# Returns the suggestion if it is on screen and applies now.
export def Current(): dict<any>
  return !empty(get(held, 'drawing', {})) && Applies(held) ? held : {}
enddef

export def Dismiss(): bool
  if empty(Current())
    return false
  endif
  client.Notify(held.file.connection, 'snek/dismiss', {id: held.id})
  held = {}
  timer_start(0, (_) => Refresh())  # The caller may be under textlock.
  return true
enddef

export def Cycle(step: number): bool
  if get(Current(), 'kind', '') != 'ghost'
    return false
  endif
  client.Notify(view.Report().connection, 'snek/cycle', {step: step})
  return true
enddef

# Makes a message the current suggestion, for the buffer as it is now.
export def Adopt(params: dict<any>, file: dict<any>)
  const edits = mapnew(params.edits, (_, edit): dict<any> => ({
    lnum: edit.range.start.line + 1,
    col: edit.range.start.character,
    end_lnum: edit.range.end.line + 1,
    end_col: edit.range.end.character,
    old: edit.old,
    text: edit.text,
  }))
  const same = get(held, 'id', -1) == params.id
  held = extendnew({manual: false, closers: '', next: {}}, params)->extend({
    edits: edits,
    file: file,
    version: file.version,
    line: getline(edits[0].lnum),
    line_count: line('$'),
    elsewhere: params.uri != file.uri,
    reached: same && held.reached,
    acknowledged: same && held.acknowledged,
    drawing: {},
  })
enddef

export def Receive(connection: dict<any>, params: dict<any>)
  final file = mirror.Of(bufnr())
  if empty(params.edits)
    held = !empty(held) && held.file.connection isnot connection ? held : {}
  elseif empty(file) || file.connection isnot connection || mirror.IsChanged(file)
    return  # The daemon answers the newer text next.
  elseif params.uri == file.uri ? params.version == file.version : get(params, 'from', '') == file.uri
    Adopt(params, file)
  endif
  Refresh()
enddef
