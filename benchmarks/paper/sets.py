"""The paper's data sets, cleaned as its authors cleaned them.

A set is one task or several, each a pair of classes. Tracks carry the groups that an honest split needs,
and lie on the globe where they can; ``as_plane`` gives the raw degrees that the paper uses.
"""

import os
import sys
from functools import cache
from itertools import combinations, islice
from pathlib import Path

import numpy as np
import pandas as pd

import wayprint as wp
from benchmarks.common import data_folder
from wayprint import prepare
from wayprint.datasets.layouts import CAR_BUS_OUTLIERS
from wayprint.io import geolife, tdrive
from wayprint.runtime.errors import collecting
from wayprint.trajectories import concatenate

MODES_SET = "Geolife transport modes"
LETTERS = ("u/w", "n/w", "n/u", "b/l", "c/o")  # the paper prints b/c for the fourth, but ran b/l
TAXIS = ("3142/6834", "6168/9513", "1950/5896", "2876/3260", "1350/5970")
USERS = ("15/44", "15/125", "16/44", "33/40")
MODES = {
    **{mode: mode for mode in ("walk", "bike", "bus", "car", "train")},
    "taxi": "car",
    "subway": "train",
}


def as_plane(tracks):
    return tracks.replace(geographic=False)


def moving(tracks):
    """The authors keep a point if the next one is elsewhere, so every track loses its last."""
    keep = np.append(np.diff(tracks.x) ** 2 + np.diff(tracks.y) ** 2 > 1e-16, False)
    keep[tracks.offsets[1:] - 1] = False
    return prepare.keep_points(tracks, keep)


def windows(tracks, least, most):
    """The authors' 20-minute windows, which lose the point before each cut."""
    pieces = prepare.split_into_windows(tracks, "20min")
    keep = np.ones(pieces.n_points, bool)
    keep[pieces.offsets[:-1][pieces.columns["piece"] > 0] - 1] = False
    return prepare.filter_by_length(prepare.keep_points(pieces, keep), least, most)


def cleaned_rides(rides):
    return moving(rides[(rides.lengths >= 10) & ~np.isin(rides.ids, CAR_BUS_OUTLIERS)])


def car_bus():
    return {"": cleaned_rides(_load("car_bus"))}


def simulated():
    """The authors' own copies. They do not say whose copy each is: it is the nearest ride of its length."""
    copies = dict(list(pd.read_parquet(data_folder() / "car_bus_simulated.parquet").groupby("tid")))
    arrays = [copy[["lon", "lat"]].to_numpy() for copy in copies.values()]
    rides = car_bus()[""]
    sources = dict(zip(rides.ids, rides.to_arrays(), strict=True))
    groups = [
        min((np.abs(ride - copy).mean(), name) for name, ride in sources.items() if len(ride) == len(copy))[1]
        for copy in arrays
    ]
    labels = [copy["label"].iloc[0] for copy in copies.values()]
    return {"": wp.Trajectories.from_arrays(arrays, None, list(copies), labels, True, groups)}


def two_persons():
    commutes = moving(_load("two_persons", projected=True))
    days = [name.rpartition("/")[0] for name in commutes.ids]
    return {"": commutes.replace(groups=np.array(days, dtype=object))}


def characters():
    return _pairs(moving(_load("characters").replace(aspects=())), LETTERS)


def taxis():
    return _pairs(concatenate([_taxi(taxi) for taxi in _members(TAXIS)]), TAXIS)


def users():
    return _pairs(concatenate([_user(user) for user in _members(USERS)]), USERS)


def random_pairs(name, count):
    """More tasks for T-drive or Geolife: pairs of taxis or users who have 50 to 250 windows each."""
    random = np.random.default_rng(0)
    read, members = (_taxi, range(1, 10_358)) if name == "T-drive" else (_user, range(182))
    fitting = (
        tracks for tracks in map(read, map(str, random.permutation(members))) if 50 <= len(tracks) <= 250
    )
    pool = list(islice(fitting, 2 * count))
    pairs = random.permutation(list(combinations(range(len(pool)), 2)))[:count]
    return {f"{pool[a].labels[0]}/{pool[b].labels[0]}": concatenate([pool[a], pool[b]]) for a, b in pairs}


def _taxi(taxi):
    try:
        return windows(moving(tdrive.read(publishers_folder("WAYPRINT_TDRIVE"), taxis=[taxi])), 10, 200)
    except wp.InputError:
        if taxi in _members(TAXIS):
            raise
        return ()  # some logs are empty


def _user(user):
    """Windows are grouped by the recording that they were cut from."""
    logs = moving(geolife.read(publishers_folder("WAYPRINT_GEOLIFE") / user.zfill(3), recordings=True))
    logs = logs.replace(labels=np.full(len(logs), user, dtype=object), groups=logs.ids)
    return windows(logs[logs.lengths > 1000], 11, 199)


def modes():
    """Geolife's trips as the paper's text describes them; the authors' code loses about half."""
    trips = geolife.read(publishers_folder("WAYPRINT_GEOLIFE"))
    trips = trips.replace(labels=np.array([MODES.get(mode) for mode in trips.labels], dtype=object))
    steps = prepare.steps_from_options(drop_stationary=True, split_gap="20min", min_points=10)
    return {"": prepare.apply(trips[trips.labelled], steps)}


# By their names in the table of published results.
SETS = {
    "Car-Bus": car_bus,
    "Simulated Car-Bus": simulated,
    "Two Persons": two_persons,
    "Characters": characters,
    "T-drive": taxis,
    "Geolife": users,
    MODES_SET: modes,
}


@cache
def tasks(name):
    """The tracks of each task of a set, by the name of its pair of classes."""
    return SETS[name]()


def _members(pairs):
    return list(dict.fromkeys("/".join(pairs).split("/")))


def _pairs(tracks, pairs):
    return {pair: tracks[np.isin(tracks.labels, pair.split("/"))] for pair in pairs}


def _load(name, **options):
    folder = data_folder() / "raw" if "WAYPRINT_DATA" in os.environ else None
    with collecting():
        return wp.datasets.load(name, folder, **options)


def publishers_folder(variable):
    if variable not in os.environ:
        sys.exit(f"Set {variable} to the publisher's folder of users or taxis; see docs/datasets.md.")
    return Path(os.environ[variable])
