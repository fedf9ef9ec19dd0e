"""Features with a geometry, as GeoJSON and a GIS hold them: a point is a row, and a line is a track."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io import names
from wayprint.io.cells import Column, column_of
from wayprint.io.options import Options
from wayprint.io.projections import is_projected, to_globe
from wayprint.io.tables import Chunk, Table
from wayprint.io.vocabulary import distinct
from wayprint.runtime.errors import InputError, notify
from wayprint.trajectories import geometry

WGS84 = "EPSG:4326"
# In brackets, so as not to hide a column of the user's.
_NUMBER, _PART = "(feature)", "(part)"


@dataclass
class Shapes:
    """The points of all features, end to end.

    Attributes
    ----------
    sizes : (features,) int
        How many points each has: none if it is of another kind, and one that is NaN if it is empty.
    parts : (points,) int or None
        Changes where another line begins. ``None`` if the features are points.
    crs : str or None
        The coordinate system that the source declares.
    along : dict
        Functions that make the columns with one value a point. That of the times is ``"time"``.
    """

    x: NDArray[np.float64]
    y: NDArray[np.float64]
    sizes: NDArray[np.int64]
    parts: NDArray[np.int64] | None
    crs: str | None
    along: dict[str, Callable[[], Any]] = field(default_factory=dict)


def located(features: Table, shapes: Shapes, numbers: Iterable[Any], options: Options) -> Table:
    """One row a point, from one row a feature. ``numbers`` are the ids of lines that have no others."""
    owners = np.repeat(np.arange(len(shapes.sizes)), shapes.sizes)
    position = _position(features, shapes, options)
    along = {
        name: make
        for name, make in shapes.along.items()
        if shapes.parts is not None or name not in features.names
    }
    made: dict[str, Any] = {**along, **position}
    roles = {role: role for role in position}
    if shapes.parts is not None:
        made |= {_NUMBER: lambda: column_of(list(numbers))[owners], _PART: shapes.parts}
        roles |= {"segment": _PART, "id": _id_of_lines(features, shapes.sizes > 0, options)}
        roles["time"] = "time" if "time" in made else ""  # a line's own date is no time of its points

    def chunks(wanted: Sequence[str]) -> Iterator[Chunk]:
        def column(name: str) -> Column:
            if name not in made:
                return features.column(name)[owners]
            return column_of(made[name]() if callable(made[name]) else made[name])

        yield Chunk({name: column(name) for name in wanted}, lambda row: where(int(owners[row])))

    where = next(features.chunks([])).where
    features.tally.count(
        "skipped", "features that are not tracks or their points, skipped", shapes.sizes == 0, where
    )
    return replace(
        features,
        names=[*(name for name in features.names if name not in made), *made],
        chunks=chunks,
        roles=features.roles | roles,
        own_ids=shapes.parts is not None and not options.id,
        on_request=set(along),
    )


def _position(features: Table, shapes: Shapes, options: Options) -> dict[str, Any]:
    x, y, crs = shapes.x, shapes.y, shapes.crs
    if not options.position or {options.lon, options.x} & set(features.names):
        return {}
    planar = bool(options.x) or options.remembered.get("geographic") is False
    if crs is not None and not (options.x or (planar and is_projected(crs))):
        return dict(zip(("lon", "lat"), (x, y) if crs == WGS84 else to_globe(x, y, crs), strict=True))
    if crs is None and not planar and not options.crs:
        if all(names.usual(role, features.names) for role in ("lon", "lat")):
            return {}
        if could_be_degrees(x, y):
            raise InputError(
                f"There is no coordinate system in {features.name}. If it holds degrees, use --crs {WGS84}; "
                "if it lies on a plane, --x x --y y."
            )
    return {"x": x, "y": y}


def could_be_degrees(x: NDArray[np.float64], y: NDArray[np.float64]) -> bool:
    """Whether most positions are within the range of longitude and latitude."""
    return bool(2 * np.count_nonzero(geometry.valid(x, y, True)) >= np.count_nonzero(~np.isnan(x)))


def _id_of_lines(features: Table, lines: NDArray[np.bool_], options: Options) -> str:
    """The likeliest column that tells all lines apart. One that repeats may be a person, with many trips."""
    count, usual = np.count_nonzero(lines), names.usual("id", features.names)
    for name in [*usual, *(name for name in features.names if names.key(name) == "name" and count > 1)]:
        if len(distinct(features.column(name)[lines])[0]) > count:
            return name
    if usual and count > 1 and options.id is None and not options.suggested("id"):
        notify(
            "column",
            f"Each line is a track, though {usual[0]!r} does not tell them apart. To join the lines that "
            "share it, name it with --id.",
        )
    return _NUMBER
