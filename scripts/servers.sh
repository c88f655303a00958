# Finds or installs the language servers that the tests drive. Source it after toolchain.sh.
# shellcheck shell=bash

# need_servers puts gopls, pyright and typescript-language-server on PATH. It fails if they cannot be installed.
need_servers() {
  local prefix="$tools/servers" packages=(gopls=0.20)
  # First, since the tests expect these versions' answers.
  PATH="$prefix/bin:$PATH"
  [ ! -x "$prefix/bin/typescript-language-server" ] || return 0
  command -v npm >/dev/null || packages+=(nodejs=22)
  conda_install servers "${packages[@]}" &&
    npm install --silent --no-audit --no-fund --global --prefix "$prefix" \
      pyright@1.1.414 typescript@5.9 typescript-language-server@5 >&2
}
