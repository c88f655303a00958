#!/usr/bin/env bash
# Builds bin/snek and bin/snek-shim.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
need_go

version=dev
if [ -e .git ]; then
  version=$(git describe --tags --always --dirty 2>/dev/null || echo dev)
fi

# `go build` touches its output even when nothing changed, so it writes to a staging folder.
# A changed program replaces the old one by rename, which a running daemon survives.
mkdir -p bin "$tools/build"
CGO_ENABLED=0 go build -ldflags "-s -w -X main.version=$version" -o "$tools/build/snek" ./server/cmd/snek
CGO_ENABLED=0 go build -ldflags "-s -w -X main.version=$version" -o "$tools/build/snek-shim" ./shim
for program in snek snek-shim; do
  if ! cmp -s "$tools/build/$program" "bin/$program"; then
    cp "$tools/build/$program" "bin/.$program.$$"
    mv -f "bin/.$program.$$" "bin/$program"
    echo "built bin/$program ($version)"
  fi
done
