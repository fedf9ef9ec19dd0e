"""Flattening the globe, so that small shapes keep their proportions wherever the data lies."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from wayprint.trajectories.geometry import EQUATOR_RADIUS

Floats = NDArray[np.float64]

METRES_A_DEGREE = EQUATOR_RADIUS * np.pi / 180
# Where the square world of map tiles ends.
LAST_LATITUDE = 85.0511287798066
_WIDEST_CIRCLE = 20


@dataclass(frozen=True)
class Projection:
    """The plane as it is, Mercator's map, or a stereographic map around a pole.

    Both maps keep angles. Their unit is as long as a degree at the equator or the pole, and ``meridian``
    runs up their middle.
    """

    kind: Literal["plane", "mercator", "north", "south"]
    meridian: float = 0.0

    @classmethod
    def suiting(cls, x: Floats, y: Floats, geographic: bool, *, polar: bool = True) -> Projection:
        """The projection for these places. ``polar=False`` keeps to Mercator's, which tiles need."""
        if not geographic:
            return cls("plane")
        if len(x) == 0:
            return cls("mercator")
        taken = np.flatnonzero(np.bincount(np.floor(x + 180).astype(np.int64) % 360))
        gaps = np.diff(taken, append=taken[0] + 360)
        opposite = float(taken[gaps.argmax()] + (gaps.max() + 1) / 2) % 360
        meridian = (opposite + 180) % 360 - 180
        # Polar data comes close to a pole, or goes a long way around it.
        lowest, highest = np.abs(y).min(), np.abs(y).max()
        if polar and y.min() * y.max() > 0 and (highest > 80 or (lowest > 50 and gaps.max() < 240)):
            return cls("north" if y[0] > 0 else "south", meridian)
        # The familiar world is cut at 180°. Another cut must earn its place by a clearly narrower map.
        return cls("mercator", 0.0 if 360 - gaps[-1] <= 1.2 * (360 - gaps.max()) else meridian)

    @property
    def geographic(self) -> bool:
        return self.kind != "plane"

    def forward(self, x: Any, y: Any) -> tuple[Floats, Floats]:
        """Coordinates as places on the map."""
        x, y = np.asarray(x, np.float64), np.asarray(y, np.float64)
        if self.kind == "plane":
            return x, y
        if self.kind == "mercator":
            turns = np.floor((x - self.meridian + 180) / 360)
            return x - 360 * turns, stretch(y.clip(-LAST_LATITUDE, LAST_LATITUDE))
        up, angle = 1 if self.kind == "north" else -1, np.radians(x - self.meridian)
        radius = np.degrees(2 * np.tan(np.radians(90 - up * y) / 2))
        return radius * np.sin(angle), -up * radius * np.cos(angle)

    def circle(self, x: float, y: float, radius: float) -> tuple[float, float, float] | None:
        """The centre and radius on the map of what lies within a distance of a place, if that is round."""
        if not self.geographic:
            return (x, y, radius) if np.isfinite(radius) else None
        reach = radius / METRES_A_DEGREE
        if not reach < _WIDEST_CIRCLE or (self.kind == "mercator" and abs(y) + 2 * reach > LAST_LATITUDE):
            return None
        # The map's scale changes along the meridian, so the centre is not where the place is.
        across, up = self.forward([x, x], [y - reach, y + reach])
        return float(across.mean()), float(up.mean()), float(np.hypot(np.ptp(across), np.ptp(up)) / 2)

    def ground(self, x: Any, y: Any) -> Floats:
        """How long a unit is at places on the map: in metres, or 1 on a plane."""
        if self.kind == "plane":
            return np.ones_like(x, np.float64)
        if self.kind == "mercator":
            return METRES_A_DEGREE / np.cosh(np.radians(y))
        return METRES_A_DEGREE / (1 + (np.radians(np.hypot(x, y)) / 2) ** 2)


def stretch(latitude: Any) -> Floats:
    """Latitudes as heights on Mercator's map."""
    return np.degrees(np.arcsinh(np.tan(np.radians(np.clip(latitude, -90, 90)))))


def unstretch(height: Any) -> Floats:
    """Heights on Mercator's map as latitudes."""
    return np.degrees(np.arctan(np.sinh(np.radians(height))))
