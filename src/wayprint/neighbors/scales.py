"""The scales and places that a metric needs, taken from the training tracks."""

from numbers import Number
from typing import Any

import numpy as np

from wayprint.distances.table import look_up
from wayprint.trajectories import Trajectories, geometry

_LANDMARKS = 20
_SHARE_OF_SPREAD = 0.25


def to_learn(metric: Any, given: dict[str, Any]) -> list[str]:
    """The parameters that would come from the training tracks."""
    if callable(metric):
        return []
    fixed = {name: v for name, v in given.items() if not (name == "landmarks" and isinstance(v, Number))}
    return [parameter.name for parameter in look_up(metric, given).missing(fixed)]


def completed(
    metric: Any, given: dict[str, Any], tracks: Trajectories, random_state: Any, n_jobs: int | None
) -> dict[str, Any]:
    """The given parameters, and the rest of those that the metric needs."""
    values = dict(given)
    for name in to_learn(metric, given):
        from wayprint.landmarks import default_scale, placing

        match name:
            case "eps":
                values[name] = _SHARE_OF_SPREAD * placing.spread(tracks)
            case "gamma":
                values[name] = (_SHARE_OF_SPREAD * placing.spread(tracks)) ** 2
            case "gap":
                centre = geometry.from_space(tuple(axis.mean(keepdims=True) for axis in tracks.axes))
                values[name] = np.concatenate(centre)
            case "landmarks":
                values[name] = placing.random_landmarks(tracks, given.get(name, _LANDMARKS), random_state)
            case "scale" | "radius":
                values[name] = default_scale(tracks, values["landmarks"], n_jobs)
    return values
