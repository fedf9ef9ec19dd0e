"""A second table that gives labels, and perhaps groups and folds, by id or by id and time interval."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint import prepare
from wayprint.io import names
from wayprint.io.assembly import doubtful_classes
from wayprint.io.cells import as_cells
from wayprint.io.clock import Clock, in_utc
from wayprint.io.layout import Tell, check_distinct
from wayprint.io.numbers import Numbers
from wayprint.io.options import Options
from wayprint.io.roster import joined_ids
from wayprint.io.sources import FORMATS, open_one
from wayprint.io.streams import bare, ending_of
from wayprint.io.tables import Chunk, Table, Tally
from wayprint.prepare.editing import remark_on_tracks
from wayprint.runtime.errors import InputError, listed, notify
from wayprint.trajectories import Remark, Trajectories

_FILES = ("file", "filename")
_WHOLE_NUMBER = re.compile(r"(\d+)\.0+")


class Labels:
    """Open it first, to learn which roles it fills; :meth:`load` it once the points' columns are known."""

    def __init__(self, options: Options) -> None:
        self.options, self.tally = options, Tally()
        source = options.labels
        if isinstance(source, Mapping):
            columns = {"id": list(source), options.label or "label": list(source.values())}
            self.table = Table.of("labels", columns, lambda row: f"labels, entry {row + 1}")
        else:
            self.table = open_one(source, replace(options, sheet=None, position=False))
        header = self.table.names
        self.columns = {
            role: found
            for role in ("label", "group", "fold_column")
            for name in options.named(role) or options.suggested(role)
            if (found := names.find(name, header))
        }
        self._rows: dict[str, list[int]] = defaultdict(list)
        self._values: dict[str, list[str]] = {}
        self._times: list[NDArray[np.float64]] = []

    @property
    def roles(self) -> set[str]:
        return {"label", *self.columns}

    def load(self, ids: NDArray[Any], taken: Mapping[str, Any], clock: Clock | None, tell: Tell) -> None:
        """Read the table for tracks with these ids, whose own table has ``taken`` some roles already."""
        table, keys = self.table, self._id_columns(taken.get("id"))
        bounds = [found[0] for role in ("start", "end") if (found := names.usual(role, table.names))]
        bounds = bounds if len(bounds) == 2 and (clock is None or clock.timed) else []
        self.columns = {role: name for role, name in self.columns.items() if role not in taken}
        self.columns["label"] = self.columns.get("label") or self._label_column([*keys, *bounds])
        wanted = list(dict.fromkeys([*keys, *bounds, *self.columns.values()]))
        check_distinct(table, wanted)
        chunks = [chunk for chunk in table.chunks(wanted) if len(chunk)]
        self._values = {role: [] for role in self.columns}
        places: list[tuple[Chunk, int]] = []
        for chunk in chunks:
            for row, name in enumerate(as_cells(joined_ids([chunk.columns[key] for key in keys])).texts()):
                name = _without_ending(name) if names.key(keys[0]) in _FILES else name
                self._rows[_key(name)].append(len(places))
                places.append((chunk, row))
            for role, column in self.columns.items():
                self._values[role] += as_cells(chunk.columns[column]).texts()

        def where(row: int) -> str:
            return places[row][0].where(places[row][1])

        self._check_matches({_key(name) for name in ids}, keys, where)
        self._check_conflicts([role for role in self.columns if role != "label" or not bounds], where)
        if bounds and chunks:
            self._read_times(chunks, bounds, clock, tell)
        if doubt := doubtful_classes([name for name in dict.fromkeys(self._values["label"]) if name]):
            notify("label", doubt)

    def _id_columns(self, of_points: Any) -> list[str]:
        table = self.table
        same = [names.find(name, table.names) for name in np.atleast_1d(of_points or []).tolist()]
        if same and all(same):
            return [name for name in same if name]
        files = [name for name in table.names if names.key(name) in (*_FILES, "name")]
        if found := names.usual("id", table.names) or files:
            return found[:1]
        raise InputError(
            f"{table.name} has no column of ids. Its columns are {names.shown(table.names)}. Name that "
            "column 'id', or as it is named among the points."
        )

    def _label_column(self, used: list[str]) -> str:
        table = self.table
        if self.options.label:
            return names.require(self.options.label, table.names, table.name, "--label")
        free = [name for name in table.names if name not in (*used, *self.columns.values())]
        if found := names.usual("label", free) or (free if len(free) == 1 else []):
            return found[0]
        raise InputError(
            f"Found no column of labels in {table.name}. Its columns are {names.shown(table.names)}. Name "
            "one with --label."
        )

    def _check_matches(self, ids: set[str], keys: list[str], where: Any) -> None:
        idle = [row for name, rows in self._rows.items() if name not in ids for row in rows]
        if len(idle) == len(self._values["label"]) and not self.options.predicting:
            raise InputError(
                f"No id in {self.table.name} matches a track: its column {listed(keys)} has "
                f"{listed(self._rows, 3) or 'nothing'}, and the tracks are {listed(sorted(ids), 3)}. Check "
                "--id and --labels."
            )
        if idle:
            self.tally.add(
                Remark("labels", "rows of labels that match no track", len(idle), where(min(idle)))
            )
        self.tally.add(*self.table.tally.remarks)

    def _check_conflicts(self, roles: list[str], where: Any) -> None:
        for name, rows in self._rows.items():
            for role in roles if name and len(rows) > 1 else ():
                seen = {value: row for row in reversed(rows) if (value := self._values[role][row])}
                if len(seen) > 1:
                    both = " and ".join(
                        f"{v!r} ({where(seen[v])})" for v in sorted(seen, key=seen.__getitem__)[:2]
                    )
                    raise InputError(
                        f"Track {name!r} has two values of {self.columns[role]!r}: {both}. Keep one; or, for "
                        "labels that change with time, add the columns start and end."
                    )

    def _read_times(
        self, chunks: list[Chunk], bounds: list[str], of_points: Clock | None, tell: Tell
    ) -> None:
        clock, numbers = Clock(self.options, self.tally, tell), Numbers(self.options.decimal)
        utc = {name: name in self.table.utc or in_utc(name, self.table.names) for name in bounds}
        parts = [[clock.read(chunk, [name], numbers, utc[name]) for chunk in chunks] for name in bounds]
        clock.settle(of_points.order if of_points else None)
        if of_points and clock.dated != of_points.dated:
            raise InputError(
                f"The times in {self.table.name} and those of the points must both be dates, or both numbers "
                "in one unit. Write them alike."
            )
        self._times = [np.concatenate([clock.seconds(part)[0] for part in bound]) for bound in parts]

    def join(self, tracks: Trajectories) -> Trajectories:
        """The tracks with their labels, cut into pieces if there are intervals."""
        rows = [self._rows.get(_key(name), []) for name in tracks.ids]
        what = "tracks that the labels do not list"
        tracks = remark_on_tracks(tracks, np.array([not own for own in rows]), "unmatched", what)
        found = {
            role: np.array([next((values[r] for r in own if values[r]), None) for own in rows], dtype=object)
            for role, values in self._values.items()
        }
        columns = {**tracks.columns, **({"fold": found["fold_column"]} if "fold_column" in found else {})}
        tracks = tracks.replace(
            labels=found["label"], groups=found.get("group", tracks.groups), columns=columns
        )
        if not self._times:
            return tracks
        owners = {row: name for name, own in zip(tracks.ids, rows, strict=True) for row in own}
        starts, ends = (bound[list(owners)] for bound in self._times)
        labels = [self._values["label"][row] for row in owners]
        return prepare.label_by_intervals(tracks, list(owners.values()), starts, ends, labels)


def _without_ending(name: str) -> str:
    return bare(Path(name)).as_posix() if ending_of(Path(name)) in FORMATS else name


def _key(name: str) -> str:
    """An id as it is matched: a program that held ids as floats writes 12 as 12.0."""
    return whole[1] if name.endswith("0") and (whole := _WHOLE_NUMBER.fullmatch(name)) else name
