# snek's shell integration for bash 4.4 or later. It marks prompts and commands (OSC 133) and
# reports the folder (OSC 7). Load it at the end of ~/.bashrc: eval "$(snek term init bash)"
if [[ $- == *i* && -z ${__snek_loaded-} ]]; then
  __snek_loaded=1 __snek_osc='' __snek_pwd='' __snek_url=''

  # Runs before the user's prompt hooks, and hands the exit status on to them.
  __snek_before() {
    local status=$?
    [[ -z $__snek_osc ]] || builtin printf '\e]%s;D;%s\a' "$__snek_osc" "$status"
    return "$status"
  }

  # Runs after them, since they may set the prompt anew.
  __snek_after() {
    local status=$?
    if [[ -z $__snek_osc ]]; then
      # If other software sends the marks, snek's go under a number that terminals ignore.
      __snek_osc=133
      [[ "${PS0-}${PS1-}${PROMPT_COMMAND[*]}$(declare -f)" != *"]$__snek_osc;"* ]] || __snek_osc=7633
    fi
    local mark="\\e]$__snek_osc;"
    local start="\\[${mark}A\\a\\]" more="\\[${mark}A;k=s\\a\\]" end="\\[${mark}B\\a\\]" run="${mark}C\\a"
    # Neovim reads the command from the screen a moment late, when `clear` may have erased it.
    if [[ -n ${NVIM-} ]] && shopt -q promptvars; then run="${mark}C;history_url=\$(__snek_history)\a"; fi
    PS0=${PS0-} PS1=${PS1-} PS2=${PS2-}
    PS1=${PS1//"$start"/} PS2=${PS2//"$more"/}
    PS0=${PS0//"$run"/}$run PS1=$start${PS1//"$end"/}$end PS2=$more${PS2//"$end"/}$end
    [[ $PWD == "$__snek_pwd" ]] || __snek_encode "$PWD"
    __snek_pwd=$PWD
    builtin printf '\e]7;file://%s%s\a' "$HOSTNAME" "$__snek_url"
    return "$status"
  }

  # Runs in a subshell.
  __snek_history() {
    local entry
    entry=$(HISTTIMEFORMAT='' builtin history 1)
    entry=${entry#*[0-9][ *] }
    __snek_encode "${entry:0:1000}"
    builtin printf %s "$__snek_url"
  }

  # Sets __snek_url to its argument, percent-encoded.
  __snek_encode() {
    local LC_ALL=C at byte
    __snek_url=''
    for ((at = 0; at < ${#1}; at++)); do
      byte=${1:at:1}
      if [[ $byte != [a-zA-Z0-9/._~-] ]]; then
        builtin printf -v byte %d "'$byte"
        builtin printf -v byte %%%02X $((byte & 255))
      fi
      __snek_url+=$byte
    done
  }

  # Before 5.1, bash runs only the first element of an array.
  if [[ $(declare -p PROMPT_COMMAND 2>/dev/null) == 'declare -a'* ]] && ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501)); then
    PROMPT_COMMAND=(__snek_before "${PROMPT_COMMAND[@]}" __snek_after)
  else
    PROMPT_COMMAND=__snek_before$'\n'${PROMPT_COMMAND-}$'\n'__snek_after
  fi
  # Another bash would inherit these without the functions.
  export -n PROMPT_COMMAND PS0
fi
