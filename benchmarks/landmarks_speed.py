"""Landmark features beside shapely, and mistake-driven voting beside scikit-learn.

    python -m benchmarks.landmarks_speed [maps] [voting] [--splits N] [--alone]

Everything runs on one thread.
"""

import argparse
import time
from functools import partial

import numpy as np
import pandas as pd
import shapely
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import StratifiedShuffleSplit

import wayprint as wp
from benchmarks.common import best_time, data_folder, print_header, print_row
from wayprint.landmarks.placing import class_separation

cpu_time = partial(best_time, clock=time.process_time)


def read_curves(name):
    table = pd.read_parquet(data_folder() / f"{name}.parquet", columns=["tid", "label", "lon", "lat"])
    return {tid: (rows[["lon", "lat"]].to_numpy(), rows.label.iloc[0]) for tid, rows in table.groupby("tid")}


def collections():
    """A name, curves in degrees, and a number of landmarks."""
    random = np.random.default_rng(0)

    def walks(count, points, step, spread):
        starts = random.uniform(-spread, spread, (count, 1, 2)) * (2, 1)
        return list(starts + random.normal(0, step, (count, points, 2)).cumsum(axis=1))

    for name in ("car_bus", "two_persons"):
        yield name, [curve for curve, _ in read_curves(name).values()], 20
    yield "50,000 of 5 points", walks(50_000, 5, 1e-4, 0.01), 20
    yield "2,500 of 200 points", walks(2500, 200, 1e-4, 0.01), 20
    yield "2 of 250,000 points", walks(2, 250_000, 1e-4, 0.01), 20
    yield "2,500 all over the world", walks(2500, 200, 1e-3, 80), 20
    yield "hurricanes", [curve for curve, _ in read_curves("hurricanes").values()], 20
    yield "car_bus", [curve for curve, _ in read_curves("car_bus").values()], 1000


def maps():
    """The last three columns are times over that of the plain map."""
    print_header("tracks", "points", "landmarks", "ms", "shapely", "signed", "globe", "globe, first use")
    for name, curves, count in collections():
        plane, globe = (wp.Trajectories.from_arrays(curves, geographic=g) for g in (False, True))
        plain, round_ = (wp.LandmarkFeatures(count, random_state=0, n_jobs=1).fit(t) for t in (plane, globe))
        signed = wp.LandmarkFeatures(plain.landmarks_, "signed", n_jobs=1).fit(plane)
        lines = np.array([shapely.LineString(c) if len(c) > 1 else shapely.Point(c[0]) for c in curves])
        peer = partial(shapely.distance, lines[:, None], shapely.points(plain.landmarks_))
        np.testing.assert_allclose(plain.transform(plane), peer(), rtol=1e-9)
        repeats = 5 + 10_000_000 // (plane.n_points * count)
        calls = [partial(f.transform, t) for f, t in ((plain, plane), (signed, plane), (round_, globe))]
        ours, *others = (cpu_time(call, repeats) for call in calls)
        # A new collection has yet to turn its degrees into metres, which it does once for all features.
        others.append(min(cpu_time(partial(round_.transform, globe.replace()), 1) for _ in range(5)))
        ratios = cpu_time(peer, 2) / ours, *np.divide(others, ours)
        print_row(name, f"{plane.n_points:,}", count, ours * 1e3, *(f"{ratio:.1f}x" for ratio in ratios))


def plain_voting(train, labels, test, random):
    """The paper's Vote(MD) as one would write it: 11 voters, best of 3, 20 landmarks, 50 trees."""
    eta = class_separation(wp.Trajectories.from_arrays(train), labels)
    lines, new = (np.array([shapely.LineString(curve) for curve in curves]) for curves in (train, test))
    votes = []
    for _ in range(11):
        attempts = []
        for _ in range(3):
            landmarks, columns, worst = [], [], random.integers(len(train))
            for _ in range(20):
                landmarks.append(shapely.Point(random.choice(train[worst]) + random.normal(0, eta, 2)))
                columns.append(np.exp(-((shapely.distance(lines, landmarks[-1]) / eta) ** 2)))
                X = np.column_stack(columns)
                model = RandomForestClassifier(50, random_state=random.integers(2**31)).fit(X, labels)
                shares = model.predict_proba(X)
                worst = shares[np.arange(len(X)), labels].argmin()
            attempts.append((np.mean(shares.argmax(axis=1) != labels), model, landmarks))
        _, model, landmarks = min(attempts, key=lambda attempt: attempt[0])
        votes.append(model.predict(np.exp(-((shapely.distance(new[:, None], landmarks) / eta) ** 2))))
    return np.mean(votes, axis=0) > 0.5


def cleaned_car_bus():
    """The paper's 120 tracks: those of ten points or more, but for three outliers."""
    kept = [
        pair
        for tid, pair in read_curves("car_bus").items()
        if len(pair[0]) >= 10 and int(tid) not in (55, 56, 38064)
    ]
    return [curve for curve, _ in kept], np.array([label == "bus" for _, label in kept], dtype=np.int64)


def our_voting(**settings):
    return wp.LandmarkClassifier(selection="mistakes", voters=11, n_jobs=1, **settings)


def papers_loop():
    return our_voting(estimator=wp.make_estimator("forest", n_estimators=50), out_of_bag=False, revisit=True)


def voting(splits, peer):
    """Mean seconds and test error over splits of Car-Bus."""
    curves, labels = cleaned_car_bus()
    our_voting().fit(curves[::10], labels[::10])  # compiles

    def ours(model, train, labels, test, random):
        return model.set_params(random_state=random).fit(train, labels).predict(test)

    methods = {
        "wayprint": partial(ours, our_voting()),
        "wayprint, the paper's loop": partial(ours, papers_loop()),
    }
    print_header("method", "splits", "seconds a split", "error, %", "standard error")
    for name, method in (methods | ({"scikit-learn": plain_voting} if peer else {})).items():
        errors, start, random = [], time.process_time(), np.random.default_rng(0)
        for rows in StratifiedShuffleSplit(splits, test_size=37, random_state=0).split(curves, labels):
            train, test = ([curves[row] for row in part] for part in rows)
            errors.append(100 * np.mean(method(train, labels[rows[0]], test, random) != labels[rows[1]]))
        print_row(
            name,
            splits,
            (time.process_time() - start) / splits,
            np.mean(errors),
            np.std(errors) / splits**0.5,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["maps", "voting"])
    parser.add_argument("--splits", type=int, default=1)
    parser.add_argument("--alone", action="store_true", help="vote without scikit-learn's slow loop")
    arguments = parser.parse_args()
    parts = {"maps": maps, "voting": partial(voting, arguments.splits, not arguments.alone)}
    for part in arguments.parts:
        parts[part]()
        print()
