"""What every format becomes: named columns, read in chunks, that know where their rows came from."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wayprint.io.cells import Column, column_of
from wayprint.trajectories import Remark
from wayprint.trajectories.joining import merge_remarks

CHUNK_ROWS = 1 << 16


@dataclass
class Chunk:
    """Some rows of the wanted columns. ``where(row)`` names a row's place for a message."""

    columns: dict[str, Column]
    where: Callable[[int], str]

    def __len__(self) -> int:
        return len(next(iter(self.columns.values())))

    def take(self, keep: Any) -> Chunk:
        """The rows where a mask is true."""
        rows = np.flatnonzero(keep)
        columns = {name: column[rows] for name, column in self.columns.items()}
        return Chunk(columns, lambda row: self.where(int(rows[row])))


class Tally:
    """Counts what is dropped or changed, by kind, and keeps the first place of each."""

    def __init__(self) -> None:
        self.remarks: tuple[Remark, ...] = ()

    def add(self, *remarks: Remark) -> None:
        self.remarks = merge_remarks([*self.remarks, *remarks])

    def count(self, code: str, what: str, which: Any, where: Callable[[int], str]) -> int:
        """Count the rows where a mask is true."""
        if count := int(np.count_nonzero(which)):
            self.add(Remark(code, what, count, where(int(which.argmax()))))
        return count


@dataclass
class Table:
    """One open source of rows.

    Attributes
    ----------
    name : str
        For messages.
    names : list of str
        Its columns.
    chunks : function
        Takes the names of the wanted columns and yields their rows. For a stream, it works only once.
    roles : dict
        The columns that the format itself fixes, such as ``{"lon": "lon"}``, or ``""`` for none. The
        role ``segment`` changes its value where recording paused.
    own_ids : bool
        Whether ids mean nothing outside this file, so that tracks of two files never merge.
    empty : list of str
        The ids of tracks that have no rows.
    on_request : set of str
        The columns that are never taken as labels unless they are named.
    utc : set of str
        The columns whose times are in UTC though they do not say so.
    timezone : str or None
        The zone in which the source showed its times.
    tally : Tally
        What the format left out. It is complete once the chunks are read.
    """

    name: str
    names: list[str]
    chunks: Callable[[Sequence[str]], Iterator[Chunk]]
    roles: dict[str, str] = field(default_factory=dict)
    own_ids: bool = False
    empty: list[str] = field(default_factory=list)
    on_request: set[str] = field(default_factory=set)
    utc: set[str] = field(default_factory=set)
    timezone: str | None = None
    tally: Tally = field(default_factory=Tally)

    @classmethod
    def of(cls, name: str, columns: Mapping[str, Any], where: Callable[[int], str], **more: Any) -> Table:
        """A table in memory. Each column is a list, an array, or a function that makes one."""

        def chunks(wanted: Sequence[str]) -> Iterator[Chunk]:
            made = {key: columns[key]() if callable(columns[key]) else columns[key] for key in wanted}
            yield Chunk({key: column_of(values) for key, values in made.items()}, where)

        return cls(name, list(columns), chunks, **more)

    def column(self, name: str) -> Column:
        """One whole column of a table in memory."""
        return next(self.chunks([name])).columns[name]


def too_many(bad: int, total: int, share: float = 0.1) -> bool:
    """Whether a wrong column or format explains the bad rows better than chance does."""
    return bad > share * total and (bad > 2 or bad > total / 2)
