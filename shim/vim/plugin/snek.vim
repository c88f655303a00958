" snek: Tab completion and next-edit prediction. See docs/vim.md.
if exists('g:loaded_snek') || has('nvim')
  finish
elseif !has('patch-9.0.1000') || !has('textprop') || !has('job') || !has('timers')
  echomsg 'snek needs Vim 9.0.1000 or later, with +textprop, +job and +timers'
  finish
endif
let g:loaded_snek = 1

call snek#events#Start()
