vim9script
# Turns accepted ghost text into keys, which is what lets `.` repeat it. It is wrapped at 'textwidth' and its
# brackets are paired as typing would, but no mapping, abbreviation or indent script sees it.

const PROSE = '^\(\|text\|markdown\|gitcommit\|hgcommit\|mail\|rst\|tex\|plaintex\|asciidoc\|org\|help\|typst\)$'
const OPENERS = {')': '(', ']': '[', '}': '{', '"': '"', "'": "'"}

def IsComment(line: string): bool
  const leaders = split(&comments, ',')->map((_, part) => matchstr(part, ':\zs.\+'))
  return indexof(leaders, (_, leader) => leader != '' && stridx(trim(line), leader) == 0) >= 0
enddef

# Code is not wrapped, as that would break it.
def MayWrap(line: string): bool
  return &textwidth > 0 && strdisplaywidth(line) > &textwidth && (&filetype =~ PROSE || IsComment(line))
enddef

# Quotes control characters. After a line break, `0` and Ctrl-D remove the indentation that a repeat would add.
def Typed(text: string): string
  return text->substitute("[\x01-\x08\x0b-\x1f\x7f]", "\<C-V>&", 'g')->substitute("\n", "\n0\<C-D>", 'g')
enddef

def Pasted(text: string): string
  return text == '' || &paste ? Typed(text) : "\<Cmd>set paste\<CR>" .. Typed(text) .. "\<Cmd>set nopaste\<CR>"
enddef

# Returns keys that insert the closers whose opener is mapped, which is how auto-pair plugins work, and come back.
def Paired(closers: string): string
  const text = substitute(closers, '\_s*\(\S\)', (match) => maparg(get(OPENERS, match[1], ''), 'i') == '' ? '' : match[0], 'g')
  if text !~ '\n'
    return Pasted(text) .. repeat("\<C-G>U\<Left>", len(text))
  endif
  const back = $"\<Cmd>call cursor(line('.') - {count(text, "\n")}, 1)\<CR>"
  return Pasted(text) .. back .. $"\<Cmd>call cursor(0, col('$') - {stridx(text, "\n")})\<CR>"
enddef

export def Keys(text: string, closers: string): string
  const before = strpart(getline('.'), 0, col('.') - 1)
  var [keys, pasted] = ['', '']
  for piece in split(text, '\n\@=')
    const [_, start, words; _] = matchlist(piece, '^\(\n\=\s*\)\(.*\)')
    if MayWrap(piece[0] == "\n" ? piece[1 :] : before .. piece)
      keys ..= Pasted(pasted .. start) .. Typed(words)
      pasted = ''
    else
      pasted ..= piece
    endif
  endfor
  return keys .. Pasted(pasted) .. Paired(closers)
enddef
