"""Segments for the kernels.

On the globe a segment is an arc: its chord, lifted from the earth's centre to the surface. Stretched along
its axis the ellipsoid is a sphere, where the nearest point of an arc has a closed form. Back on the
ellipsoid, the distance to that point exceeds the least by less than 0.01%.

Coordinates may be plain numbers or vectors, with one landmark in each lane.
"""

from typing import Any

from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import maximum, multiply_add, sqrt
from wayprint.trajectories.geometry import EQUATOR_RADIUS, LONGEST_CHORD, POLAR_RADIUS, Axes
from wayprint.trajectories.points import clamped

Point = tuple[float, float, float]

_ANTIPODAL = 1e-12


@inline
def dot(axes: Axes, a: Any, b: Any) -> Any:
    flat = multiply_add(a[1], b[1], a[0] * b[0])
    return multiply_add(a[2], b[2], flat) if len(axes) == 3 else flat


@inline
def scaled(a: Any, factor: Any) -> Any:
    return a[0] * factor, a[1] * factor, a[2] * factor


@inline
def moved(a: Any, way: Any, share: Any) -> Any:
    """``a + share * way``."""
    x, y = multiply_add(share, way[0], a[0]), multiply_add(share, way[1], a[1])
    return x, y, multiply_add(share, way[2], a[2])


@inline
def _on_sphere(a: Point) -> Point:
    """What to multiply by, so that a dot product is that of the unit sphere."""
    return a[0] * EQUATOR_RADIUS**-2, a[1] * EQUATOR_RADIUS**-2, a[2] * POLAR_RADIUS**-2


@inline
def arc(axes: Axes, a: Point, e: Point) -> Any:
    """What ``share_of_arc`` needs of the arc from ``a`` to ``a + e``; last, the sphere's squared chord."""
    chord = dot(axes, e, _on_sphere(e))
    rise = maximum(2 - chord / 2, _ANTIPODAL)  # 1 + the cosine of the arc
    return scaled(_on_sphere(e), rise / chord), _on_sphere(moved(e, a, 2.0)), rise, chord


@inline
def lead_on_arc(axes: Axes, w: Any, terms: Any) -> Any:
    """How far the landmark ``a + w`` lies beyond the middle of the arc, as a fraction of it in two parts."""
    onward, middle, rise, _ = terms
    return dot(axes, w, onward) - rise / 2, maximum(dot(axes, w, middle) + rise, 1e-100)


@inline
def share_of_arc(axes: Axes, w: Any, terms: Any) -> Any:
    """How far along the chord lies the point below the arc's nearest to the landmark ``a + w``."""
    lead, whole = lead_on_arc(axes, w, terms)
    return clamped(0.5 + lead / whole)


@inline
def lift(share: Any, chord: float) -> Any:
    """By what part of its distance from the centre a point of the chord is below the surface."""
    return 1.0 / sqrt(maximum(1.0 - share * (1.0 - share) * chord, _ANTIPODAL)) - 1.0


@inline
def nearest_share(axes: Axes, a: Point, e: Point, w: Point) -> float:
    """From 0 to 1: where the segment from ``a`` to ``a + e`` is nearest to the landmark ``a + w``."""
    if len(axes) == 3 and dot(axes, e, e) > LONGEST_CHORD**2:
        return share_of_arc(axes, w, arc(axes, a, e))
    return clamped(dot(axes, e, w) / dot(axes, e, e))
