#!/usr/bin/env bash
# Regenerates the Go code of the WebSocket's binary frames.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
source scripts/python.sh
need_go
need_python || die "protoc is missing. Install micromamba to have it fetched."

go build -o "$tools/protoc-gen-go" google.golang.org/protobuf/cmd/protoc-gen-go
cd server/internal/terminal/serve/terminalpb
"$tools/python/bin/protoc" --plugin="$tools/protoc-gen-go" --go_out=. --go_opt=paths=source_relative terminal.proto
