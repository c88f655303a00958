vim9script
# The functions for users' mappings and statuslines. Each action returns whether it did anything.
import autoload 'snek/accept.vim'
import autoload 'snek/mirror.vim'
import autoload 'snek/suggestion.vim'
import autoload 'snek/view.vim'

export def Accept(): bool
  return accept.Request('all')
enddef

export def AcceptWord(): bool
  return accept.Request('word')
enddef

export def AcceptLine(): bool
  return accept.Request('line')
enddef

export def Dismiss(): bool
  return suggestion.Dismiss()
enddef

export def Next(): bool
  return suggestion.Cycle(1)
enddef

export def Previous(): bool
  return suggestion.Cycle(-1)
enddef

export def Trigger(): bool
  return view.Trigger('ghost')
enddef

# Asks for a next edit, or accepts the one that is shown.
export def Predict(): bool
  const shown = suggestion.Current()
  const wanted = !empty(shown) && (shown.kind == 'edit' || shown.manual)
  return wanted ? accept.Request('all', true) : view.Trigger('edit')
enddef

export def IsVisible(): bool
  return !empty(suggestion.Current())
enddef

# Returns a few words that hold nothing that a statusline would interpret.
export def Statusline(): string
  const file = mirror.Of(bufnr())
  if !view.IsOn() || get(file, 'excluded', '') != ''
    return 'snek off'
  endif
  const status: dict<any> = empty(file) ? {} : file.connection.status
  const provider = get(status, 'provider', '')->substitute('[^[:alnum:]-]', '', 'g')
  const failing = get(status, 'error', '') != ''
  return provider == '' ? (failing ? 'snek !' : 'snek …') : 'snek ' .. provider .. (failing ? ' !' : '')
enddef
