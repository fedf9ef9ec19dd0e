"""Tracks out, with a row of results each, as GeoJSON for a GIS."""

import os
from collections.abc import Iterable, Iterator
from itertools import pairwise, repeat
from typing import Any

import numpy as np

from wayprint.io.writing import Columns, json_array, records
from wayprint.prepare.editing import stretches
from wayprint.runtime.errors import InputError
from wayprint.runtime.files import writing
from wayprint.trajectories import Trajectories


def write_geojson(
    batches: Iterable[tuple[Trajectories | None, Columns]], path: str | os.PathLike[str]
) -> None:
    """Write one feature a track, whose properties are its row of the columns.

    The columns are as for :func:`write_table`. Rows without tracks get no geometry. A line is cut where
    recording paused and where it crosses the antimeridian.
    """
    features = (
        {"type": "Feature", "properties": row, "geometry": geometry}
        for tracks, columns in batches
        for row, geometry in zip(
            records(columns), _geometries(tracks) if tracks else repeat(None), strict=False
        )
    )
    with writing(path) as partial, partial.open("wb") as file:
        file.write(b'{"type":"FeatureCollection","features":')
        file.writelines(json_array(features))
        file.write(b"}\n")


def _geometries(tracks: Trajectories) -> Iterator[dict[str, Any]]:
    if not tracks.geographic:
        raise InputError(
            "GeoJSON holds longitudes and latitudes, and these tracks have none. Write CSV, or put projected "
            "x and y on the globe with --crs, in training too."
        )
    lon, lat = tracks.coordinates
    lon = np.where(np.abs(lon) > 180, lon - np.copysign(360, lon), lon)
    points = np.column_stack([lon, lat])
    cuts = np.union1d(stretches(tracks), np.flatnonzero(np.abs(np.diff(lon)) > 180) + 1)
    for first, last in pairwise(np.searchsorted(cuts, tracks.offsets).tolist()):
        parts = [points[start:stop] for start, stop in pairwise(cuts[first : last + 1].tolist())]
        if len(parts) > 1:  # a line needs two positions
            lines = [part if len(part) > 1 else part[[0, 0]] for part in parts]
            yield {"type": "MultiLineString", "coordinates": lines}
        elif len(parts[0]) > 1:
            yield {"type": "LineString", "coordinates": parts[0]}
        else:
            yield {"type": "Point", "coordinates": parts[0][0]}
