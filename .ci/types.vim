vim9script
# Compiles every function of the Vim plugin, which checks its types. Vim itself compiles one only at its first call.

const plugin = expand('<sfile>:p:h:h') .. '/shim/vim'
&runtimepath = plugin
var faults: list<string>

def Attempt(command: string)
  try
    execute command
  catch
    faults->add($'{command}: {v:exception} ({matchstr(v:throwpoint, "line [0-9]*$")})')
  endtry
enddef

for file in glob(plugin .. '/autoload/**/*.vim', false, true)
  Attempt('source ' .. fnameescape(file))
endfor
for name in execute('function')->split("\n")->map((_, line) => matchstr(line, '^def \zs[^(]*'))->filter((_, found) => found != '')
  Attempt('defcompile ' .. name)
endfor
writefile(faults, '/dev/stderr', 'a')
execute 'cquit' min([len(faults), 1])
