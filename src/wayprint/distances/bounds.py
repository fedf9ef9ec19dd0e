"""Cheap lower bounds, which let a search skip most pairs.

Each track is cut into a few pieces, and each piece is wrapped in a box. No point of a piece is nearer to
another track than its box is to the nearest box of that track. Every metric that makes each point pay for
its distance to the other track gets a bound from these gaps.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.distances.curves import LANES, apart, outside, points
from wayprint.runtime.kernels import kernel
from wayprint.runtime.vectors import full, load, maximum, minimum, store
from wayprint.trajectories import Trajectories
from wayprint.trajectories.geometry import POLAR_RADIUS, Axes, squared_distance
from wayprint.trajectories.points import minus, point

Floats = NDArray[np.float64]

MOST_PIECES = 16
# Rounding must never lift a bound above the distance.
_SAFE = 1 - 1e-9


class Outlines(NamedTuple):
    """Boxes as (pieces, tracks) arrays, with the tracks padded to whole vectors, and each track's ends."""

    low: Axes
    high: Axes
    counts: Floats
    first: Axes
    last: Axes


@dataclass(frozen=True)
class Gaps:
    """What the boxes say about one track and each of many others.

    ``squares[0]`` holds the squared gaps from the track's pieces to each other track, and ``squares[1]``
    those from the others' pieces to the track; both are (pieces, tracks). ``counts`` holds the number of
    points in the same pieces, and ``ends`` the larger squared distance between like ends.
    """

    squares: Floats
    counts: tuple[Floats, Floats]
    ends: Floats

    def sums(self, charges: NDArray[Any]) -> tuple[Floats, Floats]:
        """For each direction, the total when every point pays the charge of its piece."""
        own, others = self.counts
        return np.einsum("p,pt->t", own, charges[0]), np.einsum("pt,pt->t", others, charges[1])

    @property
    def lengths(self) -> tuple[Any, Floats]:
        return self.counts[0].sum(), self.counts[1].sum(axis=0)


def outlines(tracks: Trajectories, pieces: int) -> Outlines:
    width = -(-len(tracks) // LANES) * LANES
    low, high = np.zeros((2, len(tracks.axes), pieces, width))
    counts = np.ones((pieces, width))
    _wrap(tracks.axes, tracks.offsets, low, high, counts)
    first, last = (
        tuple(np.resize(axis[at], width) for axis in tracks.axes)
        for at in (tracks.offsets[:-1], tracks.offsets[1:] - 1)
    )
    return Outlines(tuple(map(np.ravel, low)), tuple(map(np.ravel, high)), counts, first, last)


def lower_bounds(bound: Any, a: Outlines, track: int, b: Outlines) -> Floats:
    """Bounds from one track of ``a`` to all of ``b``, padding included."""
    squares, ends = np.empty((2, *b.counts.shape)), np.empty(b.counts.shape[1])
    _gaps(a, track, b, squares[0], squares[1], ends)
    return _SAFE * bound(Gaps(squares, (a.counts[:, track], b.counts), ends))


def farthest(gaps: Gaps) -> Floats:
    return np.sqrt(gaps.squares.max(axis=(0, 1)))


def longest_leash(gaps: Gaps) -> Floats:
    return np.maximum(farthest(gaps), np.sqrt(gaps.ends))


def root_of_squares(gaps: Gaps) -> Floats:
    return np.sqrt(np.maximum(np.maximum(*gaps.sums(gaps.squares)), gaps.ends))


def sum_of_lengths(gaps: Gaps) -> Floats:
    return np.maximum(np.maximum(*gaps.sums(np.sqrt(gaps.squares))), np.sqrt(gaps.ends))


def mean_of_means(gaps: Gaps) -> Floats:
    (forward, backward), (n, m) = gaps.sums(np.sqrt(gaps.squares)), gaps.lengths
    return (forward / n + backward / m) / 2


def most_matches(gaps: Gaps, reach: float) -> Floats:
    """How many points can be matched at most, if a match is a squared distance of up to ``reach``."""
    return np.minimum(*gaps.sums(gaps.squares <= reach))


@kernel
def _wrap(axes: Axes, offsets: Any, low: Any, high: Any, counts: Any) -> None:
    pieces = len(counts)
    for track in range(len(offsets) - 1):
        start, n = offsets[track], offsets[track + 1] - offsets[track]
        for piece in range(pieces):
            first, stop = start + n * piece // pieces, start + n * (piece + 1) // pieces
            counts[piece, track] = stop - first
            last = min(stop, start + n - 1)  # the segment to the next piece belongs in the box
            longest = 0.0
            for i in range(first, last):
                longest = maximum(longest, squared_distance(axes, i, axes, i + 1))
            # On the globe a segment bulges out from its chord, and anywhere a place on it is rounded.
            margin = 1e-14 * np.sqrt(longest) + (longest / (3 * POLAR_RADIUS) if len(axes) == 3 else 0.0)
            for axis in range(len(axes)):
                least = most = axes[axis][last]
                for i in range(first, last):
                    least, most = minimum(least, axes[axis][i]), maximum(most, axes[axis][i])
                low[axis, piece, track], high[axis, piece, track] = least - margin, most + margin


@kernel
def _gaps(a: Outlines, track: int, b: Outlines, forward: Any, backward: Any, ends: Any) -> None:
    pieces, width = b.counts.shape
    for t in range(0, width, LANES):
        first = apart(points(b.first, t), point(a.first, track))
        store(ends, t, maximum(first, apart(points(b.last, t), point(a.last, track))))
        for p in range(pieces):
            store(forward, p * width + t, full(np.inf, LANES))
        for q in range(pieces):
            low, high = points(b.low, q * width + t), points(b.high, q * width + t)
            least = full(np.inf, LANES)
            for p in range(pieces):
                at = p * a.counts.shape[1] + track
                gap = outside(minus(low, point(a.high, at)), minus(point(a.low, at), high))
                least = minimum(least, gap)
                store(forward, p * width + t, minimum(load(forward, p * width + t, LANES), gap))
            store(backward, q * width + t, least)
