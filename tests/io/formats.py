"""The small table in every format."""

import gzip
import json
from itertools import groupby

import geopandas
import pandas as pd

from tests.io.samples import HEADER, ROWS, text

FRAME = pd.DataFrame(ROWS, columns=HEADER)
TRACKS = [(key, list(rows)) for key, rows in groupby(ROWS, key=lambda row: row[:2])]


def feature(kind, coordinates, **properties):
    return {
        "type": "Feature",
        "geometry": {"type": kind, "coordinates": coordinates},
        "properties": properties,
    }


def collection(features, **members):
    return json.dumps({"type": "FeatureCollection", "features": features, **members})


def gpx(body):
    return f'<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/1">\n{body}</gpx>'


def points():
    positions = geopandas.points_from_xy(FRAME["lon"], FRAME["lat"])
    return geopandas.GeoDataFrame(FRAME[HEADER[:3]], geometry=positions, crs=4326)


def _stamps(rows):
    return [f"{row[2].isoformat()}Z" for row in rows]


def _gpx_track(name, label, rows):
    pairs = zip(rows, _stamps(rows), strict=True)
    fixes = "".join(
        f'<trkpt lon="{r[3]}" lat="{r[4]}"><ele>3</ele><time>{t}</time></trkpt>\n' for r, t in pairs
    )
    return f"<trk><name>{name}</name><type>{label}</type><trkseg>{fixes}</trkseg></trk>"


def _moving(name, label, rows):
    moving = {"type": "MovingPoint", "coordinates": [row[3:] for row in rows], "datetimes": _stamps(rows)}
    series = {"datetimes": _stamps(rows)[1:], "wind": {"values": [1, 2, 3]}}
    own = {"id": name, "properties": {"mode": label}, "temporalProperties": [series]}
    return {"type": "Feature", "temporalGeometry": moving, **own}


_POINTS = [feature("Point", row[3:], id=row[0], label=row[1], time=str(row[2])) for row in ROWS]
_TEXTS = {
    "table.csv": text(),
    "table.tsv": text(separator="\t"),
    "tracks.gpx": gpx("".join(_gpx_track(*key, rows) for key, rows in TRACKS)),
    "points.geojson": collection(_POINTS),
    "points.geojsonl": "\n".join(map(json.dumps, _POINTS)),
    "rows.json": FRAME.to_json(orient="records", date_format="iso"),
    "lines.geojson": collection(
        [
            feature("LineString", [row[3:] for row in rows], id=name, mode=label, datetimes=_stamps(rows))
            for (name, label), rows in TRACKS
        ]
    ),
    "kepler.geojson": collection(
        [
            feature(
                "LineString",
                [[*r[3:], 0, pd.Timestamp(r[2]).timestamp()] for r in rows],
                name=name,
                type=label,
            )
            for (name, label), rows in TRACKS
        ]
    ),
    "moving.json": collection([_moving(*key, rows) for key, rows in TRACKS]),
}
WRITERS = {
    **{name: lambda path, t=t: path.write_bytes(t.encode()) for name, t in _TEXTS.items()},
    "tracks.gpx.gz": lambda path: path.write_bytes(gzip.compress(_TEXTS["tracks.gpx"].encode())),
    "table.parquet": FRAME.to_parquet,
    "table.xlsx": lambda path: FRAME.to_excel(path, index=False),
    "points.gpkg": lambda path: points().rename(columns={"id": "trip"}).to_crs(3857).to_file(path),
    "points.shp": lambda path: points().astype({"time": str}).to_crs(32628).to_file(path),
}
