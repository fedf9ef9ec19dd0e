"""What a track's aspects hold: counts of values, their combinations and transitions; summaries of numbers."""

from itertools import combinations, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import evenly_sampled, in_blocks, numeric_aspects
from wayprint.features.ranges import aspect_traits
from wayprint.features.stations import along_points
from wayprint.features.traits import Trait, View, Visits, check_views
from wayprint.features.words import rounded
from wayprint.runtime.errors import InputError, check_count
from wayprint.runtime.offsets import offsets_of
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import TrackFeatures

_STATIONS = 9
_SUMMARIES = {
    "mean": "has a mean {name} of {value}",
    "std": "varies in {name} by {value}",
    "min": "has a least {name} of {value}",
    "max": "has a greatest {name} of {value}",
    "mean_change": "changes in {name} by {value} from point to point",
    "missing": "lacks {name} at a share of {value} of its points",
    **{
        f"at_{k}": f"has a {{name}} of {{value}} after {k / (_STATIONS - 1):.0%} of its points"
        for k in range(_STATIONS)
    },
}
_MOST_VIEWS = 200
_EVERY_POINT = 2**31


@stored("features.AspectFeatures")
class AspectFeatures(TrackFeatures):
    """Summaries of each numeric aspect, then weighted counts of the values that tracks most often hold.

    A value is a category, a weekday, an hour of the clock or a quarter of a number's range. Counts are
    of single values, of values that occur together at a point, and of transitions from point to point.
    Each is the square root of the count times the rarity of the value among training tracks (TF-IDF), and
    a track's counts are scaled to unit length.

    Parameters
    ----------
    combine : int
        Count combinations of up to this many aspects, for at most 200 sets of aspects.
    transitions : bool
        Whether to count each aspect's value together with the one before it.
    max_features : int
        Keep this many counts: those that the most training tracks have.
    n_jobs : int, optional
        Threads; all cores by default.

    Examples
    --------
    >>> import pandas as pd
    >>> points = pd.DataFrame({"id": [1, 1, 2], "poi": ["gym", "cafe", "cafe"]})
    >>> visits = wp.Trajectories.from_frame(points, aspects={"poi": "nominal"})
    >>> sorted(AspectFeatures(transitions=False).fit(visits).get_feature_names_out())
    ['poi cafe', 'poi gym']
    """

    traits_: list[Trait]
    views_: list[tuple[tuple[int, int], ...]]
    offsets_: NDArray[np.int64]
    keys_: NDArray[np.uint32]
    rarity_: NDArray[np.float64]
    tokens_: list[str]

    def __init__(
        self, combine: int = 2, transitions: bool = True, max_features: int = 1000, n_jobs: int | None = None
    ) -> None:
        self.combine = combine
        self.transitions = transitions
        self.max_features = max_features
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        if not tracks.aspects:
            raise InputError("These features need aspects, and the tracks have none. Name one with --aspect.")
        self.traits_ = [_one_of(tracks, aspect.name) for aspect in tracks.aspects]
        self.views_ = self._list_views()
        sample = evenly_sampled(tracks, 1_000_000)
        visits = Visits(sample, self.traits_, _EVERY_POINT)
        most = check_count("max_features", self.max_features)
        found = [_commonest(visits, view, most) for view in self.views_]
        keys, holders, examples = map(np.concatenate, zip(*found, strict=True))
        views = np.repeat(np.arange(len(found)), [len(part[0]) for part in found])
        kept = np.sort(np.argsort(-holders, kind="stable")[:most])
        self.offsets_ = offsets_of(np.bincount(views[kept], minlength=len(found)))
        self.keys_, self.rarity_ = keys[kept], np.log1p(len(sample) / holders[kept])
        self.tokens_ = [visits.describe(self.views_[views[k]], examples[k]) for k in kept]

    def _list_views(self) -> list[View]:
        numbers = range(len(self.traits_))
        sizes = range(2, min(check_count("combine", self.combine), len(numbers)) + 1)
        together = islice((chosen for size in sizes for chosen in combinations(numbers, size)), _MOST_VIEWS)
        views: list[View] = [((k, 0),) for k in numbers]
        views += [tuple((k, 0) for k in chosen) for chosen in together]
        return views + [((k, 0), (k, 1)) for k in numbers if self.transitions]

    def _transform(self, tracks: Trajectories) -> NDArray[np.float64]:
        return np.vstack(in_blocks(self._measure, tracks, task="Counting values", n_jobs=self.n_jobs))

    def _measure(self, tracks: Trajectories) -> NDArray[np.float64]:
        visits, weights = Visits(tracks, self.traits_, _EVERY_POINT), np.zeros((len(tracks), len(self.keys_)))
        for view, start, stop in zip(self.views_, self.offsets_, self.offsets_[1:], strict=False):
            if stop > start:
                tokens = visits.tokens(view)
                columns = start + np.searchsorted(self.keys_[start : stop - 1], tokens.keys)
                known = self.keys_[columns] == tokens.keys
                weights[tokens.tracks[known], columns[known]] = np.sqrt(tokens.counts[known])
        weights *= self.rarity_
        lengths = np.linalg.norm(weights, axis=1, keepdims=True)
        np.divide(weights, lengths, out=weights, where=lengths > 0)
        return np.hstack([*(_summarise(tracks, name) for name in numeric_aspects(self.schema_)), weights])

    def _summaries(self) -> list[tuple[str, str]]:
        return [(name, summary) for name in numeric_aspects(self.schema_) for summary in _SUMMARIES]

    def _names(self) -> list[str]:
        return [f"{name}_{summary}" for name, summary in self._summaries()] + self.tokens_

    def spell(self, column: int, value: float) -> str:
        """A value of a column, as text."""
        if np.isnan(value):
            return "unknown"
        return f"{value:.4g}" if column < len(self._summaries()) else rounded(value)

    def describe(self, column: int, value: float) -> str:
        """What a value of a column says of a track, such as "has poi Food (weight 0.31)"."""
        summaries = self._summaries()
        if column < len(summaries):
            name, summary = summaries[column]
            return _SUMMARIES[summary].format(name=name, value=self.spell(column, value))
        token = self.tokens_[column - len(summaries)]
        return f"has {token} (weight {rounded(value)})" if value > 0 else f"never has {token}"

    def check_state(self) -> None:
        super().check_state()
        count = len(self.tokens_)
        expect_array(self.keys_, "counted values", np.uint32, count)
        expect_array(self.rarity_, "counted values", np.float64, count)
        expect_offsets(self.offsets_, "counted values", count, least=0)
        expect(len(self.offsets_) == len(self.views_) + 1, "counted values")
        check_views(self.views_, self.traits_, self.schema_)


