vim9script
# One connection to each workspace's daemon. The shim replaces a daemon that has gone, and restores its files.
import autoload 'snek/config.vim'
import autoload 'snek/mirror.vim'
import autoload 'snek/notice.vim'
import autoload 'snek/suggestion.vim'

const MARKERS = ['.snek', '.git', '.hg', '.jj', '.svn']
const RETRY_SECONDS = 5

# A connection's epoch rises with each shim. Files that were sent to an earlier one are gone.
var by_root: dict<dict<any>>

def MarkedRoot(folder: string): string
  if indexof(MARKERS, (_, marker) => getftype($'{folder}/{marker}') != '') >= 0
    return folder
  endif
  const parent = fnamemodify(folder, ':h')
  return parent == folder ? '' : MarkedRoot(parent)
enddef

# Returns the connection for a file's workspace. Any other buffer belongs to the current folder's.
export def For(path: string): dict<any>
  const root = resolve((path =~ '^/' ? MarkedRoot(fnamemodify(path, ':h')) : '') ?? MarkedRoot(getcwd()) ?? getcwd())
  if !has_key(by_root, root)
    by_root[root] = {root: root, job: null_job, epoch: 0, retry_at: 0, status: {}, cause: '', told: ''}
  endif
  return by_root[root]
enddef

export def IsRunning(connection: dict<any>): bool
  return connection.job != null_job && ch_status(connection.job) == 'open'
enddef

export def Notify(connection: dict<any>, method: string, params: dict<any>)
  if IsRunning(connection)
    # The shim may have ended a moment ago, which its exit reports.
    silent! ch_sendexpr(connection.job, {method: method, params: params})
  endif
enddef

def Fail(connection: dict<any>, problem: string)
  extend(connection, {job: null_job, retry_at: localtime() + RETRY_SECONDS, status: {error: problem}})
  if connection.told != problem
    connection.told = problem
    notice.Warn('snek: ' .. problem)
  endif
enddef

def Receive(connection: dict<any>, message: dict<any>)
  const method: string = get(message, 'method', '')
  if method == 'snek/suggestion'
    suggestion.Receive(connection, message.params)
  elseif method == 'snek/fileStatus'
    mirror.Exclude(message.params.uri, message.params.excluded)
  elseif method == 'snek/statusChanged'
    connection.status = message.params
    redrawstatus
  elseif method == 'window/showMessage'
    notice.Warn(message.params.message)
  endif
enddef

def Ended(connection: dict<any>, job: job, _: number)
  if connection.job == job && v:exiting == null
    Fail(connection, connection.cause ?? 'the connection ended; see :Snek doctor')
  endif
enddef

# Connects without blocking, unless it is too soon after a failure. Returns whether messages can be sent.
export def Connect(connection: dict<any>): bool
  if connection.job != null_job && job_status(connection.job) == 'run'
    return true
  elseif localtime() < connection.retry_at
    return false
  endif
  const shim = config.Program('snek-shim')
  if shim == ''
    Fail(connection, 'snek-shim is missing: run `make build`, or set g:snek.bin_dir')
    return false
  endif
  connection.epoch += 1
  connection.cause = ''
  connection.job = job_start([shim, '--workspace-dir', connection.root], {
    in_mode: 'lsp',
    out_mode: 'lsp',
    err_mode: 'nl',
    noblock: true,
    out_cb: (_, message) => Receive(connection, message),
    err_cb: (_, cause) => extend(connection, {cause: cause}),
    exit_cb: function(Ended, [connection]),
  })
  const params = {
    processId: getpid(),
    clientInfo: {name: 'Vim'},
    capabilities: {general: {positionEncodings: ['utf-8']}, experimental: {snekPush: true}},
    initializationOptions: config.settings,
  }
  silent! ch_sendexpr(connection.job, {method: 'initialize', params: params}, {callback: (_, _) => 0})
  Notify(connection, 'initialized', {})
  return true
enddef
