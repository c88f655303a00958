# Installs the Python tools of the linters, the tests and `make proto`. Source it after toolchain.sh.
# shellcheck shell=bash

# need_python fills .tools/python. It fails if there is no conda client.
need_python() {
  [ -x "$tools/python/bin/ruff" ] ||
    conda_install python python=3.12 pip setuptools ruff=0.16.9 mypy=1.20.0 pytest websockets protobuf=7.35.1 libprotobuf
}
