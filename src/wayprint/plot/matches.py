"""A movelet on a track."""

import textwrap
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from wayprint.explanation.phrases import numbered
from wayprint.movelets import MoveletClassifier, MoveletFeatures
from wayprint.plot import style
from wayprint.plot.chart import Chart
from wayprint.plot.colours import CLASSES, OTHERS
from wayprint.plot.projection import Floats
from wayprint.runtime.errors import InputError, check_count
from wayprint.trajectories import Trajectories, as_trajectories
from wayprint.trajectories.aspects import Aspect

_FEWEST_COLUMNS = 7


def movelet(model: Any, number: int, tracks: Any, *, ax: Axes | None = None) -> Axes:
    """Draw a movelet on the first of the tracks that it matches: on a map or, without positions, in a table.

    If it matches none, the title says so, and the piece of the first track that fits it best is marked.

    Parameters
    ----------
    model : MoveletClassifier or MoveletFeatures
        Fitted.
    number : int
        The movelet's row in ``model.movelets_``.
    tracks : Trajectories
        One track or many.
    ax : matplotlib axes, optional

    Examples
    --------
    >>> arcs = [[(0, 0), (1, y), (2, 0)] for y in (5, 6, -5, -6)]
    >>> ax = wp.plot.movelet(wp.MoveletFeatures().fit(arcs, ["up", "up", "down", "down"]), 0, arcs)
    """
    features = getattr(model, "features_", None) if isinstance(model, MoveletClassifier) else model
    if not isinstance(features, MoveletFeatures) or not hasattr(features, "pieces_"):
        raise InputError(f"plot.movelet needs a fitted MoveletClassifier or MoveletFeatures; got {model!r}.")
    pieces, tracks = features.pieces_, as_trajectories(tracks)
    if check_count("number", number, least=0) >= len(pieces.codes):
        raise InputError(f"number must be below {len(pieces.codes):,}, the count of movelets; got {number}.")
    starts, matched = features.align(tracks, number)
    if not (starts >= 0).any():
        raise InputError(f"The movelet has {pieces.lengths[number]} points. Give a track that has as many.")
    chosen = int((matched if matched.any() else starts >= 0).argmax())
    track, window = tracks[chosen], slice(starts[chosen], starts[chosen] + pieces.lengths[number])

    own = slice(pieces.offsets[number], pieces.offsets[number + 1])
    if pieces.has_position:
        ax = _on_map(ax, track, window, pieces.coordinates(number))
    else:
        ax = _in_table(
            ax, track, window, [aspect.take(own) for aspect in pieces.aspects], pieces.thresholds[number]
        )
    label = model.classes_[pieces.codes[number]]
    where = numbered(window.start, window.stop)
    verb = "matches" if matched[chosen] else "does not match; its best fit is"
    title = f"Movelet {number} of class {label} {verb} {where} of track {track.ids[0]}"
    # A table already holds the movelet's values.
    words = [textwrap.shorten(features.describe(number), 200)] if pieces.has_position else []
    lines = [style.wrapped(text, 72) for text in (title, *words)]
    style.as_typed([ax.set_title("\n".join(lines), loc="left", size="medium")])
    return ax


def _on_map(ax: Axes | None, track: Trajectories, window: slice, own: Floats | None) -> Axes:
    x, y = track.coordinates
    chart = Chart(style.axes(ax, 7.5, 5.5), x, y, track.geographic)
    chart.draw(track, OTHERS, width=1.6)
    piece = chart.ax.plot(
        *chart.place(x[window], y[window]), "o-", color=CLASSES[0], linewidth=2.5, markersize=6
    )
    entries: list[tuple[Artist, str]] = [(Line2D([], [], color=OTHERS), "the track"), (piece[0], "its piece")]
    if own is not None:
        rings = chart.ax.plot(*chart.place(*own.T), "o--", color=CLASSES[1], zorder=1.5, markersize=13)[0]
        rings.set(markerfacecolor="none", markeredgewidth=2)
        entries.append((rings, "the movelet"))
    style.legend(chart.ax, entries)
    return chart.framed()


def _in_table(
    ax: Axes | None, track: Trajectories, window: slice, own: list[Aspect], thresholds: Floats
) -> Axes:
    """The points around the piece as columns, with the movelet's values under those that it compares."""
    length = window.stop - window.start
    columns = min(track.n_points, max(_FEWEST_COLUMNS, length + 2))
    first = int(np.clip(window.start - (columns - length) // 2, 0, track.n_points - columns))
    ax = style.axes(ax, 1.6 + 1.05 * max(columns, _FEWEST_COLUMNS), 1.6 + 0.65 * len(own))
    ax.axvspan(window.start + 0.5, window.stop + 0.5, color=CLASSES[0], alpha=0.12, linewidth=0)

    def cell(point: int, height: float, text: str, **look: Any) -> None:
        style.as_typed(
            [ax.text(point + 1, height, style.wrapped(text, 14), ha="center", size="small", **look)]
        )

    for row, (wanted, threshold) in enumerate(zip(own, thresholds, strict=True)):
        aspect = track.aspect(wanted.name)
        for point in range(first, first + columns):
            text = aspect.spell(aspect.values[point])
            if np.isnan(threshold) or not window.start <= point < window.stop:
                cell(point, row, text, va="center", alpha=0.6)
            else:
                cell(point, row, text, va="bottom", weight="bold")
                cell(
                    point,
                    row + 0.05,
                    wanted.spell(wanted.values[point - window.start]),
                    va="top",
                    color=CLASSES[-1],
                )
    style.name_ticks(ax.yaxis, [aspect.name for aspect in own])
    ax.set(xlim=(first + 0.5, first + columns + 0.5), ylim=(len(own) - 0.5, -0.5))
    ax.set_xticks(range(first + 1, first + columns + 1))
    ax.set_xlabel("Point of the track, with the movelet's values below those that it compares")
    style.unframe(ax)
    return ax
