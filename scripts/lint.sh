#!/usr/bin/env bash
# Checks formatting, lints all code, and type-checks the clients. Every check runs even if
# an earlier one fails. Arguments pick checks by name, such as `lint.sh stylua selene`.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
source scripts/python.sh
need_go

linters=(golangci-lint=2.12.2 stylua=2.5.2 selene=0.29.0 lua-language-server=3.17.1)
for linter in "${linters[@]}"; do
  compgen -G "$tools/lint/conda-meta/${linter/=/-}-*.json" >/dev/null && continue
  if conda_client >/dev/null; then
    conda_install lint "${linters[@]}"
    break
  fi
  command -v "${linter%=*}" >/dev/null ||
    die "${linter%=*} is missing. Put ${linters[*]} on PATH, or install micromamba, and run this again."
done
PATH="$tools/lint/bin:$PATH"

check_gofmt() {
  local diff
  diff=$(gofmt -d server shim) || true
  [ -z "$diff" ] || {
    echo "$diff"
    return 1
  }
}

# Cached findings hold absolute paths, and their nolint comments are looked up there. So each
# location of a checkout has a cache of its own.
check_golangci_lint() {
  local location
  location=$(pwd -P | cksum | cut -d ' ' -f 1)
  GOLANGCI_LINT_CACHE="$tools/golangci-cache/$location" CGO_ENABLED=0 \
    golangci-lint run --allow-serial-runners ./...
}

# Not in the default list: it compiles every dependency a second time.
check_macos_build() {
  CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go vet ./...
}

check_stylua() {
  stylua --check lua server
}

check_selene() {
  # selene looks for vim.yml in the folder that it runs in.
  (cd .ci && selene --display-style quiet ../lua ../server)
}

# The report is printed only on failure, as its progress bars would bury the other checks' findings.
check_lua_types() {
  local nvim runtime report
  nvim=$(any_nvim) || return
  runtime=$("$nvim" --clean --headless -c 'lua io.write(vim.env.VIMRUNTIME)' -c quit)
  report=$(VIMRUNTIME=$runtime lua-language-server --check lua --checklevel Warning --check_format pretty \
    --configpath "$PWD/.luarc.json" --logpath "$tools/luals/log" --metapath "$tools/luals/meta") || {
    echo "$report"
    return 1
  }
}

python_tool() {
  need_python || die "$1 is missing. Install micromamba, and run this again."
  "$tools/python/bin/$1" "${@:2}"
}

check_ruff() {
  python_tool ruff format --quiet --diff server shim && python_tool ruff check --quiet server shim
}

check_mypy() {
  python_tool mypy --no-error-summary --cache-dir "$tools/mypy-cache" --config-file shim/python/pyproject.toml shim/python/snek_term
}

# No usual linter reads Vim9 script, so Vim's own compiler is its check.
check_vim_types() {
  source scripts/vim.sh
  need_vim || die "Vim 9 is missing. Install it, or micromamba, and run this again."
  vim -u NONE -i NONE -N --cmd 'set encoding=utf-8' -es -S .ci/types.vim </dev/null 2>&1 | cat
}

checks=("$@")
[ $# -gt 0 ] || checks=(gofmt golangci_lint stylua selene lua_types vim_types ruff mypy)
failed=()
for check in "${checks[@]}"; do
  echo "lint: $check"
  "check_$check" || failed+=("$check")
done
[ ${#failed[@]} -eq 0 ] || die "lint failed: ${failed[*]}"
