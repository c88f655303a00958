vim9script
# The :Snek command.
import autoload 'snek/client.vim'
import autoload 'snek/config.vim'
import autoload 'snek/events.vim'
import autoload 'snek/notice.vim'
import autoload 'snek/view.vim'

# The arguments of the snek program for each subcommand that runs it.
const PROGRAM_ARGUMENTS = {
  doctor: ['doctor', '--from-editor'],
  log: ['log'],
  model: ['model', 'use'],
  restart: ['stop'],
  stats: ['stats'],
  status: ['status'],
}

export def Complete(_: string, _: string, _: number): string
  return keys(PROGRAM_ARGUMENTS)->add('toggle')->sort()->join("\n")
enddef

def Toggle(argument: string)
  if argument == 'buffer'
    b:snek_enabled = !view.IsOn()
  else
    view.enabled = !view.enabled
  endif
  events.Follow()
  echo argument == 'buffer' ? $'snek is {b:snek_enabled ? "on" : "off"} in this buffer' : $'snek is {view.enabled ? "on" : "off"}'
enddef

# Runs snek for the current workspace, and shows its output as it comes in a window that `q` closes.
def Show(arguments: list<string>)
  const snek = config.Program('snek')
  if snek == ''
    notice.Warn('snek: snek is missing: run `make build`, or set g:snek.bin_dir')
    return
  endif
  const command = [snek, '--workspace-dir', client.For(expand('%:p')).root] + arguments
  botright :12new
  setlocal buftype=nofile bufhidden=wipe noswapfile nomodeline
  nnoremap <special> <buffer> <nowait> q <Cmd>close<CR>
  const output = {out_io: 'buffer', out_buf: bufnr(), out_modifiable: false, err_io: 'out', stoponexit: ''}
  const job = job_start(command, output)
  silent! ch_sendraw(job, json_encode(config.settings))
  silent! ch_close_in(job)
enddef

export def Run(arguments: string)
  const [_, name, argument; _] = matchlist(arguments ?? 'status', '^\s*\(\S*\)\s*\(.\{-}\)\s*$')
  if name == 'toggle'
    Toggle(argument)
  elseif has_key(PROGRAM_ARGUMENTS, name)
    Show(PROGRAM_ARGUMENTS[name] + (argument == '' ? [] : ['--', argument =~ '^\~' ? expand('~') .. argument[1 :] : argument]))
  else
    notice.Warn($'snek: no command {name}; use {Complete("", "", 0)->split()->join(", ")}')
  endif
enddef
