"""Terminals that `snek term run` or Neovim records."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Iterator
from typing import cast, final

from ._program import Coprocess, SnekError, error_from, find_snek
from ._snapshot import Snapshot, SnapshotSource, check_query


@final
class Updates(Iterator[Snapshot]):
    """One snapshot for each command that ends after this object was made. That command is the snapshot's last."""

    def __init__(self, snek: Coprocess) -> None:
        self._snek = snek
        snek.read_line()  # An empty line says that the subscription is in force.

    def __next__(self) -> Snapshot:
        try:
            return cast(Snapshot, json.loads(self._snek.read_line()))
        except (SnekError, ValueError):
            if self._snek.closed:
                raise StopIteration from None
            raise

    def close(self) -> None:
        """End the iteration, also for another thread that waits in it."""
        self._snek.close()

    def __enter__(self) -> Updates:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class LiveTerminal(SnapshotSource):
    """What `attach` returns. Iterating over it is iterating over `updates()`."""

    def __init__(self, name: str | None, folder: str) -> None:
        self._snek = find_snek()
        self._name = name
        self._folder = folder

    def updates(self, scope: str = "recent", max_commands: int = 10) -> Updates:
        """Subscribe to the ends of commands. With no name, those of every terminal come."""
        check_query(scope, max_commands)
        return Updates(Coprocess(self._argv(["watch", "--coprocess"], scope, max_commands), self._folder))

    def __iter__(self) -> Updates:
        return self.updates()

    def _read(self, scope: str, max_commands: int) -> str:
        argv = self._argv(["snapshot"], scope, max_commands)
        done = subprocess.run(argv, cwd=self._folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
        if done.returncode != 0:
            raise error_from(done.stderr, done.returncode)
        return done.stdout.decode().rstrip("\n")

    def _argv(self, command: list[str], scope: str, max_commands: int) -> list[str]:
        name = ["--", self._name] if self._name else []
        return [self._snek, "term", *command, f"--scope={scope}", f"--max-commands={max_commands}", *name]


def attach(name: str | None = None, *, workspace: str | os.PathLike[str] = ".") -> LiveTerminal:
    """Read the terminal with this ID or name, or else the latest, of the workspace around a folder."""
    return LiveTerminal(name, os.path.abspath(workspace))
