"""The one container: flat arrays of points, cut into tracks by offsets."""

import hashlib
import html
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayprint.runtime.errors import InputError, counted, listed
from wayprint.runtime.offsets import offsets_of, positions_in
from wayprint.runtime.state import expect, expect_offsets, stored
from wayprint.trajectories import geometry
from wayprint.trajectories.aspects import Aspect, frozen
from wayprint.trajectories.recipe import Recipe, Remark

if TYPE_CHECKING:
    import pandas as pd

_POINT_ARRAYS = {"x": np.float64, "y": np.float64, "times": np.float64, "breaks": np.bool_}
_TRACK_ARRAYS = ("ids", "labels", "groups")


@stored("trajectories.Trajectories")
@dataclass(frozen=True, eq=False, repr=False)
class Trajectories:
    """An immutable collection of tracks, each of one point or more.

    Make one with :func:`wayprint.read`, :meth:`from_frame` or :meth:`from_arrays`. Indexing by position,
    slice, mask or array gives another collection.

    Attributes
    ----------
    offsets : (n + 1,) int64
        Track ``i`` owns the points ``offsets[i]:offsets[i + 1]``.
    ids, labels, groups : (n,) object
        Text. A label or group is ``None`` where there is none. Pieces of a track share its id.
    x, y : (points,) float64 or None
        Finite coordinates: longitude and latitude in degrees if ``geographic``.
    times : (points,) float64 or None
        Seconds, never falling within a track, and NaN throughout a track without times. They count from
        1970 UTC if ``dated``, and are then shown in ``timezone``.
    breaks : (points,) bool or None
        True where recording resumed after a pause, so that the step to that point is not travel.
    aspects : tuple of Aspect
    columns : dict of (n,) arrays
        Other values of whole tracks, such as ``fold``, or ``piece``, ``start`` and ``end``.
    recipe : Recipe
        How the tracks were read and prepared.
    remarks : tuple of Remark
        What was dropped or changed on the way.
    """

    offsets: NDArray[np.int64]
    _: KW_ONLY
    ids: NDArray[Any]
    labels: NDArray[Any]
    groups: NDArray[Any]
    x: NDArray[np.float64] | None = None
    y: NDArray[np.float64] | None = None
    geographic: bool = False
    times: NDArray[np.float64] | None = None
    dated: bool = False
    timezone: str | None = None
    breaks: NDArray[np.bool_] | None = None
    aspects: tuple[Aspect, ...] = ()
    columns: dict[str, NDArray[Any]] = field(default_factory=dict)
    recipe: Recipe = field(default_factory=Recipe)
    remarks: tuple[Remark, ...] = ()

    def __post_init__(self) -> None:
        for name, dtype in {
            "offsets": np.int64,
            **_POINT_ARRAYS,
            **dict.fromkeys(_TRACK_ARRAYS, object),
        }.items():
            if getattr(self, name) is not None:
                object.__setattr__(self, name, frozen(getattr(self, name), dtype))
        if len(self.offsets) == 0 or self.offsets[0] != 0 or (self.lengths < 1).any():
            raise InputError("offsets must start at 0 and rise: every track needs a point.")
        sizes = [(name, getattr(self, name), self.n_points) for name in _POINT_ARRAYS]
        sizes += [(aspect.name, aspect.values, self.n_points) for aspect in self.aspects]
        sizes += [(name, getattr(self, name), len(self)) for name in _TRACK_ARRAYS]
        sizes += [(name, values, len(self)) for name, values in self.columns.items()]
        for name, values, size in sizes:
            if values is not None and values.shape != (size,):
                raise InputError(f"{name} must hold {counted(size, 'value')}; got shape {values.shape}.")

    @classmethod
    def from_arrays(
        cls,
        arrays: Sequence[ArrayLike],
        times: Sequence[ArrayLike | None] | None = None,
        ids: ArrayLike | None = None,
        labels: ArrayLike | None = None,
        geographic: bool = False,
        groups: ArrayLike | None = None,
    ) -> Trajectories:
        """Make tracks from (n, 2) arrays, which are (lon, lat) if ``geographic``.

        ``times`` holds one array a track, of seconds or datetimes, or ``None`` for an untimed track.

        >>> Trajectories.from_arrays([[(0, 0), (3, 4)], [(1, 1)]], labels=["bus", "car"])
        <Trajectories: 2 tracks, 3 points, on a plane, 2 classes>
        """
        from wayprint.trajectories.arrays import tracks_from_arrays

        return tracks_from_arrays(arrays, times, ids, labels, groups, geographic)

    @classmethod
    def from_frame(cls, frame: Any, **options: Any) -> Trajectories:
        """Make tracks from a table of points, with the keywords of :func:`wayprint.read`.

        It takes pandas, Polars and Arrow tables, GeoDataFrames, and the collections of movingpandas and
        trackintel.
        """
        from wayprint.trajectories.frames import tracks_from_frame

        return tracks_from_frame(frame, **options)

    def to_frame(self) -> "pd.DataFrame":  # noqa: UP037 (`inspect.signature` would look for pd)
        """One row a point: ``id``, ``label``, ``time``, ``lon`` and ``lat`` (or ``x``, ``y``), aspects."""
        from wayprint.trajectories.frames import frame_from_tracks

        return frame_from_tracks(self)

    def to_arrays(self) -> list[NDArray[np.float64]]:
        """The coordinates of each track, as (n, 2) arrays."""
        return np.split(np.column_stack(self.coordinates), self.offsets[1:])[:-1]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    @property
    def shape(self) -> tuple[int]:
        """``(n,)``. Without it, scikit-learn would turn each split into a list."""
        return (len(self),)

    @property
    def n_points(self) -> int:
        return int(self.offsets[-1])

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        """The number of points in each track."""
        return frozen(self.offsets[1:] - self.offsets[:-1], np.int64)

    @property
    def has_position(self) -> bool:
        return self.x is not None

    @property
    def unit(self) -> str | None:
        """The unit of distances: ``"m"`` on the globe, the user's own on a plane."""
        return None if self.x is None else "m" if self.geographic else "units"

    @property
    def labelled(self) -> NDArray[np.bool_]:
        """Which tracks have a label."""
        return np.not_equal(self.labels, np.array(None))

    @property
    def timed(self) -> NDArray[np.bool_]:
        """Which tracks have times."""
        return np.zeros(len(self), bool) if self.times is None else ~np.isnan(self.times[self.offsets[:-1]])

    @property
    def coordinates(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """``(x, y)``, or an error if there are no positions."""
        if self.x is None or self.y is None:
            raise InputError(
                "This needs positions, and the tracks have none. Name the coordinate columns with --lon and "
                "--lat or --x and --y, or use a method that works on aspects: auto or movelets."
            )
        return self.x, self.y

    @cached_property
    def axes(self) -> geometry.Axes:
        """The points where kernels measure them: ``(x, y)`` on a plane, earth-centred metres on the globe."""
        return geometry.to_space(*self.coordinates, self.geographic)

    @cached_property
    def fingerprints(self) -> NDArray[Any]:
        """A digest of each track's positions and aspects, equal for identical tracks whatever their times."""
        arrays = [a for a in (self.x, self.y, *(aspect.values for aspect in self.aspects)) if a is not None]
        digests = np.empty(len(self), "S16")
        for track, (start, stop) in enumerate(zip(self.offsets[:-1], self.offsets[1:], strict=True)):
            points = b"".join([(array[start:stop] + 0.0).data for array in arrays])  # -0.0 becomes 0.0
            digests[track] = hashlib.sha256(points).digest()[:16]
        return digests

    def aspect(self, name: str) -> Aspect:
        """The aspect of this name."""
        for aspect in self.aspects:
            if aspect.name == name:
                return aspect
        has = listed(aspect.name for aspect in self.aspects) or "none"
        raise InputError(f"The tracks lack the aspect {name!r} (they have {has}). Read them with like=model.")

    def per_point(self, values: ArrayLike) -> NDArray[Any]:
        """Repeat one value a track for each of its points."""
        return np.repeat(values, self.lengths, axis=0)

    def replace(self, **changes: Any) -> Trajectories:
        """A collection with some attributes changed, sharing the rest."""
        return replace(self, **changes)

    def gather(self, tracks: Any, points: Any, offsets: NDArray[np.int64]) -> Trajectories:
        """New tracks: each takes its id and label from ``tracks``, and ``offsets`` cuts up ``points``."""
        changes = {name: getattr(self, name)[tracks] for name in _TRACK_ARRAYS}
        changes |= {name: a[points] for name in _POINT_ARRAYS if (a := getattr(self, name)) is not None}
        return self.replace(
            offsets=offsets,
            aspects=tuple(aspect.take(points) for aspect in self.aspects),
            columns={name: values[tracks] for name, values in self.columns.items()},
            **changes,
        )

    def __getitem__(self, key: Any) -> Trajectories:
        if isinstance(key, tuple) and len(key) == 2 and key[1] is Ellipsis:  # scikit-learn's spelling
            key = key[0]
        if isinstance(key, int | np.integer):
            start = range(len(self))[key]
            key = slice(start, start + 1)
        if isinstance(key, slice) and key.step in (None, 1):
            start, stop, _ = key.indices(len(self))
            offsets = self.offsets[start : max(start, stop) + 1]
            return self.gather(key, slice(offsets[0], offsets[-1]), offsets - offsets[0])
        tracks = np.arange(len(self))[key]
        offsets = offsets_of(self.lengths[tracks])
        return self.gather(tracks, positions_in(offsets, self.offsets[tracks]), offsets)

    def __iter__(self) -> Iterator[Trajectories]:
        return (self[track] for track in range(len(self)))

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.__post_init__()

    def __sizeof__(self) -> int:
        arrays = [getattr(self, name) for name in ("offsets", *_POINT_ARRAYS, *_TRACK_ARRAYS)]
        return sum(a.nbytes for a in (*arrays, *(aspect.values for aspect in self.aspects)) if a is not None)

    def __repr__(self) -> str:
        return f"<Trajectories: {self._summary()}>"

    def _repr_html_(self) -> str:
        counts = Counter(self.labels[self.labelled]).most_common(10)
        rows = "".join(f"<tr><td>{html.escape(label)}</td><td>{n:,}</td></tr>" for label, n in counts)
        table = f"<table><tr><th>class</th><th>tracks</th></tr>{rows}</table>" if rows else ""
        return f"<p><b>Trajectories</b>: {html.escape(self._summary())}</p>{table}"

    def _summary(self) -> str:
        parts = [counted(len(self), "track"), counted(self.n_points, "point")]
        parts.append(
            "no positions" if self.x is None else "on the globe" if self.geographic else "on a plane"
        )
        if self.times is not None:
            parts.append("timed")
        if self.aspects:
            parts.append(f"aspects {listed(aspect.name for aspect in self.aspects)}")
        if self.labelled.any():
            parts.append(counted(len(set(self.labels[self.labelled])), "class", "classes"))
        return ", ".join(parts)

    def check_state(self) -> None:
        expect_offsets(self.offsets, "offsets of tracks", self.n_points)
        expect((self.x is None) == (self.y is None), "coordinates")
        expect(self.x is None or geometry.valid(*self.coordinates, self.geographic).all(), "coordinates")


def some_of(tracks: Trajectories, which: NDArray[np.bool_]) -> str:
    """The tracks of a mask, for a message: "3 tracks (first: 'a')"."""
    return f"{counted(int(which.sum()), 'track')} (first: {tracks.ids[which.argmax()]!r})"
