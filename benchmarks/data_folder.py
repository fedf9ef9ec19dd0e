"""Make the folder that ``WAYPRINT_DATA`` names: the publishers' files, and one Parquet table for each set.

    python -m benchmarks.data_folder FOLDER

Files that are there already, with the right checksum, are not downloaded again.
"""

import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pooch

import wayprint as wp
from benchmarks.paper.sets import cleaned_rides
from wayprint.datasets.downloads import fetch

_CHECK_IN = {"time": "numeric", "day": "nominal", "poi": "nominal"}
_VENUE = {"price": "numeric", "rating": "numeric", "weather": "nominal"}


def download(raw):
    for name in ("car_bus", "two_persons", "characters"):
        fetch(name, raw)
    for name in ("gowalla", "brightkite", "foursquare"):
        shutil.copytree(fetch(name), raw / "mastermovelets", dirs_exist_ok=True)
    for line in Path(__file__).with_name("data_files.txt").read_text().splitlines()[1:]:
        digest, address, place = line.split(maxsplit=2)
        file = raw / place
        pooch.retrieve(f"https://raw.githubusercontent.com/{address}", digest, file.name, file.parent)


def tables(raw):
    rides = wp.datasets.load("car_bus", raw)
    yield "car_bus", _table(rides, rides.ids, id_android=rides.groups.astype(int))

    copies = wp.prepare.add_noisy_copies(cleaned_rides(rides), {"car": 2, "bus": 4}, "110m", "11m")
    yield "car_bus_simulated", _table(copies.replace(times=None))

    commutes, plane = (wp.datasets.load("two_persons", raw, projected=flat) for flat in (False, True))
    yield "two_persons", _table(commutes.replace(times=None)).assign(t=commutes.times, x=plane.x, y=plane.y)

    strokes = wp.datasets.load("characters", raw)
    yield (
        "characters",
        _table(strokes.replace(times=None)).assign(step=np.rint(200 * strokes.times).astype(int)),
    )

    for name, aspects in (
        ("gowalla", _CHECK_IN),
        ("brightkite", _CHECK_IN),
        ("foursquare", _CHECK_IN | _VENUE),
    ):
        weeks = wp.datasets.load(name, raw, aspects=aspects, position=True)
        yield name, _table(weeks, weeks.ids, fold=weeks.columns["fold"]).rename(columns={"time": "minute"})

    for name in ("animals", "vehicles"):
        yield name, _unpacked(raw / name, "y", "x").rename(columns={"time": "t"})
    storms = _unpacked(raw / "hurricanes", "lat", "lon").sort_values("tid", kind="stable", ignore_index=True)
    date = ["year", "month", "day", "hour"]
    yield "hurricanes", storms.assign(time=pd.to_datetime(storms[date])).drop(columns=date)
    vessels = _unpacked(raw / "vessels", "lat", "lon")
    yield "vessels", vessels.assign(time=pd.to_datetime(vessels["time"], unit="s", utc=True))


def _table(tracks, numbers=None, **columns):
    """The tracks' points, under their ``numbers`` or 1, 2, 3, ..., with more values of whole tracks."""
    numbers = np.arange(1, len(tracks) + 1) if numbers is None else numbers.astype(int)
    columns = {name: tracks.per_point(values) for name, values in {"tid": numbers, **columns}.items()}
    return tracks.to_frame().drop(columns=["id", "group"], errors="ignore").assign(**columns)


def _unpacked(folder, *axes):
    """The publisher keeps a position as one text."""
    table = pd.read_parquet(folder / "data.parquet")
    table[list(axes)] = table.pop("space").str.split(expand=True).astype(float)
    return table


if __name__ == "__main__":
    if len(sys.argv) != 2 or sys.argv[1].startswith("-"):
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    download(folder / "raw")
    for name, table in tables(folder / "raw"):
        table.to_parquet(folder / f"{name}.parquet")
        print(f"{name}: {table['tid'].nunique():,} tracks, {len(table):,} points")
