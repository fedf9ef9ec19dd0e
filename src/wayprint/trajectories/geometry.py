"""One geometry for the plane and the globe.

Kernels measure straight lines between ``Axes``: two arrays on a plane, or three on the globe, in metres
from the centre of the WGS84 ellipsoid. A chord is 0.1% short of the surface at 1,000 km, 2.6% at
5,000 km and 36% at the antipode. The length of a tuple is known when Numba compiles, so one kernel
serves both cases at no cost.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import inline, kernel
from wayprint.trajectories.aspects import frozen

Axes = tuple[NDArray[np.float64], ...]

EQUATOR_RADIUS = 6378137.0
POLAR_RADIUS = 6356752.314245179
_MEAN_RADIUS = 6371008.8
_SQUASH = (POLAR_RADIUS / EQUATOR_RADIUS) ** 2

# A chord of 5 km runs at most half a metre below the surface.
LONGEST_CHORD = 5000.0
MOST_ADDED_POINTS = 100_000_000
# Beyond this, squared distances would overflow.
LARGEST_COORDINATE = 1e100

_SINE = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(10, -1, -1))
_COSINE = tuple((-1) ** k / math.factorial(2 * k) for k in range(10, -1, -1))


def valid(x: NDArray[np.float64], y: NDArray[np.float64], geographic: bool) -> NDArray[np.bool_]:
    """Which positions can be used. Longitudes may run from -180 to 180 or from 0 to 360."""
    widest, highest = (360, 90) if geographic else (LARGEST_COORDINATE, LARGEST_COORDINATE)
    return (np.abs(x) <= widest) & (np.abs(y) <= highest)


def to_space(x: Any, y: Any, geographic: bool) -> Axes:
    """Coordinates as axes."""
    x, y = frozen(x, np.float64), frozen(y, np.float64)
    if not geographic:
        return x, y
    axes = np.empty((3, len(x)))
    _earth_centred(x, y, axes[0], axes[1], axes[2])
    return tuple(frozen(axes, np.float64))


def from_space(axes: Axes) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Axes as coordinates. A point above or below the surface, such as a mean, moves onto it."""
    if len(axes) == 2:
        return axes[0], axes[1]
    x, y, z = axes
    return np.degrees(np.arctan2(y, x)), np.degrees(np.arctan2(z, _SQUASH * np.hypot(x, y)))


def east_north(lon: Any, lat: Any) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """The unit vectors that point east and north at places on the globe, each of shape (..., 3)."""
    lon, lat = np.radians(lon), np.radians(lat)
    east = np.stack([-np.sin(lon), np.cos(lon), np.zeros_like(lon)], axis=-1)
    north = np.stack([-np.sin(lat) * np.cos(lon), -np.sin(lat) * np.sin(lon), np.cos(lat)], axis=-1)
    return east, north


def displaced(
    places: NDArray[np.float64], steps: NDArray[np.float64], geographic: bool
) -> NDArray[np.float64]:
    """Places after steps to the east and north, which on the globe follow great circles."""
    if not geographic:
        return (places + steps).clip(-LARGEST_COORDINATE, LARGEST_COORDINATE)
    lon, lat = places.T
    east, north = east_north(lon, lat)
    angles = np.hypot(steps[:, :1], steps[:, 1:]) / EQUATOR_RADIUS
    level = (steps[:, :1] * east + steps[:, 1:] * north) * np.sinc(angles / np.pi)
    moved = np.column_stack(to_space(lon, lat, True)) * np.cos(angles) + level
    return np.column_stack(from_space(tuple(moved.T)))


def follow_surface(axes: Axes, offsets: NDArray[np.int64]) -> tuple[Axes, NDArray[np.int64]]:
    """Add points to the long segments of tracks on the globe, which would otherwise run underground."""
    if len(axes) == 2:
        return axes, offsets
    stretched = _offsets_along_surface(axes, offsets)
    if stretched[-1] == offsets[-1]:
        return axes, offsets
    if (added := stretched[-1] - offsets[-1]) > MOST_ADDED_POINTS:
        raise InputError(
            f"The tracks' long legs would take {added:,} more points to follow the surface, and the limit is "
            f"{MOST_ADDED_POINTS:,}. Drop wild fixes with --max-speed, or use a metric such as dtw."
        )
    points = _points_along_surface(axes, offsets, stretched[-1])
    return tuple(frozen(points, np.float64)), frozen(stretched, np.int64)


