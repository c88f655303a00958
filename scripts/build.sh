#!/usr/bin/env bash
# Builds bin/snek and bin/snek-shim. The plugin runs this too, when they are missing or outdated.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
source scripts/programs.sh
# An editor that git started passes on variables that name another repository.
unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE

# Editors that start together all ask for a build, and a first build keeps every core busy.
# The lock is a link to its holder's process id. The wait is bounded, as ids are reused.
take_turn() {
  local holder waited=0
  lock="$tools/build/lock"
  until ln -s $$ "$lock" 2>/dev/null; do
    [ -w "$tools/build" ] || die "cannot write to $tools/build"
    holder=$(readlink "$lock") || holder=
    if [ $((waited += 1)) -gt 900 ]; then
      rm -f "$lock"
      return # This also ends the wait on a file system with no links.
    elif [ -n "$holder" ] && ! kill -0 "$holder" 2>/dev/null; then
      rm -f "$lock"
    else
      [ $waited -ne 2 ] || echo "waiting for another build"
      sleep 1
    fi
  done
  trap 'rm -f "$lock"' EXIT
}

mkdir -p bin "$tools/build"
take_turn
need_go
version=$(snek_version)
sources=$(committed_sources)

# `go build` touches its output even when nothing changed, so it writes to a staging folder.
# A changed program replaces the old one by rename, which a running daemon survives.
compile "$tools/build" "$version"
for program in snek snek-shim; do
  if ! cmp -s "$tools/build/$program" "bin/$program"; then
    cp "$tools/build/$program" "bin/.$program.$$"
    mv -f "bin/.$program.$$" "bin/$program"
    echo "built bin/$program ($version)"
  fi
done

# lua/snek/build.lua compares this record with the checkout.
[ "$sources" = "$(cat bin/.sources 2>/dev/null)" ] || echo "$sources" >bin/.sources
