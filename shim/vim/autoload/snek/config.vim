vim9script
# Reads g:snek. Every key that is not an option of the plugin is a setting for the daemon.

const DEFAULTS: dict<any> = {
  keys: {
    accept: '<Tab>',
    accept_word: '<S-Tab>',
    accept_line: [],
    dismiss: '<Esc>',
    trigger: [],
    predict: '<C-L>',
    next: '<M-]>',
    previous: '<M-[>',
  },
  manual: false,
  modes: {insert: true, normal: true},
  filetypes: {'*': true},
  bin_dir: '',
}

# The programs' folder in a checkout, an archive and an installation alike.
const BIN = expand('<sfile>:p:h:h:h:h:h') .. '/bin'

export var options: dict<any> = DEFAULTS
export var settings: dict<any> = {}

# Takes the options, and returns their faults. A faulty one keeps its default.
export def Load(given: dict<any>): list<string>
  var problems: list<string>
  options = deepcopy(DEFAULTS)
  settings = {}
  for [name, value] in items(given)
    if !has_key(DEFAULTS, name)
      settings[name] = value
    elseif name == 'manual'
      options.manual = !empty(value)
    elseif name == 'keys' && type(value) != v:t_dict && empty(value)
      options.keys = {}
    elseif type(value) != type(DEFAULTS[name])
      problems->add($'g:snek.{name} must be a {name == "bin_dir" ? "string" : "dictionary"}')
    else
      options[name] = name == 'bin_dir' ? value : extendnew(DEFAULTS[name], value)
    endif
  endfor
  for action in keys(options.keys)->filter((_, key) => !has_key(DEFAULTS.keys, key))
    problems->add($'unknown option keys.{action}; use {keys(DEFAULTS.keys)->sort()->join(", ")}')
  endfor
  return problems
enddef

export def Keys(action: string): list<string>
  const key: any = get(options.keys, action, [])
  return type(key) == v:t_list ? key : type(key) == v:t_string && key != '' ? [key] : []
enddef

# Returns the path of snek or snek-shim: in bin_dir if that is set, else beside the plugin or on PATH.
export def Program(name: string): string
  const folder: string = options.bin_dir
  return folder != '' ? exepath(fnamemodify(folder, ':p') .. name) : exepath($'{BIN}/{name}') ?? exepath(name)
enddef
