"""The movelets that a search has found, as a model keeps them."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.movelets.matching import Patterns
from wayprint.movelets.points import encode
from wayprint.runtime.offsets import offsets_of, positions_in
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored
from wayprint.trajectories import Aspect, Trajectories, geometry


@stored("movelets.Pieces")
@dataclass(frozen=True, eq=False)
class Pieces:
    """Pieces of training tracks with their thresholds, in the order of the features.

    Attributes
    ----------
    offsets : (n + 1,) int64
        Movelet ``i`` owns the points ``offsets[i]:offsets[i + 1]``.
    x, y : (points,) float64 or None
    geographic : bool
    aspects : tuple of Aspect
        The points. What a movelet does not compare is not kept: it is missing, or for position (0, 0).
    thresholds : (n, aspects) float64
        With position first; NaN for the aspects that a movelet does not compare.
    codes : (n,) int64
        The class, as a position in ``classes_``.
    sources, starts : (n,) int64
        The source, as a position in ``ids``, and the number of the movelet's first point in it.
    ids : (tracks,) object
        The ids of the labelled training tracks.
    quality, own, others : (n,) float64
        The F1 score, and the shares of its class's and of all other training tracks that match. Features
        that are fitted on their own may count these on a sample; a classifier counts them on all tracks.
    """

    offsets: NDArray[np.int64]
    x: NDArray[np.float64] | None
    y: NDArray[np.float64] | None
    geographic: bool
    aspects: tuple[Aspect, ...]
    thresholds: NDArray[np.float64]
    codes: NDArray[np.int64]
    sources: NDArray[np.int64]
    starts: NDArray[np.int64]
    ids: NDArray[Any]
    quality: NDArray[np.float64]
    own: NDArray[np.float64]
    others: NDArray[np.float64]

    @classmethod
    def cut(cls, tracks: Trajectories, codes: NDArray[np.int64], found: NDArray[Any]) -> Pieces:
        """Take the windows that a search has selected out of its tracks."""
        lengths, offsets = found["length"], offsets_of(found["length"])
        points = positions_in(offsets, found["point"])
        used = np.repeat(~np.isnan(found["thresholds"]), lengths, axis=0).T
        x, y = (None if axis is None else np.where(used[0], axis[points], 0) for axis in (tracks.x, tracks.y))
        aspects = tuple(
            _kept(aspect, np.where(wanted, aspect.values[points], np.nan))
            for aspect, wanted in zip(tracks.aspects, used[int(tracks.has_position) :], strict=True)
        )
        sources = np.searchsorted(tracks.offsets, found["point"], side="right") - 1
        return cls(
            offsets,
            x,
            y,
            tracks.geographic,
            aspects,
            codes=codes[sources],
            sources=sources,
            starts=found["point"] - tracks.offsets[sources],
            ids=tracks.ids,
            **{name: found[name].copy() for name in ("thresholds", "quality", "own", "others")},
        )

    def recounted(self, matches: Any, codes: NDArray[np.int64]) -> Pieces:
        """With their quality and shares in a CSR matrix of matches, whose rows are of these classes."""
        rows = np.repeat(codes.astype(np.int16), np.diff(matches.indptr))
        own = rows == self.codes.astype(np.int16)[matches.indices]
        hits, misses = (np.bincount(matches.indices[which], minlength=len(self)) for which in (own, ~own))
        sizes = np.bincount(codes)[self.codes]
        quality = 2 * hits / (hits + misses + sizes)
        return replace(self, quality=quality, own=hits / sizes, others=misses / (len(codes) - sizes))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return np.diff(self.offsets)

    @property
    def has_position(self) -> bool:
        return self.x is not None

    @cached_property
    def patterns(self) -> Patterns:
        """The movelets as the kernels read them."""
        axes = geometry.to_space(self.x, self.y, self.geographic) if self.has_position else ()
        return Patterns(
            encode(axes, self.aspects), np.array(self.offsets), np.array(self.thresholds, order="C")
        )

    def coordinates(self, movelet: int) -> NDArray[np.float64] | None:
        """A movelet's points as an (n, 2) array, if it compares position."""
        if self.x is None or self.y is None or np.isnan(self.thresholds[movelet, 0]):
            return None
        points = slice(self.offsets[movelet], self.offsets[movelet + 1])
        return np.column_stack([self.x[points], self.y[points]])

    def __getstate__(self) -> dict[str, Any]:
        return {name: vars(self)[name] for name in self.__dataclass_fields__}

    def check_state(self) -> None:
        expect_array(self.offsets, "movelets", np.int64, None)
        points, count = int(self.offsets.max(initial=0)), len(self.offsets) - 1
        expect_offsets(self.offsets, "movelets", points)
        expect((self.x is None) == (self.y is None) and (self.has_position or self.aspects), "movelets")
        for values in (self.x, self.y) * self.has_position + tuple(aspect.values for aspect in self.aspects):
            expect_array(values, "points of movelets", np.float64, points)
        expect(
            self.x is None or self.y is None or geometry.valid(self.x, self.y, self.geographic).all(),
            "coordinates",
        )
        expect_array(self.thresholds, "thresholds", np.float64, count, self.has_position + len(self.aspects))
        used = ~np.isnan(self.thresholds)
        expect(used.any(axis=1).all(), "thresholds")
        expect_array(self.thresholds[used], "thresholds", np.float64, None, within=(0, np.inf))
        expect_array(self.ids, "ids", object, None)
        for numbers, end in ((self.codes, np.inf), (self.sources, len(self.ids)), (self.starts, np.inf)):
            expect_array(numbers, "sources of movelets", np.int64, count, within=(0, end))
        for shares in (self.quality, self.own, self.others):
            expect_array(shares, "qualities", np.float64, count, within=(0, 1 + 1e-9))


def _kept(aspect: Aspect, values: NDArray[np.float64]) -> Aspect:
    """The aspect with these values, and without the categories that none of them names."""
    if aspect.kind != "nominal":
        return Aspect(aspect.name, aspect.kind, values)
    known = ~np.isnan(values)
    codes, values[known] = np.unique(values[known], return_inverse=True)
    return Aspect(aspect.name, aspect.kind, values, tuple(aspect.categories[int(code)] for code in codes))
