#!/usr/bin/env bash
# Writes dist/snek_VERSION_OS_ARCH.tar.gz for each of $TARGETS, and their checksums.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
source scripts/programs.sh
need_go

supported="linux/amd64 linux/arm64 darwin/amd64 darwin/arm64"
read -r -a targets <<<"${TARGETS:-$supported}"
for target in "${targets[@]}"; do
  [[ " $supported " == *" $target "* ]] || die "unknown target $target: TARGETS takes any of $supported"
done
version=${VERSION:-$(snek_version)}
[[ $version =~ ^[A-Za-z0-9._+-]+$ ]] || die "the version \"$version\" cannot be in a file's name: set VERSION, such as 1.2.0"

# The archives name nobody's folders or account.
GOFLAGS="-trimpath $(go env GOFLAGS)"
export GOFLAGS COPYFILE_DISABLE=1
case $(tar --version) in
*GNU*) owner=(--owner 0 --group 0 --numeric-owner) ;;
*) owner=(--uid 0 --gid 0 --numeric-owner --no-xattrs) ;;
esac

mkdir -p dist
staging=$(mktemp -d "$PWD/dist/.staging.XXXXXX")
trap 'rm -rf "$staging"' EXIT
for target in "${targets[@]}"; do
  name="snek_${version}_${target/\//_}"
  folder="$staging/$name"
  mkdir -p "$folder/bin" "$folder/doc"
  GOOS=${target%/*} GOARCH=${target#*/} compile "$folder/bin" "$version"
  cp -R lua docs LICENSE scripts/install.sh "$folder"
  [ ! -e README.md ] || cp README.md "$folder"
  cp doc/*.txt "$folder/doc"
  chmod -R u=rwX,go=rX "$folder"
  tar -C "$staging" "${owner[@]}" -czf "$folder.tar.gz" "$name"
  mv -f "$folder.tar.gz" dist
  echo "wrote dist/$name.tar.gz"
done

checksum=(sha256sum)
command -v sha256sum >/dev/null || checksum=(shasum -a 256)
(cd dist && "${checksum[@]}" "snek_${version}"_*.tar.gz >"snek_${version}_checksums.txt")
echo "wrote dist/snek_${version}_checksums.txt"
