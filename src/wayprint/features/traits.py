"""Traits: what can be said of a single point, in a few discrete values.

A trait is a place on a grid, the value or range of an aspect, or a range of heading, pace or the like.
Several traits together, of a point and of those before it, make a token, and tracks are compared by
the tokens that they hold.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.features.words import spell, spell_place
from wayprint.runtime.offsets import offsets_of, positions_in, run_offsets
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.trajectories import Trajectories, geometry
from wayprint.trajectories.aspects import MINUTES_A_DAY, Aspect
from wayprint.trajectories.estimators import Schema

# What each quantity is called, and its dimension.
QUANTITIES = {
    "speed": ("speed", "speed"),
    "surge": ("change of speed", "share"),
    "gap": ("time since the last point", "time"),
    "step": ("step", "length"),
    "turn": ("turn", "angle"),
    "heading": ("heading", "angle"),
    "progress": ("progress", "share"),
}
OFF_GRID = 11.0  # degrees, so that streets that run north or east do not lie on an edge between headings
MOST_LAG = 2
MISSING, START = -2, -3  # -1 is a nominal value that training never saw
_MIX = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


@stored("features.Trait")
@dataclass(frozen=True, eq=False)
class Trait:
    """One way to sort points into kinds.

    ``source`` is ``"place"``, one of ``QUANTITIES``, ``"aspect"``, or ``"pause"`` (the time since the last
    point by a clock aspect). Places are cells of size ``width`` with a corner at ``edges``, and nominal
    values are positions in ``categories``. Anything else is cut into ranges at ``edges``.
    """

    source: str
    aspect: str = ""
    edges: NDArray[np.float64] = field(default_factory=lambda: np.empty(0))
    width: float = 0.0
    categories: tuple[str, ...] = ()

    @property
    def subject(self) -> tuple[str, str]:
        """Equal for the finer and coarser traits of one thing."""
        return self.source, self.aspect

    def title(self, geographic: bool) -> str:
        """What the trait is about, such as "place (250 m)"."""
        if self.source == "place":
            return f"place ({spell(self.width, 'length', geographic)})"
        name = self.aspect if self.source == "aspect" else QUANTITIES.get(self.source, QUANTITIES["gap"])[0]
        return f"{name} ({len(self.edges) + 1} ranges)" if len(self.edges) else name

    def check_state(self) -> None:
        expect(self.source in ("place", "aspect", "pause", *QUANTITIES), "source of a trait")
        expect_array(self.edges, "edges of a trait", np.float64, None)
        expect(self.source != "place" or (self.width > 0 and len(self.edges) in (2, 3)), "grid of places")


# A view is the traits that make a token, each with how many points back it looks.
View = tuple[tuple[int, int], ...]


def check_views(views: list[View], traits: list[Trait], schema: Schema) -> None:
    """Refuse views that name no trait, and traits that need what the training tracks did not have."""
    expect(all(0 <= k < len(traits) and 0 <= lag <= MOST_LAG for view in views for k, lag in view), "views")
    for trait in traits:
        if trait.source in ("aspect", "pause"):
            expect(trait.aspect in schema.aspects, "aspect of a trait")
        else:
            expect(schema.has_position or trait.source in ("gap", "progress"), "source of a trait")


class Tokens(NamedTuple):
    """The distinct tokens of each track, in order of track and key, and how often it holds each."""

    tracks: NDArray[np.int64]
    keys: NDArray[np.uint32]
    counts: NDArray[np.int64]


class Visits:
    """Up to ``most`` evenly spread points of each track, and their traits, each worked out once."""

    def __init__(self, tracks: Trajectories, traits: list[Trait], most: int) -> None:
        self.tracks, self.traits = tracks, traits
        self.lengths = np.minimum(tracks.lengths, most)
        self.owners = np.repeat(np.arange(len(tracks)), self.lengths)
        self.ordinals = positions_in(offsets_of(self.lengths))
        self._firsts = tracks.offsets[self.owners]
        self.points = self._firsts + self.ordinals * tracks.lengths[self.owners] // self.lengths[self.owners]
        self._codes: dict[tuple[int, int], NDArray[np.uint64]] = {}
        self._values: dict[tuple[str, str], NDArray[np.float64]] = {}

    def keys(self, view: View) -> NDArray[np.uint32]:
        """A hash of each visit's token."""
        keys = np.ones(len(self.points), np.uint64)
        for part in view:
            keys = _mixed(keys, self._code(*part))
        return (keys * _MIX >> _HALF).astype(np.uint32)

    def tokens(self, view: View) -> Tokens:
        packed = self.owners.view(np.uint64) << _HALF | self.keys(view)
        packed.sort()
        starts = run_offsets(packed)
        distinct = packed[starts[:-1]]
        return Tokens((distinct >> _HALF).view(np.int64), distinct.astype(np.uint32), np.diff(starts))

    def _code(self, number: int, lag: int) -> NDArray[np.uint64]:
        if (number, lag) not in self._codes:
            if lag:
                codes = np.where(
                    self.ordinals < lag, START, np.roll(self._code(number, 0), lag).view(np.int64)
                )
            else:
                codes = self.codes(self.traits[number])
            self._codes[number, lag] = codes.view(np.uint64)
        return self._codes[number, lag]

    def codes(self, trait: Trait) -> NDArray[np.int64]:
        """The kind of each visit. Those of places are hashes."""
        if trait.source == "place":
            return cell_keys(self.axes, trait.edges, trait.width)
        if trait.categories:
            values = self.tracks.aspect(trait.aspect).take(self.points).coded_as(trait.categories)
            return np.where(np.isnan(values), MISSING, values).astype(np.int64)
        values = self.values(*trait.subject)
        return np.where(np.isnan(values), MISSING, np.searchsorted(trait.edges, values, side="right"))

    def values(self, source: str, aspect: str = "") -> NDArray[np.float64]:
        """A quantity or an aspect at each visit, and NaN where it has none."""
        if (source, aspect) not in self._values:
            with np.errstate(invalid="ignore", divide="ignore", over="ignore"):
                self._values[source, aspect] = self._measure(source, aspect)
        return self._values[source, aspect]

    def _measure(self, source: str, aspect: str) -> NDArray[np.float64]:
        match source:
            case "aspect":
                return self.tracks.aspect(aspect).values[self.points]
            case "pause":
                return self._change(self.tracks.aspect(aspect).values) % MINUTES_A_DAY * 60
            case "gap":
                return self._gap(0)
            case "progress":
                return (self.ordinals + 0.5) / self.lengths[self.owners]
            case "step":
                return _norm(self._arrival)
            case "speed":
                return self.values("step") / self.values("gap")
            case "surge":
                before, now = _norm(self._approach) / self._gap(1), self.values("speed")
                return (now - before) / np.maximum(now, before)
            case "turn":
                dots = sum(a * b for a, b in zip(self._approach, self._arrival, strict=True))
                return np.degrees(np.arccos((dots / _norm(self._approach) / self.values("step")).clip(-1, 1)))
        return np.where(self.values("step") > 0, _bearing(*self._east_north()), np.nan)

    def _change(self, values: NDArray[np.float64], back: int = 0) -> NDArray[np.float64]:
        """How a value changed in the step to each visit, or in the one so many steps before."""
        ends = np.maximum(self.points - back, self._firsts)
        return np.where(ends > self._firsts, values[ends] - values[ends - 1], np.nan)

    def _gap(self, back: int) -> NDArray[np.float64]:
        times = self.tracks.times
        return np.full(len(self.points), np.nan) if times is None else self._change(times, back)

    @cached_property
    def axes(self) -> geometry.Axes:
        return tuple(axis[self.points] for axis in self.tracks.axes)

    @cached_property
    def _arrival(self) -> geometry.Axes:
        return tuple(self._change(axis) for axis in self.tracks.axes)

    @cached_property
    def _approach(self) -> geometry.Axes:
        return tuple(self._change(axis, back=1) for axis in self.tracks.axes)

    def _east_north(self) -> geometry.Axes:
        if not self.tracks.geographic:
            return self._arrival
        # Both are scaled by the distance from the earth's axis, which spares all sines and cosines.
        (x, y, z), (dx, dy, dz) = self.axes, self._arrival
        return x * dy - y * dx, (dz * (x * x + y * y) - z * (x * dx + y * dy)) / _norm(self.axes)

    def describe(self, view: View, visit: int) -> str:
        """The token of one visit in words, such as "poi Food, minute 12:00 to 13:00 after poi Office"."""
        moments = []
        for lag in sorted({lag for _, lag in view}):
            if lag > self.ordinals[visit]:
                moments.append("the start")
                break
            moments.append(", ".join(self._spell(n, visit - lag) for n, back in view if back == lag))
        return " after ".join(moments)

    def centre(self, grid: Trait, visit: int) -> tuple[float, float]:
        """The middle of the visit's cell."""
        cell = np.floor((np.array([axis[visit] for axis in self.axes]) - grid.edges) / grid.width)
        x, y = geometry.from_space(tuple(grid.edges + (cell + 0.5) * grid.width))
        return float(x), float(y)

    def _spell(self, number: int, visit: int) -> str:
        trait, geographic, point = self.traits[number], self.tracks.geographic, self.points[visit]
        if trait.source == "place":
            place = spell_place(*self.centre(trait, visit), geographic)
            return f"within {spell(trait.width, 'length', geographic)} of {place}"
        code = int(self._code(number, 0).view(np.int64)[visit])
        if trait.source == "aspect":
            aspect = self.tracks.aspect(trait.aspect)
            return f"{aspect.name} {_spell_value(aspect, aspect.values[point], trait, code)}"
        name, dimension = QUANTITIES.get(trait.source, QUANTITIES["gap"])
        return f"{name} {_spell_range(trait.edges, code, lambda edge: spell(edge, dimension, geographic))}"


