"""The data for the timeline that stands in for the map where tracks have no positions."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.explanation import Evidence
from wayprint.features.words import spell
from wayprint.runtime.offsets import offsets_of, positions_in
from wayprint.trajectories import Trajectories
from wayprint.trajectories.aspects import MINUTES_A_DAY, WEEKDAYS, Aspect

MOST_VALUES = 600_000
MOST_POINTS_A_TRACK = 200

Ticks = list[tuple[float, str]]


class Timeline:
    """Each track's points, evenly thinned if there are too many, with their values in words."""

    def __init__(self, tracks: Trajectories) -> None:
        self.tracks = tracks
        limits = np.arange(2, MOST_POINTS_A_TRACK + 1)
        totals = np.array([np.minimum(tracks.lengths, limit).sum() for limit in limits])
        self.limit = int(limits[totals * (len(tracks.aspects) + 1) <= MOST_VALUES].max(initial=2))
        lengths = np.minimum(tracks.lengths, self.limit)
        self.offsets = offsets_of(lengths)
        owners = np.repeat(np.arange(len(tracks)), lengths)
        stride = (tracks.lengths - 1) / np.maximum(lengths - 1, 1)
        self.numbers = np.rint(positions_in(self.offsets) * stride[owners]).astype(np.int64)
        self.firsts = tracks.offsets[owners]
        self.aspects = [aspect.take(self.firsts + self.numbers) for aspect in tracks.aspects]

    @property
    def notes(self) -> list[str]:
        if len(self.numbers) == self.tracks.n_points:
            return []
        return [
            f"The timeline is thinned to {len(self.numbers):,} of {self.tracks.n_points:,} points, at most "
            f"{self.limit} a track. Scores and evidence use every point."
        ]

    def to_dict(self) -> dict[str, Any]:
        axis, positions, ticks = self._axis()
        return {
            "axis": axis,
            "ticks": ticks,
            "positions": np.rint(1000 * positions).astype(int).tolist(),
            "offsets": self.offsets.tolist(),
            "numbers": self.numbers.tolist(),
            "aspects": [_in_words(aspect) for aspect in self.aspects],
        }

    def locate(self, evidence: Evidence, track: int) -> dict[str, Any]:
        """The points that a piece of evidence cites."""
        return {} if evidence.points is None else {"points": [int(point) for point in evidence.points]}

    def _axis(self) -> tuple[str, NDArray[np.float64], Ticks]:
        """The best measure of time that every point has, from 0 to 1."""
        known = {aspect.kind: aspect.values for aspect in self.aspects if not np.isnan(aspect.values).any()}
        if "clock" in known:
            day = known["clock"] % MINUTES_A_DAY / MINUTES_A_DAY
            if "weekday" not in known:
                return "time of day", day, [(hour / 24, f"{hour:02}:00") for hour in range(0, 24, 6)]
            week = (known["weekday"] + day) / len(WEEKDAYS)
            return "time of week", week, [(k / len(WEEKDAYS), name[:3]) for k, name in enumerate(WEEKDAYS)]
        if (times := self.tracks.times) is not None:
            elapsed = times[self.firsts + self.numbers] - times[self.firsts]
            if (longest := elapsed.max()) > 0:
                ticks = [(k / 4, spell(k / 4 * longest, "time", False)) for k in range(4)]
                return "time since the start", elapsed / longest, ticks
        last = max(1, int(self.numbers.max()))
        return "point", self.numbers / last, [(k / last, f"{k + 1:,}") for k in range(0, last, last // 4 + 1)]


def _in_words(aspect: Aspect) -> dict[str, Any]:
    distinct, values = np.unique(aspect.values, return_inverse=True)
    words = [aspect.spell(value) for value in distinct.tolist()]
    return {
        "name": aspect.name,
        "nominal": aspect.kind == "nominal",
        "words": words,
        "values": values.tolist(),
    }
