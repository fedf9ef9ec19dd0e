"""Short patterns in the course of a track, wherever in it they occur.

The filters are those of MiniRocket (Dempster, Schmidt and Webb, KDD 2021).
"""

from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import MeasuredFeatures, in_blocks, numeric_aspects, typical
from wayprint.features.stations import along_points, outlines
from wayprint.features.words import Measure
from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import kernel
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.runtime.vectors import bits, count_lanes, full, load, store
from wayprint.trajectories import Trajectories

LENGTH, TAPS, LEVELS = 64, 9, 2
SPACINGS = (1, 2, 3, 5, 7)
_MARGIN = TAPS // 2 * max(SPACINGS)
# Each filter compares three of its nine taps with the mean of all.
_PEAKS = np.array(list(combinations(range(TAPS), 3)) * len(SPACINGS))
_SPACING = np.repeat(SPACINGS, len(_PEAKS) // len(SPACINGS))
_STARTS = _MARGIN + (np.arange(TAPS) - TAPS // 2) * _SPACING[:, None]
_WEIGHTS = np.where((_PEAKS[:, :, None] == np.arange(TAPS)).any(axis=1), 2, -1).astype(np.float32)
_EXAMPLES = 256


@stored("features.PatternFeatures")
class PatternFeatures(MeasuredFeatures):
    """How much of each track matches each of 840 short patterns of rise and fall.

    A track is read as series of 64 values: its step along each axis, its pace, and each numeric aspect. A
    pattern is a filter over a random blend of one or two of them, and a level that its response must pass.

    Parameters
    ----------
    random_state : int, optional
    n_jobs : int, optional
        Threads; all cores by default.

    Examples
    --------
    >>> PatternFeatures(random_state=0).fit_transform([[(0, 0), (1, 2), (3, 1)], [(0, 0), (5, 0)]]).shape
    (2, 840)
    """

    centres_: NDArray[np.float64]
    scales_: NDArray[np.float64]
    series_: NDArray[np.int64]
    blends_: NDArray[np.float32]
    levels_: NDArray[np.float32]

    def __init__(self, random_state: Any = None, n_jobs: int | None = None) -> None:
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        if not self._series_names():
            raise InputError("Patterns need positions or a numeric aspect, and the tracks have neither.")
        random, count = np.random.default_rng(self.random_state), len(_PEAKS)
        series = self._series(tracks[np.sort(random.permutation(len(tracks))[:_EXAMPLES])])
        known = [values[~np.isnan(values)] for values in series.swapaxes(0, 1)]
        self.centres_ = np.array([values.mean() if len(values) else 0.0 for values in known])
        self.scales_ = np.array([typical(np.abs(v - c)) for v, c in zip(known, self.centres_, strict=True)])
        if self.schema_.has_position:  # the axes share a unit, and standing still is what surrounds a track
            self.centres_[:3], self.scales_[:3] = 0.0, typical(series[:, 2])
        self.series_ = random.integers(series.shape[1], size=(count, 2))
        self.blends_ = random.normal(size=(count, 2)).astype(np.float32)
        self.blends_[random.random(count) < 0.4, 1] = 0

        # A level is the response at a random moment of a training track, so that it tells tracks apart.
        padded = self._padded(series)
        track, moment = (random.integers(n, size=(count, LEVELS, 1, 1)) for n in (len(series), LENGTH))
        taps = padded[track, self.series_[:, None, :, None], moment + _STARTS[:, None, None, :]]
        responses = np.einsum("plst,ps,pt->pl", taps, self.blends_, _WEIGHTS)
        # Straight stretches respond with zero, so no level may lie within rounding of it.
        self.levels_ = (responses + random.choice([-1e-3, 1e-3], responses.shape)).astype(np.float32)

    def _series_names(self) -> list[str]:
        steps = ["eastward step", "northward step"] if self.schema_.geographic else ["step in x", "step in y"]
        return [*steps, "pace"] * self.schema_.has_position + numeric_aspects(self.schema_)

    def _series(self, tracks: Trajectories) -> NDArray[np.float64]:
        stations, series = along_points(tracks, LENGTH + 1), []
        if self.schema_.has_position:
            east, north = np.diff(outlines(tracks, stations)).swapaxes(0, 1)
            series += [east, north, np.hypot(east, north)]
        series += [stations.read(tracks.aspect(name).values)[:, 1:] for name in numeric_aspects(self.schema_)]
        return np.stack(series, axis=1)

    def _padded(self, series: NDArray[np.float64]) -> NDArray[np.float32]:
        padded = np.zeros((*series.shape[:2], LENGTH + 2 * _MARGIN), np.float32)
        scores = (series - self.centres_[:, None]) / self.scales_[:, None]
        padded[:, :, _MARGIN:-_MARGIN] = np.where(np.isnan(scores), 0, scores.clip(-1e6, 1e6))
        return padded

    def _transform(self, tracks: Trajectories) -> NDArray[np.float32]:
        return np.vstack(in_blocks(self._match, tracks, task="Matching patterns", n_jobs=self.n_jobs))

    def _match(self, tracks: Trajectories) -> NDArray[np.float32]:
        shares = np.empty((len(tracks), self.levels_.size), np.float32)
        padded = self._padded(self._series(tracks))
        blended = np.empty(padded.shape[2], np.float32)
        _count_matches(padded, self.series_, self.blends_, _STARTS, _WEIGHTS, self.levels_, blended, shares)
        return shares

    def _list_measures(self) -> list[Measure]:
        names, measures = self._series_names(), []
        for pattern, (series, blend) in enumerate(zip(self.series_, self.blends_, strict=True)):
            what = " and ".join(dict.fromkeys(names[k] for k in series[blend != 0]))
            span = (TAPS - 1) * _SPACING[pattern] / LENGTH
            phrase = f"matches a pattern in its {what}, {span:.0%} of the track long, for {{}} of its course"
            measures += [Measure(f"pattern_{pattern * LEVELS + k}", phrase, "share") for k in range(LEVELS)]
        return measures

    def check_state(self) -> None:
        super().check_state()
        count = len(self._series_names())
        expect_array(self.centres_, "centres of patterns", np.float64, count)
        expect_array(self.scales_, "scales of patterns", np.float64, count)
        expect((self.scales_ > 0).all(), "scales of patterns")
        expect_array(self.series_, "series of patterns", np.int64, len(_PEAKS), 2, within=(0, count))
        expect_array(self.blends_, "blends of patterns", np.float32, len(_PEAKS), 2)
        expect_array(self.levels_, "levels of patterns", np.float32, len(_PEAKS), LEVELS)


@kernel
def _count_matches(
    padded: Any, series: Any, blends: Any, starts: Any, weights: Any, levels: Any, blended: Any, shares: Any
) -> None:
    width = padded.shape[2]
    for track in range(len(padded)):
        for pattern in range(len(series)):
            first, second = (
                track * padded.shape[1] + series[pattern, 0],
                track * padded.shape[1] + series[pattern, 1],
            )
            for at in range(0, width, 8):
                one, other = load(padded, first * width + at, 8), load(padded, second * width + at, 8)
                store(blended, at, one * blends[pattern, 0] + other * blends[pattern, 1])
            response = full(np.float32(0), LENGTH)
            for tap in range(TAPS):
                response = response + load(blended, starts[pattern, tap], LENGTH) * weights[pattern, tap]
            for level in range(LEVELS):
                matches = count_lanes(bits(response > levels[pattern, level]))
                shares[track, pattern * LEVELS + level] = matches / LENGTH
