"""Finding and running the snek program."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import weakref
from typing import IO, cast


class SnekError(RuntimeError):
    """snek refused a request, or has ended."""


class SnekNotFoundError(SnekError, FileNotFoundError):
    """The snek program is not installed."""


def find_snek() -> str:
    chosen = os.environ.get("SNEK_BIN")
    path = shutil.which(chosen or "snek")
    if path is None:
        problem = f"SNEK_BIN is {chosen!r}, which is not a program" if chosen else "the snek program is not on PATH"
        raise SnekNotFoundError(
            f"{problem}. Run `make install PREFIX=~/.local` in snek's repository and put ~/.local/bin on PATH, "
            "or run `make build` there and set SNEK_BIN to its bin/snek."
        )
    return os.path.abspath(path)


def error_from(stderr: bytes, status: int) -> SnekError:
    message = stderr.decode(errors="replace").strip().removeprefix("snek: ")
    return SnekError(message or f"snek ended with status {status}")


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with contextlib.suppress(BrokenPipeError), process:
        pass  # Leaving the block closes the pipes and reaps the process.


class Coprocess:
    """A running snek. It ends on `close`, with this object, or when its input closes as Python dies."""

    def __init__(self, argv: list[str], cwd: str | None = None) -> None:
        pipe = subprocess.PIPE
        # Its own session keeps a Ctrl-C that Python handles from ending it.
        self._process = subprocess.Popen(argv, cwd=cwd, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
        self._finalizer = weakref.finalize(self, _end, self._process)

    @property
    def closed(self) -> bool:
        return not self._finalizer.alive

    def close(self) -> None:
        self._finalizer()

    def write(self, *parts: bytes | memoryview) -> None:
        stdin = cast(IO[bytes], self._process.stdin)
        try:
            stdin.writelines(parts)
            stdin.flush()
        except BrokenPipeError:
            raise self._failure() from None

    def read_line(self) -> str:
        line = cast(IO[bytes], self._process.stdout).readline()
        if not line.endswith(b"\n"):
            raise self._failure()
        return line[:-1].decode()

    def _failure(self) -> SnekError:
        stderr = b"" if self.closed else cast(IO[bytes], self._process.stderr).read()
        return error_from(stderr, self._process.wait())
