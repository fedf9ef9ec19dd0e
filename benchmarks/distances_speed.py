"""Each distance beside its fastest peers, in one run: ``python -m benchmarks.distances_speed [PART ...]``.

The parts are ``matrix``, ``pair``, ``threads``, ``search``, ``globe`` and ``long``. Run ``make peers``
first. Coordinates are read as a plane, which is all that most peers offer.
"""

import argparse
import itertools
import tracemalloc
from functools import partial

import numpy as np
import pandas as pd

import wayprint as wp
from benchmarks import rust_peer
from benchmarks.common import best_time, data_folder, print_header, print_row
from wayprint.distances import METRICS
from wayprint.neighbors.scales import completed
from wayprint.trajectories import as_trajectories

# A slow peer gets the first tracks of a fixed shuffle, as many as it can do in about this time.
PEER_SECONDS = 0.2
# Beyond this many points, one pair takes the peer's continuous Fréchet many seconds.
LONGEST_FOR_FRECHET = 1000
# The sets of the matrix, and the most tracks to take from each.
SETS = {"car_bus": 125, "foursquare": 600, "vessels": 12, "unequal": 60}


def walks(sizes):
    random = np.random.default_rng(0)
    return [random.normal(size=(size, 2)).cumsum(axis=0) for size in sizes]


def defaults(metric, tracks):
    """The scales that a classifier would take from these tracks."""
    return completed(metric, {}, as_trajectories(tracks), 0, 1)


def load(name, most=None):
    if name == "unequal":
        return walks(np.random.default_rng(0).permutation(np.geomspace(3, 3000, most).astype(int)))
    frame = pd.read_parquet(data_folder() / f"{name}.parquet")
    columns = ["lon", "lat"] if "lon" in frame else ["x", "y"]
    tracks = [np.ascontiguousarray(t[columns], float) for _, t in frame.groupby(frame.columns[0], sort=False)]
    tracks = [track for track in tracks if len(track) >= 10]
    return [tracks[i] for i in np.random.default_rng(0).permutation(len(tracks))[:most]]


def contests(tracks, only):
    """Yield a metric, its parameters, a peer, and the peer's calls for all pairs and for one."""
    from aeon import distances as aeon
    from dtaidistance import dtw_ndim
    from fastdtw import fastdtw

    def rust(metric, *arguments):
        many = partial(rust_peer.all_pairs, metric, arguments)
        return "traj-dist-rs", many, lambda a, b: many([a, b])

    def fast(a, b):
        return fastdtw(a, b, radius=1, dist=2)

    eps, gap, gamma = (defaults(metric, tracks) for metric in ("lcss", "erp", "soft_dtw"))
    rows = [
        (
            "dtw",
            {},
            "dtaidistance",
            partial(dtw_ndim.distance_matrix_fast, ndim=2, parallel=False, compact=True),
            dtw_ndim.distance_fast,
        ),
        ("dtw", {}, *rust("dtw")),
        ("dtw", {"cost": "euclidean"}, *rust("dtw")),
        ("discrete_frechet", {}, *rust("discret_frechet")),
        ("hausdorff", {}, *rust("hausdorff")),
        ("sspd", {}, *rust("sspd")),
        ("lcss", eps, *rust("lcss", eps["eps"])),
        ("edr", eps, *rust("edr", eps["eps"])),
        ("erp", gap, *rust("erp", [float(at) for at in gap["gap"]])),
        ("frechet", {}, *rust("frechet")),
        (
            "soft_dtw",
            gamma,
            "aeon",
            lambda some: aeon.soft_dtw_pairwise_distance([np.ascontiguousarray(t.T) for t in some], **gamma),
            lambda a, b: aeon.soft_dtw_distance(
                np.ascontiguousarray(a.T), np.ascontiguousarray(b.T), **gamma
            ),
        ),
        (
            "fastdtw",
            {"cost": "euclidean"},
            "fastdtw",
            lambda some: [fast(a, b) for a, b in itertools.combinations(some, 2)],
            fast,
        ),
    ]
    return [row for row in rows if not only or row[0] in only]


def title(metric, parameters):
    return f"{metric}, {parameters['cost']}" if "cost" in parameters else metric


def cells(tracks):
    lengths = np.array([len(track) for track in tracks])
    return (lengths.sum() ** 2 - (lengths**2).sum()) // 2


