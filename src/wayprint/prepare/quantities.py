"""Durations, distances and speeds as people write them: "20min", "50m", "130km/h"."""

import re
from datetime import timedelta

import numpy as np

from wayprint.runtime.errors import InputError, check_number, listed, notify
from wayprint.trajectories import Trajectories

Quantity = float | str | timedelta | np.timedelta64

UNITS: dict[str, dict[str, float]] = {
    "duration": {"ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600, "d": 86400},
    "distance": {"m": 1, "km": 1000, "ft": 0.3048, "mi": 1609.344, "nmi": 1852, "units": 1},
    "speed": {"m/s": 1, "km/h": 1 / 3.6, "mph": 0.44704, "kn": 1852 / 3600},
}
_EXAMPLES = {"duration": "'30s' or '20min'", "distance": "'50m' or '2km'", "speed": "'40m/s' or '130km/h'"}
_WRITTEN = re.compile(r"([+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)\s*([a-z/]*)")


def unit_of(value: object) -> str | None:
    """The unit of a written quantity: "" if it has none, and ``None`` if this is no such text."""
    written = _WRITTEN.fullmatch(value.strip().lower()) if isinstance(value, str) else None
    return written[2] if written else None


def measure(name: str, value: object, kind: str, *, zero: bool = False) -> float:
    """A duration in seconds, a distance in metres or a speed in m/s. A bare number is already in those."""
    if kind == "duration" and isinstance(value, timedelta | np.timedelta64):
        value = value / np.timedelta64(1, "s") if isinstance(value, np.timedelta64) else value.total_seconds()
    if not isinstance(value, str):
        return check_number(name, value, zero=zero)
    unit = unit_of(value)
    if unit is None or (unit and unit not in UNITS[kind]):
        raise InputError(
            f"{name} must be a {kind}, such as {_EXAMPLES[kind]}; got {value!r}. "
            f"The units are {listed(UNITS[kind])}."
        )
    number = float(value.strip().lower().removesuffix(unit))
    return check_number(name, number * UNITS[kind].get(unit, 1), zero=zero)


def measure_in(tracks: Trajectories, name: str, value: object, kind: str, *, zero: bool = False) -> float:
    """A distance or speed in the unit of these tracks, which on a plane only the user knows."""
    amount = measure(name, value, kind, zero=zero)
    if tracks.unit == "units" and unit_of(value) not in (None, "", "units"):
        notify("plane-in-metres", f"{name} is {value}, so x and y were taken to be in metres.")
    return amount


def is_duration(name: str, value: object) -> bool:
    """Whether a quantity that may be a duration or a distance is the former."""
    unit = unit_of(value)
    if isinstance(value, timedelta | np.timedelta64) or unit in UNITS["duration"]:
        return True
    if unit in UNITS["distance"]:
        return False
    raise InputError(
        f"{name} must be a duration or a distance with its unit, such as '30s' or '50m' (on a plane, "
        f"'50units'); got {value!r}."
    )
