"""Each publisher's own layout, from a folder to tracks."""

import re
from io import StringIO
from pathlib import Path
from typing import Any

import numpy as np

from wayprint import prepare
from wayprint.io import r2
from wayprint.prepare.editing import remarked
from wayprint.runtime.errors import InputError
from wayprint.trajectories import Aspect, Recipe, Remark, Trajectories

# Rides far from the others, which Classifying Spatial Trajectories leaves out.
CAR_BUS_OUTLIERS = ("55", "56", "38064")

# latitude and longitude as ddmm.mmmm | time, in three files a bare number | x | y, and at times a sixth field
_COMMUTE = re.compile(
    r"\s*(\d\d)(\d\d\.\d+) \| (\d{3})(\d\d\.\d+) \| (?:(-?\d+):(\d\d):(\d\d)|\d+) "
    r"\| (\d+\.\d{6}) \| (\d+\.\d{6})\s*(?:\|.*)?\n"
)


def car_bus(folder: Path) -> Trajectories:
    """A ride's group is the phone that recorded it. Ratings and bus lines would give the label away."""
    import pandas as pd

    table = pd.read_csv(_find(folder, "go_track_tracks.csv")[0], index_col="id")
    points = pd.read_csv(_find(folder, "go_track_trackspoints.csv")[0])
    rides = dict(list(points.groupby("track_id")))
    return Trajectories.from_arrays(
        [ride[["longitude", "latitude"]].to_numpy() for ride in rides.values()],
        [ride["time"].to_numpy("datetime64[s]") for ride in rides.values()],
        ids=list(rides),
        labels=table.loc[list(rides), "car_or_bus"].map({1: "car", 2: "bus"}),
        groups=table.loc[list(rides), "id_android"],
        geographic=True,
    )


def car_bus_simulated(folder: Path, seed: int = 0) -> Trajectories:
    """A ride's copies have it as their group, so a split by group keeps them with it."""
    rides = car_bus(folder)
    rides = prepare.drop_stationary(rides[(rides.lengths >= 10) & ~np.isin(rides.ids, CAR_BUS_OUTLIERS)])
    rides = rides.replace(times=None, dated=False, groups=rides.ids)
    copies = prepare.add_noisy_copies(rides, {"car": 2, "bus": 4}, "110m", "11m", seed)
    ids = [f"{ride}/{copy}" for ride, copy in zip(copies.ids, copies.columns["copy"], strict=True)]
    return copies.replace(ids=np.array(ids, dtype=object), recipe=Recipe())


def two_persons(folder: Path, projected: bool = False) -> Trajectories:
    """Times are seconds after midnight. ``projected`` gives the files' own plane, as the paper uses."""
    arrays, times, files, remarks = [], [], [], []
    for file in _find(folder, "person[12]/*/*.txt"):
        rows = []
        for number, line in enumerate(StringIO(file.read_bytes().decode("latin-1")), start=1):
            if match := _COMMUTE.fullmatch(line):
                rows.append(match.groups("nan"))
            elif line.strip():
                remarks.append(Remark("bad-row", "unreadable lines dropped", 1, f"line {number} of {file}"))
        if not rows:
            remarks.append(Remark("empty-file", "files without a point", 1, str(file)))
            continue
        north, north_minutes, west, west_minutes, hour, minute, second, x, y = np.array(rows, float).T
        place = (x, y) if projected else (-(west + west_minutes / 60), north + north_minutes / 60)
        arrays.append(np.column_stack(place))
        seconds = hour % 24 * 3600 + minute * 60 + second  # hours after 7 pm are written as negative
        if untimed := np.isnan(seconds).any():
            remarks.append(Remark("untimed", "tracks that lack times, kept in file order", 1, str(file)))
        times.append(None if untimed else seconds)
        files.append(file)
    ids = ["/".join(file.with_suffix("").parts[-3:]) for file in files]
    labels = [file.parts[-3] for file in files]
    return remarked(Trajectories.from_arrays(arrays, times, ids, labels, geographic=not projected), *remarks)


def characters(folder: Path) -> Trajectories:
    """Positions are the running sums of the pen's velocities, from (0, 0); ``force`` is an aspect."""
    from scipy.io import loadmat

    content = loadmat(
        _find(folder, "mixoutALL_shifted.mat", "trajectories_train.mat")[0], simplify_cells=True
    )
    if "mixout" in content:
        strokes, codes, letters = content["mixout"], content["consts"]["charlabels"], content["consts"]["key"]
    else:
        strokes, codes, letters = content["xtrain"], content["ytrain"], content["key"]
    tracks = Trajectories.from_arrays(
        [np.vstack([(0, 0), stroke[:2, 1:].T.cumsum(axis=0)]) for stroke in strokes],
        [np.arange(stroke.shape[1]) / 200 for stroke in strokes],
        ids=range(1, len(strokes) + 1),
        labels=letters[codes - 1],
    )
    return tracks.replace(aspects=(Aspect("force", "numeric", np.concatenate([s[2] for s in strokes])),))


def check_ins(name: str, folder: Path, **options: Any) -> Trajectories:
    """The authors' five test parts make up the set; ``columns["fold"]`` says which one holds a track."""
    folder = folder if (folder / "run1").is_dir() else _find(folder, f"{name}/run1")[0].parent
    tracks = r2.read(folder, **options)
    if len(set(tracks.columns.get("fold", ()))) != 5:
        raise InputError(f"{folder} must hold run1/test.zip to run5/test.zip, and lacks some of them.")
    tracks = tracks.replace(columns={"fold": tracks.columns["fold"].astype(np.int64)})
    return tracks[np.argsort(tracks.ids.astype(np.int64))]


def _find(folder: Path, *patterns: str) -> list[Path]:
    for pattern in patterns:
        if found := sorted(folder.rglob(pattern)):
            return found
    raise InputError(f"{folder} holds no {' or '.join(patterns)}. Give the folder of the publisher's files.")