@inline
def squared_distance(a: Axes, i: int, b: Axes, j: int) -> float:
    """The squared distance from point ``i`` of ``a`` to point ``j`` of ``b``."""
    total = (a[0][i] - b[0][j]) ** 2 + (a[1][i] - b[1][j]) ** 2
    return total + (a[-1][i] - b[-1][j]) ** 2 if len(a) == 3 else total


@inline
def surface_distance(axes: Axes, i: int, j: int) -> float:
    """The way from point ``i`` to point ``j``, which on the globe is the arc above their chord."""
    chord = math.sqrt(squared_distance(axes, i, axes, j))
    if len(axes) == 2 or chord <= LONGEST_CHORD:
        return chord
    return 2 * _MEAN_RADIUS * math.asin(min(1.0, chord / (2 * _MEAN_RADIUS)))


@inline
def _sine_cosine(degrees: float) -> tuple[float, float]:
    # Taylor series vectorise, where the C library's functions do not. They are exact to rounding within 90°.
    turns = np.rint(degrees * (1 / 180))
    angle = (degrees - 180 * turns) * (math.pi / 180)
    square, sine, cosine = angle * angle, 0.0, 0.0
    for k in range(len(_SINE)):
        sine = sine * square + _SINE[k]
        cosine = cosine * square + _COSINE[k]
    sign = 1 - 2 * abs(turns - 2 * np.rint(turns / 2))
    return sign * sine * angle, sign * cosine


@kernel
def _earth_centred(lon: Any, lat: Any, x: Any, y: Any, z: Any) -> None:
    for i in range(len(lon)):
        sin_lon, cos_lon = _sine_cosine(lon[i])
        sin_lat, cos_lat = _sine_cosine(lat[i])
        radius = EQUATOR_RADIUS / math.sqrt(1 - (1 - _SQUASH) * sin_lat * sin_lat)
        x[i] = radius * cos_lat * cos_lon
        y[i] = radius * cos_lat * sin_lon
        z[i] = radius * _SQUASH * sin_lat


@inline
def _chords(axes: Axes, i: int) -> int:
    """How many chords replace the segment that ends at point ``i``."""
    return max(1, math.ceil(surface_distance(axes, i - 1, i) / LONGEST_CHORD))


@kernel
def _offsets_along_surface(axes: Axes, offsets: Any) -> Any:
    stretched = np.zeros(len(offsets), np.int64)
    for track in range(len(offsets) - 1):
        count = 1
        for i in range(offsets[track] + 1, offsets[track + 1]):
            count += _chords(axes, i)
        stretched[track + 1] = stretched[track] + count
    return stretched


@inline
def along_surface(axes: Axes, i: int, j: int, share: float) -> tuple[float, float, float]:
    """The place on the globe that lies this share of the way from point ``i`` to point ``j``."""
    # Stretched along its axis the ellipsoid is a sphere, and the way is a great circle.
    ax, ay, az = axes[0][i] / EQUATOR_RADIUS, axes[1][i] / EQUATOR_RADIUS, axes[-1][i] / POLAR_RADIUS
    bx, by, bz = axes[0][j] / EQUATOR_RADIUS, axes[1][j] / EQUATOR_RADIUS, axes[-1][j] / POLAR_RADIUS
    cosine = ax * bx + ay * by + az * bz
    ux, uy, uz = bx - cosine * ax, by - cosine * ay, bz - cosine * az
    sine = math.sqrt(ux * ux + uy * uy + uz * uz)
    angle = share * math.atan2(sine, cosine)
    if sine < 1e-12:  # between antipodes every way is as short, so take one
        ux, uy, uz = (-ay, ax, 0.0) if abs(az) < 0.5 else (0.0, -az, ay)
        sine = math.sqrt(ux * ux + uy * uy + uz * uz)
    p, q = math.cos(angle), math.sin(angle) / sine
    return (
        EQUATOR_RADIUS * (p * ax + q * ux),
        EQUATOR_RADIUS * (p * ay + q * uy),
        POLAR_RADIUS * (p * az + q * uz),
    )


@kernel
def _points_along_surface(axes: Axes, offsets: Any, total: int) -> Any:
    points, at = np.empty((3, total)), 0
    for track in range(len(offsets) - 1):
        for i in range(offsets[track], offsets[track + 1]):
            chords = _chords(axes, i) if i > offsets[track] else 1
            for step in range(1, chords):
                points[0, at], points[1, at], points[2, at] = along_surface(axes, i - 1, i, step / chords)
                at += 1
            points[0, at], points[1, at], points[2, at] = axes[0][i], axes[1][i], axes[2][i]
            at += 1
    return points
