vim9script
# Maps the keys only while there is something for them to do. At other times a key does whatever it did before.
import autoload 'snek.vim'
import autoload 'snek/config.vim'
import autoload 'snek/draw.vim'
import autoload 'snek/suggestion.vim'

const ACTIONS: dict<func(): bool> = {
  accept: (): bool => snek.Accept(),
  accept_word: (): bool => snek.AcceptWord(),
  accept_line: (): bool => snek.AcceptLine(),
  dismiss: (): bool => snek.Dismiss(),
  next: (): bool => snek.Next(),
  previous: (): bool => snek.Previous(),
  trigger: (): bool => snek.Trigger(),
  predict: (): bool => snek.Predict(),
}

# The actions that each kind of suggestion answers to.
const BY_KIND = {
  ghost: ['accept', 'accept_word', 'accept_line', 'dismiss', 'next', 'previous'],
  edit: ['accept', 'accept_word', 'accept_line', 'dismiss'],
}

# Vim counts the columns of a preview's inline text, so it is taken away while one of these moves the cursor.
const VERTICAL_KEYS = {n: ['j', 'k', '<Up>', '<Down>'], i: ['<Up>', '<Down>']}

# The buffer, mode and kind that the keys are mapped for.
var claim: list<any>
# Each mapped key with its action, and the mapping that it had, as maparg() gave it.
var mapped: list<dict<any>>

def Code(key: string): string
  return eval('"' .. escape(key, '\"')->substitute('<[^<>]\+>', '\\&', 'g') .. '"')
enddef

def IsOurs(found: dict<any>): bool
  return get(found, 'rhs', '') =~ '^<Cmd>call snek#keys#'
enddef

# Gives the keys back. Vim can unmap only in the current buffer, so this must run before it is left.
export def Release()
  if !empty(claim) && claim[0] == bufnr()
    # A mapping that someone made meanwhile stays.
    filter(mapped, (_, entry) => IsOurs(maparg(entry.key, claim[1], false, true)))
    for entry in mapped
      execute $'silent! {claim[1]}unmap <special> <buffer> {escape(entry.key, "|")}'
    endfor
    for entry in filter(mapped, (_, each) => get(each.shadowed, 'buffer', 0) == 1 && !IsOurs(each.shadowed))
      mapset(claim[1], false, entry.shadowed)
    endfor
  endif
  [claim, mapped] = [[], []]
enddef

def SnippetWants(key: string): bool
  const direction = get({"\t": 1, "\<S-Tab>": -1}, Code(key), 0)
  const ultisnips = direction > 0 ? 'UltiSnips#CanJumpForwards' : 'UltiSnips#CanJumpBackwards'
  return direction != 0 && (exists('*vsnip#jumpable') && !empty(call('vsnip#jumpable', [direction]))
    || exists('*' .. ultisnips) && !empty(call(ultisnips, [])))
enddef

# Runs a key's action. If it has none now, or is Esc, the key is pressed again, unmapped.
export def Press(key: string, action: string)
  const is_escape = Code(key) == "\<Esc>"
  if action != '' && !SnippetWants(key) && ACTIONS[action]() && !is_escape
    return
  endif
  Release()
  draw.Clear()
  timer_start(0, (_) => suggestion.Refresh())
  feedkeys(Code(key), IsOurs(maparg(key, mode(), false, true)) ? 'in' : 'im')
  if mode() == 'n'
    feedkeys((v:register == '"' ? '' : '"' .. v:register) .. (v:count > 0 ? v:count : ''), 'in')
  endif
enddef

def Map(command: string, key: string, action: string)
  const quoted = string(key)->substitute('<', '<lt>', 'g')
  execute escape($"{command} <special> {key} <Cmd>call snek#keys#Press({quoted}, '{action}')<CR>", '|')
enddef

def Note(key: string, action: string)
  if indexof(mapped, (_, entry) => entry.key == key) < 0
    mapped->add({key: key, action: action, shadowed: maparg(key, mode(), false, true)})
  endif
enddef

# Takes the keys for a kind of suggestion in the current buffer and mode.
export def Claim(kind: string)
  if claim == [bufnr(), mode(), kind]
    return
  endif
  Release()
  claim = [bufnr(), mode(), kind]
  for action in BY_KIND[kind]
    # In insert mode Esc must leave the mode, and that dismisses ghost text.
    for key in config.Keys(action)->copy()->filter((_, name) => mode() != 'i' || name !=? '<Esc>')
      # A mapping of an Alt key also catches a Latin-1 letter, unless that has one of its own, made later.
      if key =~? '^<[MA]-[!-~]>$'
        Note(nr2char(char2nr(key[3]) + 128), '')
      endif
      Note(key, action)
    endfor
  endfor
  for key in kind == 'edit' ? VERTICAL_KEYS[mode()] : []
    Note(key, '')
  endfor
  # A mapping of Tab also catches Ctrl-I, unless that has one of its own, made earlier.
  if indexof(mapped, (_, entry) => entry.key ==? '<Tab>') >= 0 && maparg('<C-I>', mode(), false, true)->get('lhs', '') != '<C-I>'
    Note('<C-I>', '')
  endif
  for entry in copy(mapped)->reverse()
    # Esc must wait, since it also starts the codes of a terminal's special keys.
    Map($'{mode()}noremap <buffer>{entry.key ==? "<Esc>" ? "" : " <nowait>"}', entry.key, entry.action)
  endfor
enddef

# Runs an action for a <Plug> mapping.
export def Run(action: string)
  ACTIONS[action]()
enddef

# Maps the <Plug> names, and the keys that ask for a suggestion. The default for predict yields to the user's mapping.
export def MapPermanent()
  for action in keys(ACTIONS)
    for mode in ['i', 'n']
      execute $"{mode}noremap <special> <Plug>(snek-{tr(action, '_', '-')}) <Cmd>call snek#keys#Run('{action}')<CR>"
    endfor
  endfor
  for action in ['trigger', 'predict']
    for key in config.Keys(action)->copy()->filter((_, name) => name !=? '<C-L>' || maparg(name, 'i') == '')
      Map('inoremap', key, action)
    endfor
  endfor
enddef
