vim9script
# One-line messages that never cause a hit-enter prompt.

const GAP_MS = 2000

var queue: list<string>

def ShowFirst(_: number)
  const text = queue[0]
  redraw
  echohl WarningMsg
  echomsg strdisplaywidth(text) < v:echospace ? text : matchstr(text, $'^.*\%<{v:echospace - 1}v') .. '…'
  echohl None
  timer_start(GAP_MS, (timer) => {
    remove(queue, 0)
    if !empty(queue)
      ShowFirst(timer)
    endif
  })
enddef

export def Warn(text: string)
  const line = substitute(text, '[[:cntrl:]]\+', ' ', 'g')
  if index(queue, line) < 0 && len(add(queue, line)) == 1
    timer_start(0, ShowFirst)
  endif
enddef
