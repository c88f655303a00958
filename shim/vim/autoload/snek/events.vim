vim9script
# Connects Vim's events to the rest of the plugin.
import autoload 'snek/command.vim'
import autoload 'snek/config.vim'
import autoload 'snek/draw.vim'
import autoload 'snek/keys.vim'
import autoload 'snek/mirror.vim'
import autoload 'snek/notice.vim'
import autoload 'snek/suggestion.vim'
import autoload 'snek/view.vim'

var report_is_due = false

def Report(_: number)
  report_is_due = false
  view.Report()
  suggestion.Refresh()
enddef

# Corrects the drawing at once, and tells the daemon once the screen is drawn, so that a key's echo waits for nothing.
export def Follow()
  suggestion.Refresh()
  if !report_is_due
    report_is_due = true
    timer_start(0, Report)
  endif
enddef

export def Start()
  const given: any = get(g:, 'snek', {})
  for problem in type(given) == v:t_dict ? config.Load(given) : ['g:snek must be a dictionary']
    notice.Warn('snek: ' .. problem)
  endfor
  if &encoding != 'utf-8'
    notice.Warn('snek: put `set encoding=utf-8` in your vimrc')
  endif
  draw.DefineHighlights()
  keys.MapPermanent()
  command! -nargs=* -complete=custom,snek#command#Complete Snek command.Run(<q-args>)
  augroup snek
    autocmd!
    autocmd BufUnload,BufReadPost,FileType * mirror.Close(str2nr(expand('<abuf>')))
    autocmd TextChanged * draw.ClearRestored()
    # ModeChanged also sees Ctrl-C, which skips InsertLeave.
    autocmd TextChanged,TextChangedI,TextChangedP,CursorMoved,CursorMovedI,ModeChanged,WinScrolled * Follow()
    autocmd VimEnter,BufEnter,WinEnter,BufFilePost,BufWritePost,FileChangedShellPost,CompleteDone * Follow()
    # Vim counts the columns of inline text, which would move where a line wraps.
    autocmd InsertCharPre * draw.Clear()
    autocmd BufLeave * keys.Release()
    autocmd ColorScheme * draw.DefineHighlights()
  augroup END
enddef
