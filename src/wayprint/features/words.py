"""Numbers in plain words, with units."""

import math
from typing import NamedTuple

import numpy as np


class Measure(NamedTuple):
    """A column: its name, a phrase with ``{}`` for its value, and the dimension of that value."""

    name: str
    phrase: str
    dimension: str


def rounded(value: float) -> str:
    """Two significant digits, but never fewer than the whole part has."""
    if abs(value) >= 10:
        return f"{value:,.0f}" if abs(value) < 1e12 else f"{value:.2g}"
    return np.format_float_positional(value + 0.0, precision=2, fractional=False, trim="-")


def spell(value: float, dimension: str, geographic: bool) -> str:
    """A value with its unit. Lengths on a plane are in the user's own unit, which has no name here.

    >>> spell(0.0021, "per_length", True), spell(5400, "time", True), spell(3.5, "speed", False)
    ('2.1 times a km', '1.5 h', '3.5 units/s')
    """
    if math.isnan(value):
        return "unknown"
    if dimension in ("x", "y"):
        return spell_coordinate(value, "xy".index(dimension), geographic)
    unit = "m" if geographic else "units"
    scale, suffix = {
        "number": (1, ""),
        "share": (100, "%"),
        "angle": (1, "°"),
        "turn_rate": (1, "°/s"),
        "time": _time_unit(value),
        "length": (1e-3, " km") if geographic and abs(value) >= 1000 else (1, f" {unit}"),
        "per_length": (1000, " times a km" if geographic else " times in 1,000 units"),
        "speed": (3.6, " km/h") if geographic else (1, " units/s"),
        "acceleration": (1, f" {unit}/s²"),
        "jerk": (1, f" {unit}/s³"),
    }[dimension]
    return rounded(value * scale) + suffix


def spell_coordinate(value: float, axis: int, geographic: bool) -> str:
    """One coordinate, as "37.062 W" or "x = 480,210"."""
    if not geographic:
        return f"{'xy'[axis]} = {value + 0.0:,.7g}"
    value = (value + 180) % 360 - 180
    return f"{abs(value):.4f} {('EW', 'NS')[axis][int(value < 0)]}"


def spell_place(x: float, y: float, geographic: bool) -> str:
    """A position, as "37.0620 W, 10.9390 S"."""
    return f"{spell_coordinate(x, 0, geographic)}, {spell_coordinate(y, 1, geographic)}"


def _time_unit(seconds: float) -> tuple[float, str]:
    for least, size, name in ((172800, 86400, " days"), (5400, 3600, " h"), (120, 60, " min")):
        if seconds >= least:
            return 1 / size, name
    return 1, " s"
