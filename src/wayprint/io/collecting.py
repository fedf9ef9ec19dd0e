"""The first pass over the input: rows become numbered points, and whole tracks go on the roster."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from wayprint.io import names
from wayprint.io.aspects import AspectReader, aspect_names
from wayprint.io.cells import Cells, text_at
from wayprint.io.clock import Clock, in_utc
from wayprint.io.layout import Layout, choose, may_number_rows, tell_choice
from wayprint.io.numbers import Numbers
from wayprint.io.options import ROLES, Options
from wayprint.io.positions import Positions
from wayprint.io.roster import Roster, joined_ids
from wayprint.io.sources import Source
from wayprint.io.tables import Chunk, Table, Tally, too_many
from wayprint.io.vocabulary import distinct
from wayprint.runtime.errors import InputError, notify
from wayprint.trajectories import Remark

# One array a column. "track" numbers each point's track, and an aspect's key is its (column, kind).
Points = dict[Any, Any]

_TOTALS = ("total", "totals", "total:", "grand total", "sum", "summe", "gesamt")
_VAGUE_LABELS = ("type", "category")


class Collector:
    """Reads tables one after another, as if they were one."""

    def __init__(self, options: Options, elsewhere: set[str]) -> None:
        self.options, self.elsewhere = options, elsewhere
        self.roster, self.tally = Roster(), Tally()
        self.clock = Clock(options, self.tally, self.tell)
        self.aspects = {
            pair: AspectReader(name, pair[1], options, self.tally)
            for pair, name in aspect_names(options).items()
        }
        self.columns: dict[str, Any] = {}  # as the recipe records them
        self.geographic: bool | None = None
        self.timezone = options.timezone
        self._told: set[str] = set()
        self._first, self._rows, self._kept = "", 0, 0

    def tell(self, code: str, message: str) -> None:
        """Give a notice once, however many files call for it."""
        if message not in self._told:
            self._told.add(message)
            notify(code, message)

    def points(self, source: Source, table: Table) -> Iterator[Points]:
        """The usable points of one table."""
        layout = choose(table, self.options, self.elsewhere, self.tell)
        layout, label = self._with_folder_label(layout, source.label)
        own_ids = table.own_ids or label is not None or self.options.remembered.get("own_ids")
        chunks = filter(len, table.chunks(layout.wanted)) if layout.wanted else iter(())
        first = next(chunks, None)
        layout = self._with_true_ids(layout, first, table, bool(own_ids))
        self._record(table, layout if first else layout.without("id").without("time"))
        numbers = Numbers(self.options.decimal)
        positions = Positions(layout, numbers, self.tally)
        numbering = self.roster.numbering(source.full_name) if own_ids else self.roster.shared
        whole_file, placed, nameless = -1, 0, Tally()
        if "id" not in layout.roles:
            whole_file = self.roster.enrol(source.name, source.full_name)
            if source.alone and not own_ids and self.options.id is None and not self.options.suggested("id"):
                self.tell("column", "Found no column of ids, so all rows are one track. Name one with --id.")
        for chunk in chain([first] if first else [], chunks):
            chunk = self._without_total(chunk, layout)
            self._rows += len(chunk)
            points: Points = {}
            usable = np.ones(len(chunk), bool)
            if layout.position:
                chunk, points, usable = positions.read(chunk)
            if whole_file < 0:
                points["track"] = numbering.codes(joined_ids([chunk.columns[n] for n in layout.roles["id"]]))
            else:
                points["track"] = np.full(len(chunk), whole_file, np.int32)
            placed += int(np.count_nonzero(usable))
            nameless.count(
                "no-id", "rows without an id, dropped", usable & (points["track"] < 0), chunk.where
            )
            if not (keep := usable & (points["track"] >= 0)).all():
                chunk, points = chunk.take(keep), {key: values[keep] for key, values in points.items()}
            if len(chunk):
                self._track_values(points, chunk, layout, label)
                yield points | self._point_values(chunk, table, layout, numbers)
        positions.settle()
        numbering.codes(Cells.of(table.empty))  # so that they are reported, and keep their row in results
        for remark in nameless.remarks:
            # trackintel leaves the fixes of a stay outside every tripleg.
            if too_many(remark.count, placed, share=0.5) and layout.roles["id"] != ["tripleg_id"]:
                raise InputError(
                    f"{remark.count:,} of {placed:,} rows have no id, the first at {remark.first}. Give "
                    "every row the id of its track, or name another column with --id."
                )
        self.tally.add(*nameless.remarks, *table.tally.remarks)

    def _with_folder_label(self, layout: Layout, label: str | None) -> tuple[Layout, str | None]:
        """A subfolder's name is the label, unless something more definite is."""
        columns = [name for name in layout.roles.get("label", []) if names.key(name) not in _VAGUE_LABELS]
        options = self.options
        if (
            not label
            or columns
            or "label" in self.elsewhere
            or options.label is not None
            or options.suggested("label")
        ):
            return layout, None
        self.columns["own_ids"] = True
        if not options.predicting:
            self.tell("label", 'Took the names of subfolders as labels. If they are not, use --label "".')
        return layout.without("label"), label

    def _record(self, table: Table, layout: Layout) -> None:
        geographic = layout.geographic if layout.position else None
        if not self._first:
            self._first, self.geographic = table.name, geographic
        elif geographic != self.geographic:
            raise InputError(
                f"{self._first} and {table.name} differ in their coordinates: lon and lat, x and y, or none. "
                "Read them apart, or give --crs for x and y."
            )
        self.timezone = self.timezone or table.timezone
        for role, columns in layout.roles.items():
            if role in ROLES and role not in table.roles:
                self.columns.setdefault(role, columns[0] if len(columns) == 1 else columns)

    def _with_true_ids(self, layout: Layout, first: Chunk | None, table: Table, own_ids: bool) -> Layout:
        """Pass over an ``id`` that only numbers the rows, for the next likely column or for the file."""
        ids, options = layout.roles.get("id", []), self.options
        settled = options.id or "id" in table.roles or (options.suggested("id") and not own_ids)
        numbers_rows = not settled and may_number_rows(ids)
        if numbers_rows and layout.other_ids and self.columns.get("id") in (ids[0], layout.other_ids[0]):
            numbers_rows = self.columns["id"] != ids[0]  # as in the files before
        elif numbers_rows:
            numbers_rows = first is not None and 3 <= len(first) < len(distinct(first.columns[ids[0]])[0])
        if not numbers_rows:
            tell_choice(self.tell, "id", [*ids[:1], *layout.other_ids])
            return layout
        if layout.other_ids:
            tell_choice(self.tell, "id", [*layout.other_ids, *ids])
            return replace(layout, roles=layout.roles | {"id": layout.other_ids[:1]})
        if own_ids:
            return layout.without("id")
        self.tell(
            "column",
            f"Took {ids[0]!r} as the id, though every row has another. If it only numbers the rows, name "
            'another column with --id, or use --id "" for one track a file.',
        )
        return layout

    def _without_total(self, chunk: Chunk, layout: Layout) -> Chunk:
        """Drop the row of sums that a spreadsheet has at its foot."""
        columns = [
            name for role in ("id", "time", "lon", "lat", "x", "y") for name in layout.roles.get(role, [])
        ]
        if len(chunk) < 2 or not any(text_at(chunk.columns[n], -1).lower() in _TOTALS for n in columns):
            return chunk
        if any(text_at(chunk.columns[name], -2).lower() in _TOTALS for name in columns):
            return chunk  # a track of that name
        self.tally.add(Remark("skipped", "rows of totals, skipped", 1, chunk.where(len(chunk) - 1)))
        return chunk.take(np.arange(len(chunk)) < len(chunk) - 1)

    def _track_values(self, points: Points, chunk: Chunk, layout: Layout, label: str | None) -> None:
        self.roster.count(points["track"])
        self._kept += len(chunk)
        for role, values in self.roster.values.items():
            if role in layout.roles:
                codes = values.vocabulary.codes(chunk.columns[layout.roles[role][0]])
            elif role == "label" and label is not None:
                codes = np.full(len(chunk), values.vocabulary.add(label), np.int32)
            else:
                continue
            if role == "label" and self.options.split_on_label:
                points["label"] = codes
            else:
                values.assign(
                    points["track"], codes, chunk.where, role != "label" or not self.options.predicting
                )

    def _point_values(self, chunk: Chunk, table: Table, layout: Layout, numbers: Numbers) -> Points:
        def utc(column: str) -> bool:
            return column in table.utc or in_utc(column, table.names)

        points: Points = {}
        if time := layout.roles.get("time"):
            points |= self.clock.read(chunk, time, numbers, any(map(utc, time)))
        if "segment" in layout.roles:
            points["segment"] = chunk.columns[layout.roles["segment"][0]]
        for pair, column in layout.aspects.items():
            points[pair] = self.aspects[pair].read(chunk, column, numbers, utc(column))
        return points

    def settle(self, single: bool) -> None:
        """Make the decisions that wait for the last row. ``single`` is whether there was one table."""
        source = self._first if single else "The input"
        remarks = "; ".join(map(str, self.tally.remarks))
        if self._rows == 0:
            advice = f"There are only {remarks}." if remarks else "It needs one row a point, below a header."
            raise InputError(f"{source} has no rows of data. {advice}")
        # Movebank has rows without a position for every other sensor.
        lenient = self.options.predicting or names.key(self.columns.get("lon", "")) == "locationlong"
        if self._kept == 0 or (too_many(self._rows - self._kept, self._rows, 0.8) and not lenient):
            raise InputError(
                f"{source} has only {self._kept:,} usable rows of {self._rows:,}: "
                f"{remarks}. Check the columns of coordinates and ids, or take those rows out."
            )
        self.clock.settle()
        for aspect in self.aspects.values():
            aspect.settle()
