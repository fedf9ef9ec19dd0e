"""What the feature families share: work in blocks of tracks, and columns that can be put into words."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from wayprint.features.words import Measure, spell
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import Schema, TrackFeatures

# Few enough that a block's series stay in the processor's cache.
POINTS_A_BLOCK = 60_000


def in_blocks(
    function: Callable[..., Any], tracks: Trajectories, *, task: str, n_jobs: int | None, **shared: Any
) -> list[Any]:
    """``function(part, **shared)`` for consecutive parts of the tracks."""
    blocks = spans(tracks.lengths + 20, POINTS_A_BLOCK)
    return list(
        run_blocks(_on_part, blocks, task=task, n_jobs=n_jobs, tracks=tracks, apply=function, **shared)
    )


def _on_part(span: tuple[int, int], tracks: Trajectories, apply: Callable[..., Any], **shared: Any) -> Any:
    return apply(tracks if span == (0, len(tracks)) else tracks[slice(*span)], **shared)


def evenly_sampled(tracks: Trajectories, most_points: int) -> Trajectories:
    """Every so many tracks, so that about this many points remain."""
    stride = -(-tracks.n_points // most_points)
    return tracks if stride <= 1 else tracks[::stride]


def typical(values: Any, otherwise: float = 1.0) -> float:
    """The median of the values above zero."""
    positive = values[values > 0]
    return float(np.median(positive)) if len(positive) else otherwise


def numeric_aspects(schema: Schema) -> list[str]:
    return [name for name, kind in schema.aspects.items() if kind == "numeric"]


def central_longitude(tracks: Trajectories) -> float:
    """The circular mean of the longitudes at which tracks start; 0 on a plane."""
    angles = np.radians(tracks.coordinates[0][tracks.offsets[:-1]])
    return float(np.degrees(np.angle(np.exp(1j * angles).sum()))) if tracks.geographic else 0.0


def near_longitude(longitudes: Any, centre: float) -> Any:
    """The same meridians, numbered within 180° of the centre."""
    return longitudes - 360 * np.rint((longitudes - centre) / 360)


class MeasuredFeatures(TrackFeatures):
    """Features whose every column is a measure with a unit."""

    def _list_measures(self) -> list[Measure]:
        raise NotImplementedError

    @cached_property
    def _measures(self) -> list[Measure]:
        return self._list_measures()

    def _begin_fit(self, X: Any) -> Trajectories:
        self.__dict__.pop("_measures", None)
        return super()._begin_fit(X)

    def _names(self) -> list[str]:
        return [measure.name for measure in self._measures]

    def spell(self, column: int, value: float) -> str:
        """A value of a column with its unit, such as "2.1 times a km"."""
        return spell(value, self._measures[column].dimension, self.schema_.geographic)

    def describe(self, column: int, value: float) -> str:
        """What a value of a column says of a track, such as "stops 2.1 times a km"."""
        return self._measures[column].phrase.format(self.spell(column, value))
