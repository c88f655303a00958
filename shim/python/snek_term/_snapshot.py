"""The snapshot's shape, and the getters that every kind of terminal has."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from typing import Literal, TypedDict, cast

_SCOPES = ("visible", "recent", "full")
_LARGEST_COUNT = 2**31 - 1


class Zone(TypedDict):
    id: int
    zone_type: Literal["prompt", "command", "output"]
    abs_row_start: int
    abs_row_end: int
    text: str
    command: str | None
    exit_code: int | None
    timestamp: int


class Command(TypedDict):
    command: str | None
    cwd: str | None
    start_time: int
    end_time: int
    exit_code: int | None
    duration_ms: int
    success: bool | None
    output: str | None


class CwdChange(TypedDict):
    old_cwd: str | None
    new_cwd: str
    hostname: str | None
    username: str | None
    timestamp: int


class Snapshot(TypedDict):
    """Times are Unix milliseconds. Rows and columns count from 0."""

    timestamp: int
    cols: int
    rows: int
    title: str | None
    cursor_col: int
    cursor_row: int
    alt_screen_active: bool
    visible_text: str
    scrollback_text: str | None
    zones: list[Zone]
    commands: list[Command]
    cwd: str | None
    hostname: str | None
    username: str | None
    cwd_history: list[CwdChange]
    scrollback_lines: int
    total_zones: int
    total_commands: int


def checked_count(name: str, value: int, least: int, most: int = _LARGEST_COUNT) -> int:
    if isinstance(value, bool) or not isinstance(value, int):
        raise TypeError(f"{name} must be an int, not {type(value).__name__}")
    if not least <= value <= most:
        raise ValueError(f"{name} must be {least} to {most}, not {value}")
    return value


def check_query(scope: str, max_commands: int) -> None:
    if scope not in _SCOPES:
        raise ValueError(f"scope must be visible, recent or full, not {scope!r}")
    checked_count("max_commands", max_commands, 0)


class SnapshotSource(ABC):
    def get_semantic_snapshot(self, scope: str = "visible", max_commands: int = 10) -> Snapshot:
        """Return the terminal's state as a dict.

        "visible" holds the screen. "recent" adds the scrollback and the last `max_commands` commands.
        "full" holds all that is kept.
        """
        return cast(Snapshot, json.loads(self.get_semantic_snapshot_json(scope, max_commands)))

    def get_semantic_snapshot_json(self, scope: str = "visible", max_commands: int = 10) -> str:
        """Return what `get_semantic_snapshot` does, as JSON."""
        check_query(scope, max_commands)
        return self._read(scope, max_commands)

    @abstractmethod
    def _read(self, scope: str, max_commands: int) -> str: ...
