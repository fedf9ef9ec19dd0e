"""GeoJSON, MF-JSON (OGC Moving Features), and JSON rows, in one document or one a line."""

from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from wayprint.io import limits, names
from wayprint.io.cells import column_of
from wayprint.io.numbers import Numbers
from wayprint.io.options import Options
from wayprint.io.projections import crs_name
from wayprint.io.shapes import WGS84, Shapes, could_be_degrees, located
from wayprint.io.streams import ending_of, numbered, utf8_blocks, whole
from wayprint.io.tables import Table
from wayprint.runtime.errors import InputError

Where = Callable[[int], str]

_LINES = ("LineString", "MultiLineString", "MultiPoint", "MovingPoint", "MovingGeometryCollection")
_ONE_A_LINE = (".geojsonl", ".jsonl", ".ndjson")
_TIMES = ("coordtimes", "times", "timestamps", *names.USUAL["time"])


def open_table(path: Path, options: Options) -> Table:
    document = _parsed(path, options)
    items = document.get("features", [document]) if isinstance(document, dict) else document
    if not isinstance(items, list) or not all(type(item) is dict for item in items):
        raise InputError(f"{path} is neither GeoJSON nor a list of rows. Export it as GeoJSON or CSV.")
    if items and not any(_is_feature(item) for item in items):
        return _table(path, items, lambda row: f"{path}, row {row + 1}")

    def where(feature: int) -> str:
        return f"{path}, feature {feature + 1}"

    geometries = [_geometry(item) for item in items]
    rows = [_member(item, "properties") for item in items]
    # Among lines, a point that has the properties of one is a track. Any other is a waypoint.
    pairs = list(zip(geometries, map(frozenset, rows), strict=True))
    lines = {keys for geometry, keys in pairs if geometry.get("type") in _LINES}
    parts = [
        _parts(geometry, not lines or keys in lines, where, number)
        for number, (geometry, keys) in enumerate(pairs)
    ]
    shapes = _shapes(parts, bool(lines), where)
    if lines:
        rows = [_with_series(*each, len(items) > 1) for each in zip(items, geometries, rows, strict=True)]
        shapes.along |= _series(rows, shapes, where)
    if declared := _member(_member(document, "crs"), "properties").get("name"):
        shapes.crs = crs_name(declared)
    elif not options.crs or could_be_degrees(shapes.x, shapes.y):
        shapes.crs = WGS84
    return located(_table(path, rows, where), shapes, numbered(path, len(items)), options)


def _parsed(path: Path, options: Options) -> Any:
    text = whole(path, utf8_blocks(path, options.encoding))
    by_line, found = ending_of(path) in _ONE_A_LINE, []
    try:
        for part in text.splitlines() if by_line else [text]:
            found.append(orjson.loads(part) if part.strip() or not by_line else None)
    except orjson.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {len(found) + error.lineno}, column {error.colno}: this is not valid JSON "
            f"({error.msg}). Correct it, or export the file again."
        ) from None
    return [item for item in found if item is not None] if by_line else found[0]


def _table(path: Path, rows: list[dict[str, Any]], where: Where) -> Table:
    keys = dict.fromkeys(chain.from_iterable(rows))
    limits.check_columns(str(path), len(keys))
    return Table.of(str(path), {key: partial(_values, rows, key) for key in keys}, where)


def _values(rows: list[dict[str, Any]], key: str) -> list[Any]:
    return [None if type(value := row.get(key)) in (list, dict) else value for row in rows]


def _member(item: Any, key: str, kind: type = dict) -> Any:
    """A member of an object, or an empty one if it is absent or of another type."""
    found = item.get(key) if type(item) is dict else None
    return found if type(found) is kind else kind()


def _is_feature(item: dict[str, Any]) -> bool:
    return item.get("type") == "Feature" or bool(_geometry(item))


def _geometry(item: dict[str, Any]) -> dict[str, Any]:
    bare = "type" in item and "coordinates" in item
    return _member(item, "temporalGeometry") or _member(item, "geometry") or (item if bare else {})


