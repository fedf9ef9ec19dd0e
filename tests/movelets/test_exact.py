import json
from pathlib import Path

import numpy as np
import pytest

import wayprint as wp
from tests.movelets import naive
from wayprint.trajectories import Aspect
from wayprint.trajectories.aspects import WEEKDAYS


def golden_tracks(golden, part):
    points = [point for track in golden[part] for point in track["points"]]
    places, aspects = None, []
    for aspect, values in zip(golden["aspects"], zip(*points, strict=True), strict=True):
        if aspect["kind"] == "space":
            places = np.array(values)
        elif aspect["kind"] == "nominal":
            categories, codes = np.unique(values, return_inverse=True)
            aspects.append(Aspect(aspect["name"], "nominal", codes, tuple(categories)))
        else:
            numbers = [WEEKDAYS.index(value) if value in WEEKDAYS else value for value in values]
            aspects.append(Aspect(aspect["name"], aspect["kind"], numbers))
    x, y = (None, None) if places is None else places.T
    return wp.Trajectories(
        np.cumsum([0] + [len(track["points"]) for track in golden[part]]),
        ids=[str(track["id"]) for track in golden[part]],
        labels=[track["label"] for track in golden[part]],
        groups=[None] * len(golden[part]),
        x=x,
        y=y,
        aspects=tuple(aspects),
    )


def assert_reproduced(path):
    golden = json.loads(path.read_text())
    train, test = golden_tracks(golden, "train"), golden_tracks(golden, "test")
    features = wp.MoveletFeatures(golden["min_length"], golden["max_length"], "exact").fit(train)
    marks = [
        ["".join(map(str, column)) for column in features.transform(part).toarray().T]
        for part in (train, test)
    ]
    found = [
        (int(train.ids[source]), start, length, aspects, split, pytest.approx(quality, abs=1e-12), *columns)
        for (source, start, length, aspects, split, quality, _), *columns in zip(
            naive.as_rows(features, train), *marks, strict=True
        )
    ]
    names = ("source", "start", "length", "aspects", "split", "quality", "train", "test")
    assert found == [tuple(movelet[name] for name in names) for movelet in golden["movelets"]]


def test_the_worked_example_is_reproduced():
    assert_reproduced(Path(__file__).with_name("toy.json"))


@pytest.mark.parametrize("name", ["gowalla", "gowalla-long", "foursquare", "foursquare-long"])
def test_the_authors_program_is_reproduced(reference, name):
    assert_reproduced(reference / "movelets-golden" / f"{name}.json")


def assert_like_naive(tracks, min_length, max_length, max_aspects=None, sources=None, n_jobs=1):
    features = wp.MoveletFeatures(min_length, max_length, "exact", max_aspects=max_aspects, n_jobs=n_jobs)
    found = [
        row for row in naive.as_rows(features.fit(tracks), tracks) if sources is None or row[0] in sources
    ]
    with np.errstate(over="ignore"):
        assert found == naive.discover(tracks, range(min_length, max_length + 1), max_aspects, sources)
    assert found


KINDS = [
    ("plane",),
    ("tenths",),
    ("nominal", "small"),
    ("globe", "clock", "weekday"),
    ("whole", "tenths", "nominal"),
    ("real", "extreme", "small"),
    ("plane", "tenths", "weekday", "nominal"),
]


@pytest.mark.parametrize("missing", [0, 0.15])
@pytest.mark.parametrize("kinds", KINDS, ids="-".join)
def test_the_pruned_search_equals_the_definition(kinds, missing):
    seed = KINDS.index(kinds)
    tracks = naive.tied_tracks(seed, kinds, np.random.default_rng(seed).integers(1, 8, 12), missing=missing)
    assert_like_naive(tracks, 1 + seed % 3 // 2, 4)


@pytest.mark.parametrize(("count", "classes", "n_jobs"), [(150, 15, 1), (110, 2, 2), (560, 2, 1)])
def test_it_does_with_many_blocks_of_positives_and_negatives(count, classes, n_jobs, monkeypatch):
    monkeypatch.setattr("wayprint.movelets.search._BLOCK_SECONDS", 1e-3)
    sizes = np.random.default_rng(count).integers(2, 6, count)
    tracks = naive.tied_tracks(count, ("whole", "tenths", "nominal"), sizes, classes, missing=0.03)
    assert_like_naive(tracks, 1, 3, sources=range(900 // count), n_jobs=n_jobs)


def test_it_does_with_tracks_too_long_to_rank_by_counting():
    tracks = naive.tied_tracks(0, ("whole", "tenths"), [6, 5, 4, 2100, 7, 600], classes=2, missing=0.02)
    tracks = tracks.replace(labels=np.array(list("aaabbb"), dtype=object))
    assert_like_naive(tracks, 2, 3, sources=range(3))


def test_max_aspects_limits_the_sets():
    assert_like_naive(
        naive.tied_tracks(3, ("plane", "small", "nominal", "clock"), [5] * 9), 1, 2, max_aspects=2
    )
