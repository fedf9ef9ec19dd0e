"""The coordinates of a table: which rows have none, and when that means that the table is misread."""

import re
from typing import Any

import numpy as np

from wayprint.io.cells import quoted
from wayprint.io.layout import Layout
from wayprint.io.numbers import Numbers
from wayprint.io.projections import to_globe
from wayprint.io.tables import Chunk, Tally, too_many
from wayprint.io.vocabulary import distinct
from wayprint.runtime.errors import InputError
from wayprint.trajectories import geometry

_UNIT = re.compile(r"[(\[].*[)\]]|°.{0,2}|(decimal )?deg\w*|dd|k?m|met(er|re)s?|ft|px|units?|wgs ?84", re.I)


class Positions:
    """Reads the coordinates of one table, chunk by chunk."""

    def __init__(self, layout: Layout, numbers: Numbers, tally: Tally) -> None:
        self.layout, self.numbers, self.tally = layout, numbers, tally
        self._filled = self._outside = self._swappable = 0
        self._first = ""

    def read(self, chunk: Chunk) -> tuple[Chunk, dict[str, Any], Any]:
        """The chunk without rows that are headings, its ``x`` and ``y``, and which of them are usable."""
        degrees = "lon" in self.layout.roles
        columns = [chunk.columns[name] for name in self.layout.position]
        (x, x_words), (y, y_words) = self.numbers.read_together(columns, chunk.where, degrees)
        if len(x_words) or len(y_words):
            keep = ~self._headings(chunk, x_words, y_words)
            chunk, x, y = chunk.take(keep), x[keep], y[keep]
        if self.layout.crs:
            x, y = to_globe(x, y, self.layout.crs)
        usable = geometry.valid(x, y, self.layout.geographic)
        self._filled += len(usable)
        if not usable.all():
            blank = np.isnan(x) | np.isnan(y)
            outside = ~usable & ~blank
            self._filled -= self.tally.count(
                "no-position", "rows without a position, dropped", blank, chunk.where
            )
            what = "rows with a position out of range, dropped"
            self._outside += self.tally.count("bad-position", what, outside, chunk.where)
            self._swappable += int(np.count_nonzero(outside & geometry.valid(y, x, True)))
            if outside.any() and not self._first:
                row = int(outside.argmax())
                cells = (f"{name} {quoted(chunk.columns[name], row)}" for name in self.layout.position)
                self._first = f"{chunk.where(row)} has {' and '.join(cells)}"
        return chunk, {"x": x, "y": y}, usable

    def _headings(self, chunk: Chunk, x_words: Any, y_words: Any) -> Any:
        """The rows that repeat the header or give units. Any other word among coordinates is an error."""
        headings = np.zeros(len(chunk), bool)
        for name, rows in zip(self.layout.position, (x_words, y_words), strict=True):
            words, codes = distinct(chunk.columns[name][rows])
            fits = np.array([word.lstrip("\ufeff") == name for word in words])[codes]
            if len(rows) and rows[0] == self._filled == 0 and _UNIT.fullmatch(words[codes[0]]):
                fits[0] = True
            if not fits.all():
                row = int(rows[fits.argmin()])
                raise InputError(
                    f"{chunk.where(row)}: {quoted(chunk.columns[name], row)} in the column {name!r} is not a "
                    "number. Correct it, leave it blank to drop the row, or name other coordinate columns."
                )
            headings[rows] = True
        self.tally.count("skipped", "rows of units or repeated headers, skipped", headings, chunk.where)
        return headings

    def settle(self) -> None:
        """Refuse a table in which too many positions are out of range."""
        if not too_many(self._outside, self._filled):
            return
        first, second = self.layout.position
        if self.layout.crs:
            advice = f"Check --crs ({self.layout.crs[:40]}), and that x is the easting."
        elif not self.layout.geographic:
            advice = "Name other columns with --x and --y."
        elif self._swappable > self._outside / 2:
            advice = f"Latitude and longitude may be swapped: try --lon {second!r} --lat {first!r}."
        else:
            advice = f"If they are not degrees, use --x {first!r} --y {second!r}, and --crs if projected."
        raise InputError(
            f"{self._outside:,} of {self._filled:,} positions are out of range: {self._first}. {advice}"
        )
