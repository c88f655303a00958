"""Read terminals as structured data.

`Terminal` takes bytes that you have; `attach` reads a live terminal. Both run the `snek` program.
"""

from ._live import LiveTerminal, Updates, attach
from ._program import SnekError, SnekNotFoundError
from ._snapshot import Command, CwdChange, Snapshot, Zone
from ._terminal import Terminal

__all__ = [
    "Command",
    "CwdChange",
    "LiveTerminal",
    "Snapshot",
    "SnekError",
    "SnekNotFoundError",
    "Terminal",
    "Updates",
    "Zone",
    "attach",
]
