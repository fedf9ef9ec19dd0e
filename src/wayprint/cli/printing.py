"""Results on standard output."""

import json
from typing import TYPE_CHECKING, Any

from wayprint.runtime.text import printable

if TYPE_CHECKING:
    from wayprint.trajectories import Trajectories


def print_text(text: str) -> None:
    print(printable(text), flush=True)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=2, allow_nan=False), flush=True)


def identity(tracks: Trajectories) -> dict[Any, Any]:
    """The columns that say which track a row is about: its id and, if it was cut, which piece."""
    from wayprint.trajectories.frames import as_datetimes

    columns = {"id": tracks.ids}
    columns |= {name: tracks.columns[name] for name in ("piece", "start", "end") if name in tracks.columns}
    for name in ("start", "end"):
        if name in columns and tracks.dated:
            columns[name] = as_datetimes(columns[name])
    return columns
