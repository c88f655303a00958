# Finds or installs the Vim that its plugin is checked and tested with. Source it after toolchain.sh.
# shellcheck shell=bash

# need_vim makes `vim` a Vim that can run the plugin. It fails if none can be installed.
need_vim() {
  local check='if has("patch-9.0.1000") && has("textprop") && has("job") && !has("nvim") | quit | endif'
  vim -u NONE -i NONE -es -c "$check" -c cquit </dev/null 2>/dev/null && return
  [ -x "$tools/vim/bin/vim" ] || conda_install vim vim || return
  # A folder of its own, so that the environment's other programs hide none of the user's.
  mkdir -p "$tools/vim/only"
  ln -sf ../bin/vim "$tools/vim/only/vim"
  PATH="$tools/vim/only:$PATH"
}
