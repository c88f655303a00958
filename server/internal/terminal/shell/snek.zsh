# snek's shell integration for zsh. It marks prompts and commands (OSC 133) and reports the
# folder (OSC 7). Load it at the end of ~/.zshrc: eval "$(snek term init zsh)"
if [[ -o interactive && -z ${__snek_loaded-} ]]; then
  typeset -g __snek_loaded=1 __snek_osc=

  # Sets REPLY to its argument, percent-encoded.
  __snek_encode() {
    emulate -L zsh -o extended_glob -o no_multibyte
    local MATCH MBEGIN MEND
    REPLY=${1//(#m)[^a-zA-Z0-9\/._~-]/%${(l:2::0:)$(([##16]#MATCH))}}
  }

  __snek_before() {
    local code=$?
    [[ -z $__snek_osc ]] || builtin printf '\e]%s;D;%s\a' "$__snek_osc" "$code"
  }

  # Runs after the user's prompt hooks, since they may set the prompt anew.
  __snek_after() {
    local percent=${options[promptpercent]} REPLY
    emulate -L zsh
    if [[ -z $__snek_osc ]]; then
      # If other software sends the marks, snek's go under a number that terminals ignore.
      __snek_osc=133
      [[ "$PS1${(v)functions}" != *"]$__snek_osc;"* ]] || __snek_osc=7633
    fi
    if [[ $percent == on ]]; then
      local mark=$'%{\e]'$__snek_osc
      local start=$mark$';A\a%}' more=$mark$';A;k=s\a%}' end=$mark$';B\a%}' ended=$'%{\e]7633;D;%?\a%}'
      PS1=$start${${PS1//$start}//$end}$end PS2=$more${${PS2//$more}//$end}$end
      # zsh prints this sign before it runs any hook, and the sign is no part of the output.
      PROMPT_EOL_MARK=$ended${${PROMPT_EOL_MARK-%B%S%#%s%b}//$ended}
    fi
    __snek_encode $PWD
    builtin printf '\e]7;file://%s%s\a' "$HOST" "$REPLY"
    __snek_hook
  }

  __snek_run() {
    emulate -L zsh
    local REPLY
    __snek_encode "${${1:-$3}[1,1000]}"
    builtin printf '\e]%s;C;cmdline_url=%s\a' "$__snek_osc" "$REPLY"
  }

  # Puts snek's hooks around the user's.
  __snek_hook() {
    emulate -L zsh
    typeset -ga precmd_functions preexec_functions
    precmd_functions=(__snek_before ${precmd_functions:#__snek_(before|after)} __snek_after)
    preexec_functions=(${preexec_functions:#__snek_run} __snek_run)
  }
  __snek_hook
fi