def _spell_value(aspect: Aspect, value: float, trait: Trait, code: int) -> str:
    if code == MISSING or trait.categories or (aspect.kind == "weekday" and len(trait.edges) > 1):
        return aspect.spell(value)
    if aspect.kind == "weekday":
        return ("a workday", "at the weekend")[code]
    return aspect.spell(value) if trait.width else _spell_range(trait.edges, code, aspect.spell)


def _spell_range(edges: NDArray[np.float64], code: int, spelling: Any) -> str:
    if code == MISSING or not len(edges):
        return "unknown" if code == MISSING else "known"
    if code == 0:
        return f"below {spelling(edges[0])}"
    low = spelling(edges[code - 1])
    return f"from {low}" if code == len(edges) else f"{low} to {spelling(edges[code])}"


def cell_keys(axes: geometry.Axes, corner: NDArray[np.float64], width: float) -> NDArray[np.int64]:
    """A hash of the square, or on the globe the cube, that holds each point."""
    keys = np.ones(axes[0].shape, np.uint64)
    for axis, start in zip(axes, corner, strict=False):
        cells = np.floor((axis - start) / width).clip(-(2.0**62), 2.0**62)
        keys = _mixed(keys, cells.astype(np.int64).view(np.uint64))
    return keys.view(np.int64)


def _bearing(east: NDArray[np.float64], north: NDArray[np.float64]) -> NDArray[np.float64]:
    """Degrees clockwise from north, from just below 0 to just below 360."""
    return (np.degrees(np.arctan2(east, north)) + OFF_GRID) % 360 - OFF_GRID


def _norm(vectors: geometry.Axes) -> NDArray[np.float64]:
    return np.sqrt(sum(axis * axis for axis in vectors))


def _mixed(keys: NDArray[np.uint64], codes: NDArray[np.uint64]) -> NDArray[np.uint64]:
    keys = keys * _MIX + codes
    keys *= _MIX
    keys ^= keys >> _HALF
    return keys
