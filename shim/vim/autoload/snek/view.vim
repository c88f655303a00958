vim9script
# Decides where snek works, and tells the daemon where the user is.
import autoload 'snek/client.vim'
import autoload 'snek/config.vim'
import autoload 'snek/mirror.vim'

const MAX_BUFFER_BYTES = 8 * 1024 * 1024

# The switch behind :Snek toggle.
export var enabled = true

# What was last reported, so that the same is not sent twice.
var reported: dict<any>

export def IsTyping(): bool
  return mode() == 'i'
enddef

# Tells whether the current buffer gets suggestions. An encrypted one never leaves the editor.
export def IsOn(): bool
  const filetypes: dict<any> = config.options.filetypes
  const wanted = !empty(get(b:, 'snek_enabled', get(filetypes, &filetype, filetypes['*'])))
  const editable = &buftype == '' && &modifiable && getbufvar('%', '&key', '') == '' && &encoding == 'utf-8'
  return enabled && wanted && editable && line2byte(line('$')) <= MAX_BUFFER_BYTES
enddef

def Describe(file: dict<any>): dict<any>
  const typing = IsTyping()
  # A macro would record the key that accepts, not the text.
  const automatic = !config.options.manual && !empty(config.options.modes[typing ? 'insert' : 'normal'])
    && !&paste && mode() != 'R' && reg_executing() .. reg_recording() == '' && col('$') <= mirror.MAX_LINE_BYTES
  return {
    uri: file.uri,
    position: {line: line('.') - 1, character: col('.') - 1},
    typing: typing,
    ghost: automatic && typing,
    edits: automatic,
    top: line('w0') - 1,
    bottom: line('w0') + winheight(0) - 2,
    rows: max([winheight(0) - 2, 1]),
    # Vim cannot tell a chosen 'noexpandtab' from its default, but make insists on tabs.
    formattingOptions: {insertSpaces: &expandtab, tabSize: shiftwidth(), default: !&expandtab && &filetype != 'make'},
  }
enddef

# Sends every unsent change, and the view if it is new. Returns the current buffer's mirror, if it has one.
export def Report(): dict<any>
  mirror.FlushOthers()
  if !IsOn()
    mirror.Close(bufnr())
  endif
  final file = IsOn() ? mirror.Attach(bufnr()) : {}
  if !empty(reported) && (empty(file) || file.connection isnot reported.connection)
    client.Notify(reported.connection, 'snek/view', {uri: ''})
    reported = {}
  endif
  if !empty(file)
    const view = Describe(file)
    const known = mirror.IsOpen(file) && get(reported, 'view', {}) == view
    if !mirror.Flush(file, view) && !known
      client.Notify(file.connection, 'snek/view', view)
    endif
    reported = {connection: file.connection, view: view}
  endif
  return file
enddef

# Asks now for 'ghost' text or an 'edit'.
export def Trigger(kind: string): bool
  final file = Report()
  if empty(file) || !mirror.IsOpen(file) || file.excluded != '' || col('$') > mirror.MAX_LINE_BYTES
    return false
  endif
  client.Notify(file.connection, 'snek/trigger', {view: Describe(file), kind: kind})
  return true
enddef
