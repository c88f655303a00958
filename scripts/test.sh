#!/usr/bin/env bash
# Runs every test on the newest Neovim, then the editor tests on each older one.
# With CI set, a missing Neovim series or race detector is a failure instead of a notice.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
need_go

lacking() {
  [ -z "${CI:-}" ] || die "$@"
  say "$@"
}

source scripts/shells.sh
need_shells || lacking "zsh, fish, tmux or less is missing, so some terminal tests will be skipped. Install them, or micromamba."

source scripts/python.sh
need_python || lacking "The Python package will not be tested. Install micromamba to have its tools fetched."

source scripts/servers.sh
need_servers || lacking "The language servers could not be installed, so their tests will be skipped. Install micromamba to have them fetched."

source scripts/vim.sh
need_vim || lacking "Vim 9 is missing, so its plugin will not be tested. Install it, or micromamba."

# Helix and Emacs are large, so only CI fetches them. Elsewhere their tests run if they are installed.
PATH="$PATH:$tools/editors/bin"
if [ -n "${CI:-}" ] && ! { command -v hx && command -v emacs; } >/dev/null; then
  conda_install editors helix emacs
fi

editors=()
for series in "${nvim_series[@]}"; do
  if program=$(nvim_of_series "$series"); then
    editors+=("$program")
  else
    lacking "Neovim $series is missing and will not be tested. Install micromamba to have it fetched."
  fi
done
if [ ${#editors[@]} -eq 0 ]; then
  program=$(any_nvim)
  editors=("$program")
fi

# Go's test cache cannot see the programs and Lua files that the end-to-end tests run.
flags=(-count=1)
if [ "$(go env GOOS)" = darwin ]; then
  flags+=(-race)
elif command -v "$(go env CC)" >/dev/null; then
  export CGO_ENABLED=1
  flags+=(-race)
else
  lacking "The race detector needs a C compiler and will be off. Install gcc to turn it on."
fi

packages=(./...)
for program in "${editors[@]}"; do
  echo "testing ${packages[*]} with $("$program" --version | sed -n 1p)"
  NVIM_BIN=$program go test "${flags[@]}" "${packages[@]}"
  packages=(./server/internal/nvimui/... ./server/e2e/editor/... ./server/e2e/nextedit/... ./server/e2e/terminal/...)
done
