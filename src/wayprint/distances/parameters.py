"""The metrics' parameters: what each means, and how a value is checked."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Number
from typing import Any

import numpy as np

from wayprint.distances.warping import COSTS
from wayprint.runtime.errors import InputError, check_choice, check_count, check_number, check_switch
from wayprint.trajectories.arrays import as_points
from wayprint.trajectories.geometry import LARGEST_COORDINATE, to_space


@dataclass(frozen=True)
class Parameter:
    """``check(name, value, geographic)`` returns the value as the metric takes it.

    One without a default is a scale or a place: the distance functions require it, and a classifier takes it
    from its training tracks.
    """

    name: str
    meaning: str
    check: Callable[[str, Any, bool], Any]
    default: Any = None


def _cost(name: str, value: Any, geographic: bool) -> str:
    if check_choice(name, value, COSTS) == "manhattan" and geographic:
        raise InputError(
            "cost='manhattan' needs a plane, and these tracks lie on the globe. Use 'euclidean'."
        )
    return value


def _length(name: str, value: Any, geographic: bool) -> float:
    return min(check_number(name, value, zero=True), 10 * LARGEST_COORDINATE)  # no two points are farther


def _positive(name: str, value: Any, geographic: bool) -> float:
    return check_number(name, value)


def _count(name: str, value: Any, geographic: bool) -> int:
    return check_count(name, value, least=0)


def _switch(name: str, value: Any, geographic: bool) -> bool:
    return check_switch(name, value)


def _kind(name: str, value: Any, geographic: bool) -> str:
    from wayprint.landmarks import KINDS

    return check_choice(name, value, KINDS)


def _place(name: str, value: Any, geographic: bool) -> tuple[float, ...]:
    if np.shape(np.asarray(value, dtype=object)) not in ((2,), (1, 2)):
        raise InputError(
            f"{name} must be one point, {'(lon, lat)' if geographic else '(x, y)'}; got {value!r}."
        )
    x, y = as_points(np.reshape(np.asarray(value, dtype=object), (1, 2)), name, geographic=geographic).T
    return (*(float(axis[0]) for axis in to_space(x, y, geographic)), 0.0)[:3]


def _places(name: str, value: Any, geographic: bool) -> Any:
    if isinstance(value, Number):
        raise InputError(
            f"{name} must be an (n, 2) array of places; got {value!r}. To draw some around your tracks, use "
            "wayprint.landmarks.random_landmarks(tracks, count, random_state)."
        )
    return as_points(value, name, geographic=geographic)


COST = Parameter("cost", "'squared', 'euclidean' or 'manhattan'", _cost, "squared")
CORRIDOR = Parameter("radius", "how far the search strays from the coarse path, in coarse cells", _count, 1)
GAMMA = Parameter("gamma", "the smoothing, in the unit of a squared distance", _positive)
DEBIAS = Parameter("debias", "whether to subtract the mean of the two curves' own values", _switch, False)
EPS = Parameter("eps", "the largest distance at which two points match", _length)
GAP = Parameter("gap", "the point whose distance is the price of skipping a point", _place)
LANDMARKS = Parameter("landmarks", "an (n, 2) array of places", _places)
KIND = Parameter("kind", "'distance', 'exp' or 'signed'", _kind, "distance")
SCALE = Parameter("scale", "the length over which the kinds 'exp' and 'signed' fade", _positive)
DISC = Parameter("radius", "the radius of the disc around each landmark", _positive)
