vim9script
# Applies a suggestion to the buffer, at once and with no word from the daemon.
import autoload 'snek/client.vim'
import autoload 'snek/draw.vim'
import autoload 'snek/insertion.vim'
import autoload 'snek/notice.vim'
import autoload 'snek/suggestion.vim'
import autoload 'snek/view.vim'

# The buffer and changedtick right after a next edit was accepted.
var walked: list<number>

# Vim's own classes part scripts and punctuation, so that a word ends in languages that have no spaces too.
def ClassOf(char: string): number
  return len(char) > 1 ? charclass(char) : char =~ '\w' ? 2 : 1
enddef

# Returns the start of text that an amount takes: 'all', a 'word' or a 'line'.
def Leading(text: string, amount: string): string
  if amount != 'word'
    return amount == 'all' ? text : matchstr(text, "^\n\\=[^\n]*")
  endif
  const [_, blanks, word; _] = matchlist(text, "^\\([ \t\n]*\\)\\([^ \t\n]*\\)")
  const other = split(word, '\zs')->indexof((_, char) => ClassOf(char) != ClassOf(word[0]))
  return blanks .. (other < 0 ? word : slice(word, 0, other))
enddef

# Returns the part of a next edit that an amount takes.
def Portion(edits: list<dict<any>>, amount: string): list<dict<any>>
  final first = copy(edits[0])
  if amount == 'all'
    return edits
  elseif first.end_lnum > first.lnum || first.text =~ '\n'
    # Whole lines go a line at a time.
    if first.end_lnum > first.lnum + 1
      extend(first, {old: matchstr(first.old, "^[^\n]*\n"), end_lnum: first.lnum + 1, end_col: 0})
    endif
    first.text = (first.col == 0 ? matchstr(first.text, "^[^\n]*\n") : '') ?? Leading(first.text, 'line')
    return [first]
  elseif amount == 'word'
    return [extend(first, {text: Leading(first.text, amount)})]
  endif
  return copy(edits)->filter((_, edit) => edit.end_lnum == first.lnum)
enddef

def Announce(s: dict<any>, text: string)
  view.Report()
  const characters = text->substitute('\_s', '', 'g')->strchars()
  client.Notify(s.file.connection, 'snek/accept', {id: s.id, characters: characters})
enddef

# The daemon's copy ends in a newline, past which the buffer has no line.
def TextOf(edit: dict<any>): string
  return getline(edit.lnum, edit.end_lnum)->map((_, line) => line .. "\n")->join('')
enddef

# Applies one edit, and touches only the lines that it changes, so that the marks of others stay.
def Replace(edit: dict<any>)
  const old = getline(edit.lnum, edit.end_lnum)
  const around = TextOf(edit)
  const text = strpart(around, 0, edit.col) .. edit.text .. strpart(around, edit.col + len(edit.old))
  final lines = text == '' ? [] : split(substitute(text, '\n$', '', ''), "\n", true)
  var count = len(old)
  while count > 0 && !empty(lines) && lines[-1] == old[count - 1]
    remove(lines, -1)
    count -= 1
  endwhile
  const common = min([count, len(lines)])
  if common > 0
    setline(edit.lnum, slice(lines, 0, common))
  endif
  if len(lines) > common
    append(edit.lnum + common - 1, slice(lines, common))
  elseif count > common
    deletebufline('%', edit.lnum + common, edit.lnum + count - 1)
  endif
enddef

