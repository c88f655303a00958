# How snek's two programs are compiled. Source it from the repository's root.
# shellcheck shell=bash

# snek_version prints git's name for the checkout, or "dev".
snek_version() {
  if [ ! -e .git ] || ! git describe --tags --always --dirty 2>/dev/null; then
    echo dev
  fi
}

# committed_sources prints git's ids for what the programs are made of, or nothing outside git.
committed_sources() {
  [ ! -e .git ] || git ls-tree HEAD go.mod go.sum server shim 2>/dev/null || true
}

# compile FOLDER VERSION writes both programs, for $GOOS and $GOARCH.
compile() {
  local flags="-s -w -X main.version=$2"
  CGO_ENABLED=0 go build -ldflags "$flags" -o "$1/snek" ./server/cmd/snek
  CGO_ENABLED=0 go build -ldflags "$flags" -o "$1/snek-shim" ./shim
}
