#!/usr/bin/env bash
# usage: [PREFIX=/usr/local] [DESTDIR=] install.sh
# Installs the built programs and the plugins for Neovim and Vim. It stands alone, since each archive has a copy.
set -euo pipefail
umask 022

die() {
  printf 'snek: %s\n' "$*" >&2
  exit 1
}

# absolute PATH also expands the ~ that some shells leave in `make install PREFIX=~/.local`.
absolute() {
  case $1 in
  \~ | \~/*) echo "$HOME${1#\~}" ;;
  /*) echo "$1" ;;
  *) echo "$PWD/$1" ;;
  esac
}

[ $# -eq 0 ] || die "install.sh takes no arguments: use PREFIX=FOLDER $0"
from=$(dirname "$0")
[ -d "$from/lua" ] || from="$from/.."
prefix=$(absolute "${PREFIX:-/usr/local}")
prefix=${prefix%/}
root=${DESTDIR:+$(absolute "$DESTDIR")}$prefix
package="$root/share/nvim/site/pack/snek"
plugin="$package/start/snek"

for program in snek snek-shim; do
  [ -x "$from/bin/$program" ] || die "bin/$program is missing: run \`make build\` first"
done
if ! mkdir -p "$root/bin" "$package/start" 2>/dev/null || [ ! -w "$root/bin" ] || [ ! -w "$package/start" ]; then
  die "cannot write to $root: set PREFIX=~/.local, or use sudo"
fi

# Everything is copied first and then renamed into place, which running editors and daemons survive.
staging=$(mktemp -d "$package/.staging.XXXXXX")
trap 'rm -rf "$staging" "$root/bin/".snek*.$$' EXIT
mkdir -p "$staging/new/bin" "$staging/new/doc" "$staging/new/shim"
cp -R "$from/shim/vim" "$staging/new/shim"
cp -R "$from/lua" "$from/docs" "$from/LICENSE" "$staging/new"
cp "$from/doc/snek.txt" "$staging/new/doc"
# Neovim could not write the help tags in a system folder.
grep -oE '(^|[[:space:]])\*[^*"[:space:]]+\*' "$from/doc/snek.txt" |
  awk -F '*' '{ printf "%s\tsnek.txt\t/*%s*\n", $2, $2 }' | LC_ALL=C sort -u >"$staging/new/doc/tags"
chmod -R u=rwX,go=rX "$staging/new"
for program in snek snek-shim; do
  install -m 755 "$from/bin/$program" "$root/bin/.$program.$$"
  # A relative link holds under DESTDIR too. Where share/ or a folder in it is itself a link, only an absolute one does.
  target="../../../../../../../../bin/$program"
  [ "$staging/new/bin/${target%/*}" -ef "$root/bin" ] || target="$prefix/bin/$program"
  ln -s "$target" "$staging/new/bin/$program"
done

for program in snek snek-shim; do
  mv -f "$root/bin/.$program.$$" "$root/bin/$program"
done
[ ! -e "$plugin" ] || mv "$plugin" "$staging/old"
mv "$staging/new" "$plugin"

echo "installed snek and snek-shim in $root/bin"
echo "installed the Neovim plugin in $plugin"
[ -z "${DESTDIR:-}" ] || exit 0
[[ ":$PATH:" == *":$prefix/bin:"* ]] || echo "To use snek from a shell or another editor, add $prefix/bin to PATH."
echo "Add to Neovim's init.lua:"
if [[ ":${XDG_DATA_HOME:-${HOME:-}/.local/share}:${XDG_DATA_DIRS:-/usr/local/share:/usr/share}:" != *":$prefix/share:"* ]]; then
  echo "  vim.opt.runtimepath:prepend([[$plugin]])"
fi
echo '  require("snek").setup({})'
