# How the VS Code extension is built and packed. Source it after toolchain.sh.
# shellcheck shell=bash

extension=$PWD/shim/vscode

# need_node puts Node on PATH, and installs the extension's packages if its lock file has changed.
need_node() {
  if ! node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' 2>/dev/null; then
    [ -x "$tools/node/bin/node" ] || conda_install node nodejs=22 ||
      die "The VS Code extension needs Node 20 or later. Install it (https://nodejs.org/), or micromamba, and run this again. \`make dist FORMATS=tar.gz\` needs no Node."
    PATH="$tools/node/bin:$PATH"
  fi
  [ "$extension/node_modules/.package-lock.json" -nt "$extension/package-lock.json" ] ||
    (cd "$extension" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >&2)
}

# pack_vsix PROGRAMS OS/ARCH VERSION FILE packs the extension with the two programs in the folder PROGRAMS.
pack_vsix() (
  local folder version=() target=${2/\//-}
  folder=$(mktemp -d)
  trap 'rm -rf "$folder"' EXIT
  # VS Code takes only three numbers as a version. Any other build keeps the manifest's.
  [[ ! $3 =~ ^v?([0-9]+\.[0-9]+\.[0-9]+)$ ]] || version=("${BASH_REMATCH[1]}" --no-update-package-json)
  cp -R "$1" "$folder/bin"
  cp LICENSE "$folder/LICENSE.txt"
  cd "$extension" || exit
  npm run --silent bundle -- --outfile="$folder/extension.js"
  cp package.json README.md "$folder"
  cp node_modules/vscode-jsonrpc/License.txt "$folder/LICENSE-vscode-jsonrpc.txt"
  cd "$folder" || exit
  "$extension/node_modules/.bin/vsce" package ${version[@]+"${version[@]}"} --target "${target/amd64/x64}" --out "$4" \
    --no-dependencies --allow-missing-repository --allow-package-all-secrets --allow-package-env-file >/dev/null
)