# Applies edits, and leaves the cursor behind the last.
def Apply(s: dict<any>, edits: list<dict<any>>): bool
  if indexof(edits, (_, edit) => strpart(TextOf(edit), edit.col, len(edit.old)) != edit.old) >= 0
    suggestion.Dismiss()
    return false
  endif
  Announce(s, edits->mapnew((_, edit) => edit.text)->join(''))
  const last = edits[-1]
  const lines = split(substitute(last.text, '\n$', '', ''), "\n", true)
  Replace(last)
  # Counted from the end, the place holds while the earlier edits are made.
  const lnum = min([last.lnum + len(lines) - 1, line('$')])
  const lines_after = line('$') - lnum
  const bytes_after = len(getline(lnum)) - len(lines[-1]) - (len(lines) == 1 ? last.col : 0)
  for edit in slice(edits, 0, -1)->reverse()
    Replace(edit)
  endfor
  const end_lnum = max([line('$') - lines_after, 1])
  cursor(end_lnum, max([len(getline(end_lnum)) - bytes_after + (view.IsTyping() || lines == [''] ? 1 : 0), 1]))
  s.reached = false
  walked = [bufnr(), b:changedtick]
  return true
enddef

def PathOf(uri: string): string
  const Byte = (hex: string): string => eval($'"\x{hex}"')
  return uri->substitute('^file://', '', '')->substitute('%\(\x\x\)', (match) => Byte(match[1]), 'g')
enddef

# Goes to a next edit, opening its file if need be and keeping unsaved changes.
def Jump(s: dict<any>)
  setpos("''", getcurpos())
  if s.elsewhere
    try
      execute 'keepjumps silent hide buffer' bufadd(fnamemodify(PathOf(s.uri), ':.'))
      &buflisted = true
    catch
      notice.Warn($'snek: cannot open {s.path}: {v:exception}')
      return
    endtry
  endif
  s.reached = true
  const [first, last] = [draw.FirstLine(s.edits[0]), min([s.edits[-1].end_lnum, line('$')])]
  execute $'silent! :{first},{last}foldopen!'
  cursor(first, s.edits[0].col + 1)
  const rows: number = reduce(s.edits, (sum, edit) => sum + count(edit.text, "\n"), last - first + 1)
  if first < line('w0') || first + rows > line('w0') + winheight(0)
    winrestview({topline: max([first - max([(winheight(0) - rows) / 3, 0]), 1])})
  endif
enddef

# Reports an accept's change before any later key makes another.
export def Finish()
  view.Report()
  suggestion.Refresh()
enddef

# Does what Request queued.
export def Perform(amount: string)
  final s = suggestion.Current()
  if empty(s)
    return
  endif
  draw.Clear()
  if s.kind == 'ghost'
    const text = Leading(s.drawing.seen, amount)
    Announce(s, text)
    feedkeys(insertion.Keys(text, text == s.edits[0].text ? s.closers : '') .. "\<Cmd>call snek#accept#Finish()\<CR>", 'in')
    return
  endif
  const edits = Portion(s.edits, amount)
  # No event tells of a fold that was closed since it was drawn.
  if s.drawing.distant || foldclosed(edits[0].lnum) > 0
    Jump(s)
  elseif Apply(s, edits) && edits == s.edits && !empty(s.next)
    suggestion.Adopt(s.next, view.Report())
  endif
  Finish()
enddef

# Tells whether Tab here means "indent": nothing but blanks before the cursor, and no walk under way.
def WantsIndent(s: dict<any>): bool
  const walking = s.reached || s.manual || walked == [bufnr(), b:changedtick]
  return s.kind == 'edit' && view.IsTyping() && !walking && strpart(getline('.'), 0, col('.') - 1) !~ '\S'
enddef

# Accepts ahead of any keys that wait. It goes through the typeahead, so that it is safe in an expression
# mapping and is its own undo step. `deliberate` is for a key that cannot mean anything else.
export def Request(amount: string, deliberate = false): bool
  final s = suggestion.Current()
  if empty(s) || !deliberate && WantsIndent(s)
    return false
  endif
  const undo_break = view.IsTyping() ? "\<C-G>u" : "\<Cmd>let &g:undolevels = &g:undolevels\<CR>"
  feedkeys(undo_break .. "\<Cmd>call snek#accept#Perform('" .. amount .. "')\<CR>" .. undo_break, 'in')
  return true
enddef
