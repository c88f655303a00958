vim9script
# Keeps the daemon's copy of a buffer equal to it, by sending whole changed lines.
import autoload 'snek/client.vim'

# A longer line is sent as one opaque byte, and gets no suggestions.
export const MAX_LINE_BYTES = 32768
# What the daemon takes for a byte that is not text.
const OPAQUE = "\x7f"

# By buffer number. `sent` counts the daemon's lines and `lines` the buffer's. Of these, the first `head` and
# the last `tail` are known to be the same in both.
var files: dict<dict<any>>

# Versions never repeat, so an answer for a closed file cannot fit a reopened one.
var last_version = 0

export def Of(buf: number): dict<any>
  return get(files, buf, {})
enddef

def NameOf(buf: number): string
  return bufname(buf) == '' ? '' : getbufinfo(buf)[0].name
enddef

def UriOf(buf: number): string
  const name = NameOf(buf)
  if name == ''
    return $'untitled:{buf}'
  endif
  const escaped = range(len(name))
    ->mapnew((_, at) => strpart(name, at, 1))
    ->map((_, byte) => char2nr(byte) < 128 && byte =~ '[[:alnum:]/._~:-]' ? byte : printf('%%%02X', char2nr(byte)))
  return (name =~ '^/' ? 'file://' : '') .. join(escaped, '')
enddef

# Keeps a line's byte columns. Vim gives a NUL as a line feed, and JSON would widen an invalid byte.
def Sendable(line: string): string
  if len(line) >= MAX_LINE_BYTES
    return OPAQUE
  elseif line !~ "[\r\n\u0080-\u00ff]"
    return line
  endif
  return mapnew(line, (_, char) => len(char) == 1 && char =~ "[\r\n\u0080-\u00ff]" ? OPAQUE : char)
enddef

def Read(buf: number, first: number, last: number): string
  return getbufline(buf, first, last)->map((_, line) => Sendable(line) .. "\n")->join('')
enddef

# Only the numbers are used: when Vim calls a listener, the text may hold a later change already.
def Record(buf: number, _: number, _: number, _: number, changes: list<dict<number>>)
  final file = files[buf]
  for change in changes
    file.head = min([file.head, change.lnum - 1])
    file.tail = min([file.tail, max([file.lines - change.end + 1, 0])])
    file.lines += change.added
  endfor
enddef

export def IsOpen(file: dict<any>): bool
  return client.IsRunning(file.connection) && file.epoch == file.connection.epoch
enddef

# Tells whether the buffer is ahead of the version that was last sent.
export def IsChanged(file: dict<any>): bool
  return file.tick != getbufvar(file.buf, 'changedtick')
enddef

# Sends what has changed, opening the file first if need be. Returns whether the view went with it.
export def Flush(file: dict<any>, view: dict<any> = {}): bool
  if !client.Connect(file.connection) || IsOpen(file) && !IsChanged(file)
    return false
  endif
  listener_flush(file.buf)
  last_version += 1
  const count: number = getbufinfo(file.buf)[0].linecount
  const was_open = IsOpen(file)
  var document: dict<any> = {uri: file.uri, version: last_version}
  if !was_open
    extend(document, {languageId: getbufvar(file.buf, '&filetype'), text: Read(file.buf, 1, count)})
    client.Notify(file.connection, 'textDocument/didOpen', {textDocument: document})
  else
    # Emptying a buffer leaves a line that no listener hears of.
    const head: number = file.lines == count ? file.head : 0
    const tail: number = file.lines == count ? max([min([file.tail, file.sent - head, count - head]), 0]) : 0
    const change = {
      range: {start: {line: head, character: 0}, end: {line: file.sent - tail, character: 0}},
      text: Read(file.buf, head + 1, count - tail),
    }
    client.Notify(file.connection, 'textDocument/didChange',
      {textDocument: document, contentChanges: [change], view: view ?? null})
  endif
  extend(file, {version: last_version, epoch: file.connection.epoch, tick: getbufvar(file.buf, 'changedtick')})
  extend(file, {sent: count, lines: count, head: count, tail: count})
  return was_open && !empty(view)
enddef

# Stops mirroring. If the buffer has a new name, the daemon forgets what was typed under the old one.
export def Close(buf: number)
  if !has_key(files, buf)
    return
  endif
  listener_flush(buf)
  const file = remove(files, buf)
  listener_remove(file.listener)
  if IsOpen(file) && NameOf(buf) != file.name
    client.Notify(file.connection, 'workspace/didRenameFiles', {files: [{oldUri: file.uri, newUri: UriOf(buf)}]})
  endif
  if IsOpen(file)
    client.Notify(file.connection, 'textDocument/didClose', {textDocument: {uri: file.uri}})
  endif
enddef

# Closes each renamed buffer, so that it is judged again, and sends the changes of all but the current one.
export def FlushOthers()
  for file in values(files)
    if !bufloaded(file.buf) || NameOf(file.buf) != file.name
      Close(file.buf)
    elseif file.buf != bufnr() && IsOpen(file)
      Flush(file)
    endif
  endfor
enddef

# Returns a buffer's mirror, starting one if need be.
export def Attach(buf: number): dict<any>
  if !has_key(files, buf)
    const name = NameOf(buf)
    files[buf] = {
      buf: buf, name: name, uri: UriOf(buf), connection: client.For(name), listener: listener_add(Record, buf),
      excluded: '', epoch: 0, version: 0, tick: 0, sent: 0, lines: 0, head: 0, tail: 0,
    }
  endif
  return files[buf]
enddef

export def Exclude(uri: string, reason: string)
  for file in values(files)->filter((_, open) => open.uri == uri)
    file.excluded = reason
  endfor
enddef