def _one_of(tracks: Trajectories, name: str) -> Trait:
    """The trait of an aspect that reads best: days, hours, quarters of a range, or values as they are."""
    traits = aspect_traits(tracks.replace(aspects=(tracks.aspect(name),)))
    return traits[1 if tracks.aspect(name).kind in ("weekday", "clock") else 0]


def _commonest(visits: Visits, view: View, most: int) -> tuple[Any, Any, Any]:
    """The sorted keys that the most tracks hold, how many hold each, and a visit that has it."""
    keys, examples = np.unique(visits.keys(view), return_index=True)
    holders = np.unique(visits.tokens(view).keys, return_counts=True)[1]
    kept = np.sort(np.argsort(-holders, kind="stable")[:most])
    return keys[kept], holders[kept], examples[kept]


def _summarise(tracks: Trajectories, name: str) -> NDArray[np.float64]:
    values, starts = tracks.aspect(name).values, tracks.offsets[:-1]

    def mean(series: NDArray[np.float64]) -> NDArray[np.float64]:
        known = ~np.isnan(series)
        return np.add.reduceat(np.where(known, series, 0), starts) / np.add.reduceat(known, starts)

    with np.errstate(invalid="ignore", over="ignore"):
        changes = np.abs(np.diff(values, prepend=np.nan))
        changes[starts] = np.nan
        centres = mean(values)
        spreads = np.sqrt(mean(np.square(values - tracks.per_point(centres))))
        extremes = np.fmin.reduceat(values, starts), np.fmax.reduceat(values, starts)
        course = along_points(tracks.replace(x=None, y=None), _STATIONS).read(values)
        return np.column_stack(
            [centres, spreads, *extremes, mean(changes), mean(np.isnan(values) * 1.0), course]
        )
