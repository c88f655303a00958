# Finds or installs the programs that the terminal tests drive. Source it after toolchain.sh.
# shellcheck shell=bash

# need_shells puts zsh, fish, tmux and less on PATH. It fails if one cannot be installed.
need_shells() {
  local program missing=()
  # Last, so that the environment's other programs hide none of the user's.
  PATH="$PATH:$tools/shells/bin"
  for program in zsh fish tmux less; do
    case $(command -v "$program") in
    "" | "$tools"/*) missing+=("$program") ;;
    esac
  done
  for program in ${missing[@]+"${missing[@]}"}; do
    if [ ! -x "$tools/shells/bin/$program" ]; then
      conda_install shells "${missing[@]}"
      return
    fi
  done
}
