#!/usr/bin/env bash
# usage: run.sh demo|bench|fit|soak|picture [FLAG...]
# Runs a program from server/e2e with a supported Neovim.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
need_go

if [ "$1" = bench ]; then
  source scripts/servers.sh
  need_servers || say "gopls could not be installed, which the section 'servers' needs. Install it, or micromamba."
fi

NVIM_BIN=$(any_nvim)
export NVIM_BIN
CGO_ENABLED=0 go build -o "$tools/build/$1" "./server/e2e/$1"
exec "$tools/build/$1" "${@:2}"
