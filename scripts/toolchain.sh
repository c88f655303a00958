# Finds or installs the programs that the other scripts need. Source it; it moves to the
# repository's root. Whatever is missing goes into .tools/, from conda-forge.
# shellcheck shell=bash

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
tools="$PWD/.tools"

# The supported Neovim series, newest first.
nvim_series=(0.12 0.11)

say() { printf 'snek: %s\n' "$*" >&2; }

die() {
  say "$@"
  exit 1
}

conda_client() {
  command -v micromamba || command -v mamba || command -v conda
}

# conda_install FOLDER PACKAGE... makes .tools/FOLDER afresh. It fails if there is no conda client.
conda_install() {
  local client prefix="$tools/$1"
  shift
  client=$(conda_client) || return 1
  say "installing $* into $prefix"
  rm -rf "$prefix"
  mkdir -p "$tools"
  "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2 </dev/null
}

# need_go puts a Go toolchain on PATH.
need_go() {
  command -v go >/dev/null && return
  local version
  version=$(sed -n 's/^go \([0-9]*\.[0-9]*\).*/\1/p' go.mod)
  [ -x "$tools/go/bin/go" ] || conda_install go "go-nocgo=$version" ||
    die "Go is missing. Install Go $version or later (https://go.dev/dl/), or micromamba, and run this again."
  PATH="$tools/go/bin:$PATH"
}

# nvim_minor PROGRAM prints 11 for Neovim 0.11, 100 for 1.0, and 0 for anything that does not run.
nvim_minor() {
  { "$1" --version 2>/dev/null || true; } |
    awk -F '[v.]' 'NR == 1 && /^NVIM v/ { minor = $2 * 100 + $3 } END { print minor + 0 }'
}

# nvim_of_series SERIES prints the path of a Neovim of that series, installing it if need be.
nvim_of_series() {
  local program own="$tools/nvim-$1/bin/nvim"
  for program in "$own" nvim; do
    if [ "$(nvim_minor "$program")" = "${1#0.}" ]; then
      command -v "$program"
      return
    fi
  done
  conda_install "nvim-$1" "nvim=$1" && echo "$own"
}

# any_nvim prints the path of a supported Neovim: $NVIM_BIN, the one on PATH, or ours.
any_nvim() {
  local program series oldest="${nvim_series[${#nvim_series[@]} - 1]}"
  local candidates=("${NVIM_BIN:-nvim}")
  for series in "${nvim_series[@]}"; do
    candidates+=("$tools/nvim-$series/bin/nvim")
  done
  for program in "${candidates[@]}"; do
    if [ "$(nvim_minor "$program")" -ge "${oldest#0.}" ]; then
      command -v "$program"
      return
    fi
  done
  nvim_of_series "${nvim_series[0]}" ||
    die "Neovim $oldest or later is missing. Put it on PATH (https://neovim.io/doc/install/), or install micromamba, and run this again."
}