def _parts(geometry: dict[str, Any], points: bool, where: Where, feature: int) -> list[Any]:
    """The runs of positions in a geometry."""
    kind, coordinates = geometry.get("type"), geometry.get("coordinates", [])
    if geometry and kind not in _LINES and not (points and kind == "Point"):
        return []
    if kind == "MovingGeometryCollection":
        parts = [_member(prism, "coordinates", list) for prism in _member(geometry, "prisms", list)]
    else:
        parts = (
            coordinates if kind == "MultiLineString" else [[coordinates] if kind == "Point" else coordinates]
        )
    if type(parts) is not list or any(
        type(part) is not list or {*map(type, part)} - {list} for part in parts
    ):
        raise InputError(f"{where(feature)}: these are not the coordinates of a {kind}. Correct them.")
    return parts if any(parts) else [[[]]]


def _shapes(features: list[list[Any]], lines: bool, where: Where) -> Shapes:
    parts = list(chain.from_iterable(features))
    positions = list(chain.from_iterable(parts))
    sizes = np.array([sum(map(len, own)) for own in features], np.int64)

    def axis(k: int) -> list[Any]:
        return [position[k] if len(position) > k else None for position in positions]

    def coordinate(k: int) -> Any:
        values, words = Numbers(".").read(column_of(axis(k)), str)
        if len(words):
            feature = int(np.searchsorted(sizes.cumsum(), words[0], side="right"))
            raise InputError(f"{where(feature)}: a position must be a list of numbers. Correct it.")
        return values

    # A fourth value is a measure, which kepler.gl and others use for the date.
    longest: list[Any] = max(positions, key=len, default=[])
    dated = len(longest) > 3 and (type(longest[3]) not in (int, float) or longest[3] > 1e8)
    extras = ("z", "time" if dated else "m")[: max(0, len(longest) - 2)]
    return Shapes(
        coordinate(0),
        coordinate(1),
        sizes,
        np.repeat(np.arange(len(parts)), list(map(len, parts))) if lines else None,
        None,
        {name: partial(axis, 2 + k) for k, name in enumerate(extras)},
    )


def _with_series(item: Any, geometry: Any, properties: Any, several: bool) -> dict[str, Any]:
    """The properties of a line, with the lists that MF-JSON and togeojson keep elsewhere."""
    numbered_alone = not several and item.get("id") in (0, 1, "0", "1")  # its file's name says more
    row = ({"id": item["id"]} if "id" in item and not numbered_alone else {}) | properties
    row |= _member(properties, "coordinateProperties")
    prisms = _member(geometry, "prisms", list) or [geometry]
    if times := [time for prism in prisms for time in _member(prism, "datetimes", list)]:
        row = {key: value for key, value in row.items() if names.key(key) not in _TIMES}
        row["datetimes"] = times
    for group in _member(item, "temporalProperties", list):
        moments = _member(group, "datetimes", list)
        for key in group if moments and {*map(type, moments + times)} <= {str, int} else ():
            if at := dict(zip(moments, _member(group[key], "values", list), strict=False)):
                row[key] = [at.get(time) for time in times]
    return row


def _series(rows: list[dict[str, Any]], shapes: Shapes, where: Where) -> dict[str, Any]:
    """The properties that are lists, as columns with one value a point."""

    def column(key: str) -> list[Any]:
        values: list[Any] = []
        for feature, (row, size) in enumerate(zip(rows, shapes.sizes.tolist(), strict=True)):
            own = row.get(key)
            own = own if type(own) is list else [None if key in times else own]
            own = list(chain.from_iterable(own)) if {*map(type, own)} == {list} else own
            if size and len(own) != size and key in times and own not in ([], [None]):
                raise InputError(f"{where(feature)} has {size:,} points, but {len(own):,} times. Correct it.")
            # MF-JSON gives one value for the whole line, one a segment, or one a point.
            own = own * size if len(own) == 1 else own + own[-1:] if len(own) == size - 1 else own
            values += own if len(own) == size else [None] * size
        return [None if type(value) in (list, dict) else value for value in values]

    keys = dict.fromkeys(key for row in rows for key, value in row.items() if type(value) is list)
    times = [key for key in keys if names.key(key) in _TIMES]
    columns = {key: partial(column, key) for key in keys}
    return columns | ({"time": columns[times[0]]} if times else {})
