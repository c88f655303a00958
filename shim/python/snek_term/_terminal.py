"""A terminal that is fed by the caller."""

from __future__ import annotations

import contextlib
import json
import threading
from collections.abc import Iterator
from typing import final

from ._program import Coprocess, find_snek
from ._snapshot import SnapshotSource, checked_count

_MAX_COLS, _MAX_ROWS = 1024, 512
_BLOCK_BYTES = 1 << 24


@final
class Terminal(SnapshotSource):
    """A terminal emulator that needs no daemon. Threads may share one."""

    def __init__(self, cols: int = 80, rows: int = 24) -> None:
        size = [
            f"--cols={checked_count('cols', cols, 1, _MAX_COLS)}",
            f"--rows={checked_count('rows', rows, 1, _MAX_ROWS)}",
        ]
        self._snek = Coprocess([find_snek(), "term", "emulate", *size])
        self._lock = threading.Lock()

    def process(self, data: bytes | bytearray | memoryview) -> None:
        """Take more of a program's output. It may end inside a character or an escape sequence."""
        view = memoryview(data).cast("B")
        with self._exchange() as snek:
            for start in range(0, len(view), _BLOCK_BYTES):
                block = view[start : start + _BLOCK_BYTES]
                snek.write(b'{"bytes":%d}\n' % len(block), block)

    def close(self) -> None:
        """End the child process now, and not when this object is collected."""
        self._snek.close()

    def __enter__(self) -> Terminal:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, scope: str, max_commands: int) -> str:
        with self._exchange() as snek:
            snek.write(json.dumps({"scope": scope, "max_commands": max_commands}).encode(), b"\n")
            return snek.read_line()

    @contextlib.contextmanager
    def _exchange(self) -> Iterator[Coprocess]:
        with self._lock:
            if self._snek.closed:
                raise ValueError("the terminal is closed")
            try:
                yield self._snek
            except BaseException:
                self.close()  # After half an exchange, the next would get the wrong answer.
                raise
