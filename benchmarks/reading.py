"""Reading speed beside pandas and pyogrio, and the memory of reading in batches.

python -m benchmarks.reading [tables] [growth] [formats] [batches] [--points N]
"""

import argparse
import json
import multiprocessing
import resource
import statistics
import tempfile
import time
import warnings
import zlib
from pathlib import Path

import duckdb
import pandas as pd

import wayprint as wp
from benchmarks.common import best_time, print_header, print_row

ORDERS = {"by track": "i", "interleaved": "i % 200, i", "shuffled": "hash(i)"}


def made_up(points, order="by track", digits=6):
    """A query for tracks of 200 points each."""
    return f"""
        SELECT 'trip-' || i // 200 AS id, ['walk', 'bike', 'bus', 'car'][1 + i // 200 % 4] AS label,
            TIMESTAMP '2024-01-01' + to_seconds(i // 200 * 60 + i % 200 * 5) AS time,
            round(13 + hash(i) % 1000003 / 1000003, {digits}) AS lon,
            round(52 + hash(i + 1) % 1000003 / 1000003, {digits}) AS lat
        FROM range({points}) AS rows(i) {f"ORDER BY {ORDERS[order]}" if order != "by track" else ""}"""


def save(query, path, options=""):
    duckdb.connect().execute(f"SET enable_progress_bar = false; COPY ({query}) TO '{path}' {options}")
    return path


def with_pandas(read):
    return lambda path: read(path).sort_values(["id", "time"]).groupby("id").size()


def compare(name, path, peer_name, peer, repeats=7):
    ours, theirs = best_time(lambda: wp.read(path), repeats), best_time(lambda: peer(path), repeats)
    print_row(name, ours, peer_name, theirs, theirs / ours)


def tables(folder, points):
    print_header("CSV", "wayprint, s", "peer", "peer, s", "ratio")
    peer = with_pandas(lambda path: pd.read_csv(path, parse_dates=["time"]))
    path = folder / "points.csv"
    for order in ORDERS:
        compare(f"{points:,} rows, {order}", save(made_up(points, order), path), "pandas", peer)
    compare(f"{points:,} rows, 15 decimals", save(made_up(points, digits=15), path), "pandas", peer)
    compare(f"{points:,} rows, quoted", save(made_up(points), path, "(FORCE_QUOTE *)"), "pandas", peer)
    compare(f"{10 * points:,} rows, by track", save(made_up(10 * points), path), "pandas", peer, repeats=2)


def growth(folder, points):
    """Ten small reads alternate with a large one, so that a busy spell of the machine slows both alike."""
    small, large = (save(made_up(size), folder / f"{size}.csv") for size in (points, 10 * points))
    wp.read(small)
    calls = (lambda: [len(wp.read(small)) for _ in range(10)], lambda: wp.read(large))
    rounds = [[best_time(call, 1) for call in calls] for _ in range(5)]
    tens, ones = map(statistics.median, zip(*rounds, strict=True))
    print_header(f"{points:,} rows, s", f"{10 * points:,} rows, s", "ratio")
    print_row(tens / 10, ones, 10 * ones / tens)


def formats(folder, points):
    import pyogrio

    print_header("format", "wayprint, s", "peer", "peer, s", "ratio")
    path = save(made_up(points), folder / "points.parquet")
    compare(f"Parquet, {points:,} points", path, "pandas", with_pandas(pd.read_parquet))

    frame = pd.read_parquet(path).head(points // 10)
    frame["time"] = frame["time"].dt.strftime("%Y-%m-%dT%H:%M:%SZ")
    gpx, features = [], []
    for name, rows in frame.groupby("id"):
        fixes = (
            f'<trkpt lat="{p.lat}" lon="{p.lon}"><time>{p.time}</time></trkpt>' for p in rows.itertuples()
        )
        gpx.append(f"<trk><name>{name}</name><trkseg>{''.join(fixes)}</trkseg></trk>")
        line = {"type": "LineString", "coordinates": rows[["lon", "lat"]].to_numpy().tolist()}
        properties = {"id": name, "datetimes": rows["time"].tolist()}
        features.append({"type": "Feature", "properties": properties, "geometry": line})
    (path := folder / "points.gpx").write_text(f'<gpx version="1.1">{"".join(gpx)}</gpx>')
    compare(
        f"GPX, {len(frame):,} points", path, "pyogrio", lambda p: pyogrio.raw.read(p, layer="track_points")
    )
    (path := folder / "lines.geojson").write_text(
        json.dumps({"type": "FeatureCollection", "features": features})
    )
    compare(f"GeoJSON, {len(frame):,} points", path, "pyogrio", pyogrio.raw.read)

    (many := folder / "many").mkdir()
    for name, rows in frame.groupby("id"):
        rows.to_csv(many / f"{name}.csv", index=False)
    peer = with_pandas(lambda p: pd.concat(pd.read_csv(file, parse_dates=["time"]) for file in p.iterdir()))
    compare(f"{len(features):,} CSV files", many, "pandas", peer)


def stream(path, batched):
    """CPU-seconds, the peak of memory in MB, and a checksum of the tracks."""
    warnings.simplefilter("ignore")
    start, sums = time.process_time(), [0] * 5
    for tracks in wp.read_batches(path) if batched else [wp.read(path)]:
        parts = "".join(tracks.ids).encode(), tracks.lengths, tracks.x, tracks.y, tracks.times
        sums = [zlib.crc32(part, so_far) for part, so_far in zip(parts, sums, strict=True)]
    return time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024, sums


def batches(folder, points):
    print_header("input", "batches, CPU-s", "MB", "whole, CPU-s", "MB", "same tracks")
    for name, size, order, options in [
        ("a.csv", 5 * points, "shuffled", ""),
        ("b.csv", 20 * points, "shuffled", ""),
        ("c.parquet", 20 * points, "by track", ""),
        ("d", 20 * points, "interleaved", "(FORMAT csv, FILE_SIZE_BYTES '20MB')"),
    ]:
        # Fresh processes, so that each peak is its own.
        with multiprocessing.get_context("forkserver").Pool(1, maxtasksperchild=1) as pool:
            path = pool.apply(save, (made_up(size, order), folder / name, options))
            batched, whole = (pool.apply(stream, (path, flag)) for flag in (True, False))
        kind = f"{len(list(path.iterdir()))} CSV files" if path.is_dir() else path.suffix
        print_row(f"{size:,} rows, {order}, {kind}", *batched[:2], *whole[:2], batched[2] == whole[2])


def main():
    parts = {part.__name__: part for part in (tables, growth, formats, batches)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--points", type=int, default=1_000_000)
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    for name in arguments.parts:
        with tempfile.TemporaryDirectory() as folder:
            parts[name](Path(folder), arguments.points)
        print()


if __name__ == "__main__":
    main()
