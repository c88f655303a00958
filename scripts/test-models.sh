#!/usr/bin/env bash
# Tests the providers against a real llama-server and a real Ollama, which the tests start on this
# machine. Arguments go to `go test`. Servers come from PATH or conda-forge, and the model from the
# Hugging Face hub, into .tools/. When one cannot be had, this says so and passes.
# SNEK_TEST_GGUF names another model file to test with.
set -euo pipefail
source "$(dirname "$0")/toolchain.sh"
need_go

hub_model=HuggingFaceTB/SmolLM2-135M-Instruct
gguf=${SNEK_TEST_GGUF:-$tools/models/SmolLM2-135M-Instruct-Q8_0.gguf}

skip() {
  say "skipping the real-model tests: $*"
  exit 0
}

# server PROGRAM PACKAGE VERSION prints the program's path, installing its CPU build if need be.
server() {
  local own="$tools/$2/bin/$1" build='=cpu*'
  [ "$(uname)" = Linux ] || build=
  command -v "$own" || command -v "$1" || { conda_install "$2" "$2=$3$build" && echo "$own"; }
}

# The hub has the model as safetensors, which Ollama's import turns into GGUF.
convert() (
  work=$(mktemp -d "$tools/convert.XXXXXX")
  pid=
  trap '[ -z "$pid" ] || kill "$pid"; rm -rf "$work"' EXIT
  mkdir -p "$work/source" "$(dirname "$gguf")"
  say "downloading $hub_model"
  for file in config.json tokenizer.json tokenizer_config.json special_tokens_map.json model.safetensors; do
    curl --fail --silent --show-error --location --max-time 240 --output "$work/source/$file" \
      "${HF_ENDPOINT:-https://huggingface.co}/$hub_model/resolve/main/$file" || exit
  done
  echo "FROM $work/source" >"$work/Modelfile"
  export HOME=$work OLLAMA_MODELS=$work/store OLLAMA_HOST=127.0.0.1:0
  : >"$work/log"
  "$ollama" serve >>"$work/log" 2>&1 &
  pid=$!
  for _ in $(seq 300); do
    OLLAMA_HOST=$(sed -n 's/.*Listening on \(127[0-9.:]*\).*/\1/p' "$work/log")
    [ -z "$OLLAMA_HOST" ] || break
    sleep 0.2
  done
  [ -n "$OLLAMA_HOST" ] || exit
  "$ollama" create test --file "$work/Modelfile" --quantize q8_0 >"$work/create.log" 2>&1 || exit
  mv "$("$ollama" show test --modelfile | sed -n 's/^FROM //p')" "$gguf"
)

llama=$(server llama-server llama.cpp 9222) || skip "llama-server is missing, and so is a way to install it"
ollama=$(server ollama ollama 0.15.1) || skip "Ollama is missing, and so is a way to install it"
[ -f "$gguf" ] || [ -z "${SNEK_TEST_GGUF:-}" ] || die "SNEK_TEST_GGUF names no file: $gguf"
[ -f "$gguf" ] || convert || skip "$hub_model could not be downloaded and converted"

# The package also tests `snek doctor`, which tries the plugin.
NVIM_BIN=$(any_nvim)
export NVIM_BIN

echo "testing with $(basename "$gguf")"
CGO_ENABLED=0 go test -count=1 -timeout 8m ./server/e2e/models -llama "$llama" -ollama "$ollama" -gguf "$gguf" "$@"
