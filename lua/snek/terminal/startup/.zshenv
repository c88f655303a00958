# Loads snek's integration into a zsh in Neovim's :terminal, and gives the user's ZDOTDIR back. See ../integration.lua.
# `:terminal zsh` is one zsh that runs another, and the inner one does this.
if [[ ${ZSH_EXECUTION_STRING-} != (|*/)zsh(| -[il]| -il| -li| --login) ]]; then
  if [[ -n ${SNEK_ZDOTDIR-} ]]; then ZDOTDIR=$SNEK_ZDOTDIR; else unset ZDOTDIR; fi
  unset SNEK_ZDOTDIR
  [[ ! -r ${ZDOTDIR-$HOME}/.zshenv ]] || source "${ZDOTDIR-$HOME}/.zshenv"
  if [[ -o interactive ]]; then
    eval "$("$SNEK_PROGRAM" term init zsh)"
    # .zshrc comes later, and may assign to the lists of hooks.
    zmodload zsh/sched && sched +0 __snek_after
  fi
fi
