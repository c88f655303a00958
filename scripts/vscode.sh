#!/usr/bin/env bash
# usage: vscode.sh lint|test|bench|picture [ARG...]
# Checks the VS Code extension. All but lint run the .vsix of `make dist` in code-server, through Chromium.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
source scripts/vsix.sh
need_node

need_code_server() {
  local version=4.114.0
  compgen -G "$tools/code-server/conda-meta/code-server-$version-*.json" >/dev/null ||
    conda_install code-server "code-server=$version" || die "code-server is missing. Install micromamba, and run this again."
  export CODE_SERVER=$tools/code-server/bin/code-server
}

# conda-forge has no Chromium, so it comes from the system's packages, and unasked only for root or in CI.
need_chromium() {
  local install='apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core'
  CHROMIUM=${CHROMIUM:-$(command -v chromium || command -v chromium-browser || command -v google-chrome || true)}
  if [ -z "$CHROMIUM" ] && command -v apt-get >/dev/null; then
    if [ "$(id -u)" = 0 ]; then
      sh -c "$install" >&2
    elif [ -n "${CI:-}" ]; then
      sudo -n sh -c "$install" >&2
    fi
    CHROMIUM=$(command -v chromium || true)
  fi
  [ -n "$CHROMIUM" ] || die "Chromium is missing. Install it, or name it in CHROMIUM, and run this again."
  export CHROMIUM
}

need_editor() {
  need_go
  need_code_server
  need_chromium
  local target
  target=$(go env GOOS)/$(go env GOARCH)
  DIST=$tools/vscode FORMATS=vsix VERSION=0.0.0 TARGETS=$target scripts/dist.sh >&2
  export SNEK_VSIX=$tools/vscode/snek_0.0.0_${target/\//_}.vsix
}

case ${1:-} in
lint) cd "$extension" && npm run --silent lint ;;
test)
  need_editor
  node --test --test-concurrency=1 --test-reporter=spec "${@:2}" "$extension"/e2e/*.test.mjs
  ;;
bench | picture)
  need_editor
  node "$extension/e2e/$1.mjs" "${@:2}"
  ;;
*) die "usage: vscode.sh lint|test|bench|picture [ARG...]" ;;
esac
