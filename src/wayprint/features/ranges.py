"""Choosing traits from the training tracks, so that no unit and no scale is assumed."""

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import evenly_sampled, typical
from wayprint.features.traits import OFF_GRID, Trait, Visits
from wayprint.trajectories import Trajectories
from wayprint.trajectories.aspects import MINUTES_A_DAY
from wayprint.trajectories.geometry import Axes

_CLOCK_MINUTES = (180, 60, 20)
# A numeric aspect with at most this many values, such as a rating, is also taken value by value.
_FEW_VALUES = 128
_ZOOM, _MOST_ZOOMS = 4, 12
_GOLDEN = (5**0.5 - 1) / 2


def aspect_traits(tracks: Trajectories) -> list[Trait]:
    """The traits of every aspect, each from coarse to fine."""
    traits = []
    for aspect in tracks.aspects:
        name, values = aspect.name, aspect.values[:: max(1, tracks.n_points // 1_000_000)]
        if aspect.kind == "nominal":
            # Sorted, and only those in use: neither a file's order nor tracks outside training may count.
            used = np.unique(aspect.values[~np.isnan(aspect.values)]).astype(np.int64)
            traits.append(Trait("aspect", name, categories=tuple(sorted(aspect.categories[k] for k in used))))
        elif aspect.kind == "weekday":
            traits += [Trait("aspect", name, np.array([5.0])), Trait("aspect", name, np.arange(1.0, 7))]
        elif aspect.kind == "clock":
            traits += [
                Trait("aspect", name, np.arange(k, MINUTES_A_DAY, k, dtype=float)) for k in _CLOCK_MINUTES
            ]
        else:
            distinct = np.unique(values[~np.isnan(values)])
            traits += [Trait("aspect", name, _quantiles(values, k)) for k in (4, 16) if len(distinct) > 4 * k]
            if len(distinct) <= _FEW_VALUES:
                traits.append(Trait("aspect", name, distinct[:-1] / 2 + distinct[1:] / 2, width=1.0))
    return traits


def movement_traits(tracks: Trajectories, timed: bool, most: int) -> list[Trait]:
    """The traits of position and time that the tracks have, each from coarse to fine."""
    visits = Visits(evenly_sampled(tracks, 2_000_000), [], most)
    traits = [Trait("progress", edges=np.arange(1, 6) / 6)]
    if timed:
        traits.append(Trait("gap", edges=_ladder(visits.values("gap"))))
    else:
        clocks = [aspect.name for aspect in tracks.aspects if aspect.kind == "clock"]
        traits += [Trait("pause", name, _ladder(visits.values("pause", name))) for name in clocks[:1]]
    if tracks.has_position:
        pace = "speed" if timed else "step"
        traits += [Trait(pace, edges=_quantiles(visits.values(pace), k)) for k in (4, 16)]
        traits += [Trait("heading", edges=np.arange(1, k) * 360 / k - OFF_GRID) for k in (4, 8)]
        traits.append(Trait("turn", edges=_quantiles(visits.values("turn"), 6, slack=1e-4)))
        if timed:
            traits.append(Trait("surge", edges=_quantiles(visits.values("surge"), 6, slack=1e-6)))
        traits += _grids(visits)
    return traits


def _quantiles(values: NDArray[np.float64], ranges: int, slack: float = 0.0) -> NDArray[np.float64]:
    values = values[np.isfinite(values)]
    if not len(values):
        return np.empty(0)
    edges = np.quantile(values, np.arange(1, ranges) / ranges, method="lower")
    # Values that differ from an edge by rounding alone must all fall on one side of it.
    return np.unique(edges + np.abs(edges) * 1e-7 + slack)


def _ladder(seconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Edges that triple, around the usual time between points."""
    return typical(seconds) * 3.0 ** np.arange(-5.5, 6)


def centre_and_spread(axes: Axes) -> tuple[NDArray[np.float64], float]:
    """The median of some points, and the distance from it within which most of the others lie."""
    centre = np.array([np.median(axis) for axis in axes])
    distances = np.sqrt(sum(np.square(axis - middle) for axis, middle in zip(axes, centre, strict=True)))
    return centre, float(np.quantile(distances[distances > 0], 0.8)) if distances.any() else 0.0


def _grids(visits: Visits) -> list[Trait]:
    """Ever finer grids, as long as they tell more places apart and tracks still meet in their cells."""
    (centre, spread), places = centre_and_spread(visits.axes), 1
    grids: list[Trait] = []
    for zoom in range(_MOST_ZOOMS if spread else 0):
        width = spread / 2 / _ZOOM**zoom
        # Staggered, so that a border of one grid is not a border of the next.
        grid = Trait("place", edges=centre + width * ((zoom + 1) * _GOLDEN % 1), width=width)
        tokens = Visits(visits.tracks, [grid], int(visits.lengths.max())).tokens(((0, 0),))
        visitors = np.unique(tokens.keys, return_counts=True)[1]
        busy = visitors.max() >= max(5, len(visits.tracks) / 10) and len(visitors) >= 1.15 * places
        if grids and visitors[visitors > 1].sum() < 0.2 * visitors.sum() and not busy:
            break
        if len(visitors) >= 1.15 * places:
            grids.append(grid)
            places = len(visitors)
    return grids
