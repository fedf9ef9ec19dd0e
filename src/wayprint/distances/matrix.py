"""Cutting a matrix of distances into tiles, and putting it together."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.distances.curves import LANES
from wayprint.distances.measure import Indices, Measure, Prepared
from wayprint.runtime.blocks import BLOCK_NANOSECONDS, run_blocks, spans
from wayprint.runtime.kernels import kernel
from wayprint.runtime.memory import check_fits

Span = tuple[int, int]


def check_matrix_fits(rows: int, columns: int) -> None:
    advice = (
        "Take fewer tracks at a time, or use NeighborsClassifier.kneighbors, which keeps only the nearest."
    )
    check_fits(8 * rows * columns, f"A matrix of {rows:,} × {columns:,} distances", advice)


def matrix(
    measure: Measure, a: Prepared, b: Prepared | None, n_jobs: int | None, part: slice = slice(None)
) -> NDArray[np.float64]:
    """The distances from each track of ``a``, or of a part of it, to each of ``b``; or among all of ``a``."""
    half = b is None and measure.symmetric
    b = a if b is None else b
    # Tracks of like length share a tile, so that few lanes stand idle.
    rows, columns = np.argsort(a.lengths[part], kind="stable"), np.argsort(b.lengths, kind="stable")
    out = np.empty((len(rows), len(columns)))
    tracks = rows + (part.start or 0), columns
    turned = measure.symmetric and _better_in_lanes(a.lengths[part], b.lengths)
    if turned:
        a, b, rows, columns, tracks = b, a, columns, rows, tracks[::-1]
    heights, widths = measure.weights(a.lengths[tracks[0]]), measure.weights(b.lengths[tracks[1]])
    tiles = _tiles(measure.nanoseconds * heights, widths, half)
    shared = {"measure": measure, "a": a, "rows": tracks[0], "b": b, "columns": tracks[1], "half": half}
    values = run_blocks(_tile, tiles, task="Measuring distances", n_jobs=n_jobs, **shared)
    for (down, across), tile in zip(tiles, values, strict=True):
        places = rows[slice(*down)], columns[slice(*across)], _wanted(down, across, half)
        _place(tile, *places, not turned, half or turned, out)
    return out


def _better_in_lanes(these: Indices, those: Indices) -> bool:
    """The columns of a tile go into the lanes, which are best filled with many short tracks."""
    return len(these) >= LANES and bool(len(those) < LANES or 2 * these.mean() < those.mean())


def _tiles(heights: Any, widths: Any, half: bool) -> list[tuple[Span, Span]]:
    """Spans of rows and of columns. A pair costs its row's height times its column's width."""
    # Tiles are wide, since columns go into the lanes, and wider still where there are few rows.
    width = max(
        4 * np.sqrt(BLOCK_NANOSECONDS * widths.mean() / heights.mean()), BLOCK_NANOSECONDS / heights.sum()
    )
    stops = [
        stop if stop == len(widths) or stop - start < LANES else stop - stop % LANES
        for start, stop in spans(widths, width)
    ]
    tiles = []
    for left, right in zip([0, *stops[:-1]], stops, strict=True):
        first = left if half else 0
        for top, bottom in spans(heights[first:] * widths[left:right].sum()):
            tiles.append(((first + top, first + bottom), (left, right)))
    return tiles


def _wanted(rows: Span, columns: Span, half: bool) -> Indices:
    """How many leading values of each row of a tile are worked out: for half a matrix, up to the diagonal."""
    stops = np.minimum(np.arange(*rows) + 1, columns[1]) if half else np.full(rows[1] - rows[0], columns[1])
    return stops - columns[0]


def _tile(
    tile: tuple[Span, Span],
    measure: Measure,
    a: Prepared,
    rows: Indices,
    b: Prepared,
    columns: Indices,
    half: bool,
) -> NDArray[np.float64]:
    return measure.tile(a, rows[slice(*tile[0])], b, columns[slice(*tile[1])], _wanted(*tile, half))


@kernel
def _place(
    tile: Any, rows: Indices, columns: Indices, wanted: Indices, straight: bool, mirrored: bool, out: Any
) -> None:
    for r in range(len(rows)):
        for c in range(wanted[r]):
            if straight:
                out[rows[r], columns[c]] = tile[r, c]
            if mirrored:
                out[columns[c], rows[r]] = tile[r, c]
