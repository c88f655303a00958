#!/usr/bin/env bash
# Writes snek_VERSION_OS_ARCH.tar.gz and .vsix for each of $TARGETS, and their checksums, to $DIST.
# $FORMATS picks one of the two.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
source scripts/programs.sh
source scripts/vsix.sh
need_go

supported="linux/amd64 linux/arm64 darwin/amd64 darwin/arm64"
read -r -a targets <<<"${TARGETS:-$supported}"
for target in "${targets[@]}"; do
  [[ " $supported " == *" $target "* ]] || die "unknown target $target: TARGETS takes any of $supported"
done
version=${VERSION:-$(snek_version)}
[[ $version =~ ^[A-Za-z0-9._+-]+$ ]] || die "the version \"$version\" cannot be in a file's name: set VERSION, such as 1.2.0"
read -r -a formats <<<"${FORMATS:-tar.gz vsix}"
for format in "${formats[@]}"; do
  case $format in
  tar.gz) ;;
  vsix) need_node ;;
  *) die "unknown format $format: FORMATS takes tar.gz, vsix or both" ;;
  esac
done

# The archives name nobody's folders or account.
GOFLAGS="-trimpath $(go env GOFLAGS)"
export GOFLAGS COPYFILE_DISABLE=1
case $(tar --version) in
*GNU*) owner=(--owner 0 --group 0 --numeric-owner) ;;
*) owner=(--uid 0 --gid 0 --numeric-owner --no-xattrs) ;;
esac

# pack_archive FOLDER FILE adds the plugins and the docs to the programs in FOLDER/bin, and packs it.
pack_archive() {
  mkdir "$1/doc" "$1/shim"
  cp -R shim/vim "$1/shim"
  cp -R lua docs LICENSE scripts/install.sh "$1"
  [ ! -e README.md ] || cp README.md "$1"
  cp doc/*.txt "$1/doc"
  chmod -R u=rwX,go=rX "$1"
  tar -C "${1%/*}" "${owner[@]}" -czf "$2" "${1##*/}"
}

dist=${DIST:-dist}
mkdir -p "$dist"
staging=$(mktemp -d "$(cd "$dist" && pwd)/.staging.XXXXXX")
trap 'rm -rf "$staging"' EXIT
for target in "${targets[@]}"; do
  name="snek_${version}_${target/\//_}"
  folder="$staging/$name"
  mkdir -p "$folder/bin"
  GOOS=${target%/*} GOARCH=${target#*/} compile "$folder/bin" "$version"
  for format in "${formats[@]}"; do
    case $format in
    tar.gz) pack_archive "$folder" "$folder.$format" ;;
    vsix) pack_vsix "$folder/bin" "$target" "$version" "$folder.$format" ;;
    esac
    mv -f "$folder.$format" "$dist"
    echo "wrote $dist/$name.$format"
  done
done

checksum=(sha256sum)
command -v sha256sum >/dev/null || checksum=(shasum -a 256)
shopt -s nullglob
(cd "$dist" && "${checksum[@]}" "snek_${version}"_*.{tar.gz,vsix} >"snek_${version}_checksums.txt")
echo "wrote $dist/snek_${version}_checksums.txt"