def peer_seconds(many, tracks, work):
    """The time for all pairs, scaled up by ``work`` from as many tracks as fit in the peer's time."""
    many([track[:10] for track in tracks[:2]])

    def timed(count):
        return best_time(partial(many, tracks[:count]), 1, rust_peer.clock)

    count = 2
    while (seconds := timed(count)) < PEER_SECONDS / 2 and count < len(tracks):
        count = int(count * min(3, np.sqrt(PEER_SECONDS / seconds))) + 1
    seconds = min(seconds, timed(count))
    return seconds * work(tracks) / work(tracks[:count])


def matrix(options):
    print_header("data", "metric", "ns a cell", "peer", "its ns a cell", "ratio")
    for name in options.data:
        tracks = load(name, SETS.get(name, 100))
        for metric, parameters, peer, many, _ in contests(tracks, options.metric):
            if metric == "frechet" and max(map(len, tracks)) > LONGEST_FOR_FRECHET:
                continue
            ours = best_time(partial(wp.pairwise_distances, tracks, metric=metric, n_jobs=1, **parameters))
            # FastDTW's work is the sum of the two lengths, not their product.
            work = (lambda some: (len(some) - 1) * sum(map(len, some))) if metric == "fastdtw" else cells
            theirs, per_cell = peer_seconds(many, tracks, work), 1e9 / cells(tracks)
            print_row(
                name, title(metric, parameters), ours * per_cell, peer, theirs * per_cell, theirs / ours
            )


def pair(options):
    print_header("metric", "µs", "peer", "its µs", "ratio")
    curves = walks([200] * 8)
    pairs = list(zip(curves[::2], curves[1::2], strict=True))

    def mean_time(function, repeats):
        return 1e6 * np.mean([best_time(partial(function, a, b), repeats, rust_peer.clock) for a, b in pairs])

    for metric, parameters, peer, _, one in contests(curves, options.metric):
        ours, theirs = mean_time(partial(wp.distance, metric=metric, **parameters), 50), mean_time(one, 3)
        print_row(title(metric, parameters), round(ours), peer, round(theirs), theirs / ours)


def threads(options):
    print_header("metric", "one thread, s", "two, s", "ratio")
    tracks = wp.Trajectories.from_arrays(load("characters"))
    for metric in options.metric or ["dtw", "sspd", "frechet", "edr"]:
        call = partial(wp.pairwise_distances, metric=metric, **defaults(metric, tracks))
        count = int(100 * np.sqrt(1.2 / best_time(partial(call, tracks[:100], n_jobs=1))))
        one, two = (best_time(partial(call, tracks[:count], n_jobs=n_jobs)) for n_jobs in (1, 2))
        print_row(metric, one, two, one / two)


def search(options):
    print_header("metric", "matrix, s", "five nearest, s", "ratio")
    tracks = wp.Trajectories.from_arrays(load("characters"))
    train, test = tracks[:1000], tracks[1000:1100]
    for metric in options.metric or ["dtw", "discrete_frechet", "frechet", "hausdorff", "sspd", "edr"]:
        model = wp.NeighborsClassifier(metric, n_jobs=1).fit(train, np.arange(len(train)) % 2)
        whole = partial(wp.pairwise_distances, test, train, metric, n_jobs=1, **model.parameters_)
        whole, searched = best_time(whole, 2), best_time(partial(model.kneighbors, test), 2)
        print_row(metric, whole, searched, whole / searched)


def globe(options):
    print_header("data", "metric", "plane, s", "globe, s")
    for name in ("car_bus", "hurricanes"):
        both = [wp.Trajectories.from_arrays(load(name, 200), geographic=g) for g in (False, True)]
        for metric in options.metric or ["dtw", "sspd", "hausdorff", "frechet", "edr"]:
            calls = [
                partial(wp.pairwise_distances, t, metric=metric, n_jobs=1, **defaults(metric, t))
                for t in both
            ]
            print_row(name, metric, *(best_time(call, 2) for call in calls))


def long(options):
    print_header("metric", "two random walks of 50,000 points, s", "MB")
    a, b = walks([50_000] * 2)
    for metric in options.metric or METRICS:
        call = partial(wp.distance, metric=metric, **defaults(metric, [a, b]))
        call(a[:9], b[:9])
        tracemalloc.start()
        print_row(metric, best_time(partial(call, a, b), 1), tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()


PARTS = {part.__name__: part for part in (matrix, pair, threads, search, globe, long)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--data", nargs="+", default=list(SETS), help="sets for the matrix")
    parser.add_argument("--metric", nargs="+", help="these metrics only")
    options = parser.parse_args()
    for part in options.parts:
        PARTS[part](options)
        print()
