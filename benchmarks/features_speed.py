"""The feature families on one thread, and motion beside movingpandas.

python -m benchmarks.features_speed
"""

import time
import warnings
from functools import partial

import numpy as np

import wayprint as wp
from benchmarks.auto_sets import table
from benchmarks.common import best_time, print_header, print_row
from wayprint import features

cpu_time = partial(best_time, clock=time.process_time)


def walks(count, points):
    random = np.random.default_rng(0)
    curves = random.uniform(-40, 40, (count, 1, 2)) + random.normal(0, 1e-4, (count, points, 2)).cumsum(
        axis=1
    )
    times = np.datetime64("2020-01-01", "s") + random.integers(1, 9, (count, points)).cumsum(axis=1)
    return wp.Trajectories.from_arrays(list(curves), list(times), geographic=True)


def nanoseconds(reader, tracks):
    """A point, with the tracks' move to earth-centred coordinates, which a collection makes only once."""
    reader.fit(tracks)
    return 1e9 * cpu_time(lambda: reader.transform(tracks.replace()), repeats=5) / tracks.n_points


def movingpandas_nanoseconds(tracks):
    """Speed, acceleration and turning at each point, without building its collection or summarising."""
    import movingpandas

    points = tracks.to_frame()[["id", "time", "lon", "lat"]]
    collection = movingpandas.TrajectoryCollection(points, "id", t="time", x="lon", y="lat")
    start = time.process_time()
    collection.add_speed().add_acceleration().add_angular_difference()
    return 1e9 * (time.process_time() - start) / tracks.n_points


def motion():
    rides = table("car_bus", "time", "lon", "lat")
    print_header("tracks", "points", "ns a point", "movingpandas", "times faster")
    for name, tracks in {
        "Car-Bus": rides[rides.lengths > 1],
        "one short track": walks(1, 200),
        "100 short tracks": walks(100, 10),
        "one long track": walks(1, 10_000),
    }.items():
        ours, peer = nanoseconds(wp.MotionFeatures(n_jobs=1), tracks), movingpandas_nanoseconds(tracks)
        print_row(name, tracks.n_points, *(f"{value:,.0f}" for value in (ours, peer, peer / ours)))


def families():
    shapes = [(20_000, 10), (2000, 500), (2, 500_000)]
    sets = [walks(*shape) for shape in shapes]
    print_header("ns a point", *("{:,} tracks of {:,}".format(*shape) for shape in shapes))
    for reader in (
        wp.MotionFeatures(n_jobs=1),
        wp.ShapeFeatures(n_jobs=1),
        features.PatternFeatures(0, n_jobs=1),
        features.ExtentFeatures(),
    ):
        print_row(type(reader).__name__, *(f"{nanoseconds(reader, tracks):,.0f}" for tracks in sets))


if __name__ == "__main__":
    warnings.simplefilter("ignore")  # movingpandas speaks of optional packages and of time zones
    motion()
    print()
    families()
