"""The tasks on which the automatic classifier is measured: tracks, and the splits to test on."""

import numpy as np
import pandas as pd

import wayprint as wp
from benchmarks.common import data_folder
from benchmarks.paper import protocol, sets
from wayprint import validation
from wayprint.runtime.errors import collecting
from wayprint.validation.splits import splits_by_value

_CHECK_IN = {"minute": "clock", "day": "weekday", "poi": "nominal"}
_VENUE = {"price": "numeric", "rating": "numeric", "weather": "nominal"}


def table(name, *columns, **options):
    frame = pd.read_parquet(data_folder() / f"{name}.parquet", columns=["tid", "label", *columns])
    with collecting():
        return wp.Trajectories.from_frame(frame, id="tid", label="label", **options)


def codes(tracks):
    return np.unique(tracks.labels, return_inverse=True)[1]


def check_ins(name, position=True, **more):
    aspects = _CHECK_IN | more
    tracks = table(name, *aspects, *["lon", "lat"] * position, aspects=aspects, position=position)
    folds = pd.read_parquet(data_folder() / f"{name}.parquet").groupby("tid")["fold"].first()
    return [(tracks, splits_by_value(folds[tracks.ids.astype(int)].to_numpy()))]


def five_folds(tracks, seeds=1):
    return [(tracks, validation.folds(tracks, codes(tracks), 5, seed)) for seed in range(seeds)]


def ten_splits(tracks):
    return [(tracks, validation.random_splits(tracks, codes(tracks), 10, 0.3, seed=0))]


def letters():
    return table("characters", "step", "x", "y", time="step")


def unpadded_letters():
    """Each letter is padded with rests to a length of its own, which gives most labels away."""
    return sets.moving(letters())


def letter_pairs(strokes):
    pairs = [strokes[np.isin(strokes.labels, pair.split("/"))] for pair in sets.LETTERS]
    return [task for pair in pairs for task in ten_splits(pair)]


def as_in_paper(name, count=10, **changes):
    """The paper's cleaned tracks and random splits, which keep nothing together."""
    return [
        (tracks.replace(groups=np.full(len(tracks), None), **changes), protocol.splits(name, tracks, count))
        for tracks in sets.tasks(name).values()
    ]


TASKS = {
    "gowalla": lambda: check_ins("gowalla"),
    "brightkite": lambda: check_ins("brightkite"),
    "foursquare": lambda: check_ins("foursquare", position=False, **_VENUE),
    "letter-pairs": lambda: letter_pairs(letters()),
    "letter-pairs-unpadded": lambda: letter_pairs(unpadded_letters()),
    "letters": lambda: five_folds(letters()),
    "letters-unpadded": lambda: five_folds(unpadded_letters()),
    "two-persons": lambda: ten_splits(table("two_persons", "t", "lon", "lat", time="t")),
    "vehicles": lambda: five_folds(table("vehicles", "t", "x", "y", time="t")),
    "animals": lambda: five_folds(table("animals", "t", "x", "y", time="t"), seeds=10),
    "modes": lambda: as_in_paper(sets.MODES_SET, count=3),
    "modes-by-user": lambda: five_folds(sets.tasks(sets.MODES_SET)[""]),
    "car-bus": lambda: as_in_paper("Car-Bus", count=50, times=None),
    "taxis": lambda: as_in_paper("T-drive"),
    "users": lambda: as_in_paper("Geolife"),
}
# The tasks on which the landmark paper's best method runs too, by the name of the set there.
PAPER = {
    "modes": sets.MODES_SET,
    "modes-by-user": sets.MODES_SET,
    "car-bus": "Car-Bus",
    "taxis": "T-drive",
    "users": "Geolife",
}
