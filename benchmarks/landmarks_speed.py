"""Landmark features beside shapely, and the forest and mistake-driven voting beside scikit-learn.

    python -m benchmarks.landmarks_speed [maps] [forest] [voting] [--splits N] [--alone]

Everything runs on one thread.
"""

import argparse
import time
from functools import partial

import numpy as np
import pandas as pd
import shapely
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier
from sklearn.model_selection import StratifiedShuffleSplit

import wayprint as wp
from benchmarks.common import best_time, data_folder, print_header, print_row
from wayprint.landmarks.placing import class_separation

cpu_time = partial(best_time, clock=time.process_time)


def read_curves(name):
    table = pd.read_parquet(data_folder() / f"{name}.parquet", columns=["tid", "label", "lon", "lat"])
    return {tid: (rows[["lon", "lat"]].to_numpy(), rows.label.iloc[0]) for tid, rows in table.groupby("tid")}


def maps():
    print_header(
        "tracks",
        "points",
        "shapely, ms",
        "distance, ms",
        "ratio",
        "signed / plain",
        "globe / plain",
        "first use",
    )
    random = np.random.default_rng(0)
    sets = {name: [curve for curve, _ in read_curves(name).values()] for name in ("car_bus", "two_persons")}
    sets["5,000 walks"] = list(random.normal(0, 1e-4, (5000, 200, 2)).cumsum(axis=1))
    for name, curves in sets.items():
        plane, globe = (wp.Trajectories.from_arrays(curves, geographic=g) for g in (False, True))
        plain = wp.LandmarkFeatures(random_state=0, n_jobs=1).fit(plane)
        signed = wp.LandmarkFeatures(plain.landmarks_, "signed", n_jobs=1).fit(plane)
        round_ = wp.LandmarkFeatures(random_state=0, n_jobs=1).fit(globe)
        lines = np.array([shapely.LineString(c) if len(c) > 1 else shapely.Point(c[0]) for c in curves])
        peer = partial(shapely.distance, lines[:, None], shapely.points(plain.landmarks_))
        np.testing.assert_allclose(plain.transform(plane), peer(), rtol=1e-9)
        theirs, repeats = cpu_time(peer, 2), 3 + 2_000_000 // plane.n_points
        calls = [partial(f.transform, t) for f, t in ((plain, plane), (signed, plane), (round_, globe))]
        # A new collection has yet to turn its degrees into metres.
        calls.append(lambda features=round_, tracks=globe: features.transform(tracks.replace()))
        ours, *others = (cpu_time(call, repeats) for call in calls)
        print_row(
            name,
            f"{plane.n_points:,}",
            round(theirs * 1e3),
            ours * 1e3,
            theirs / ours,
            *np.divide(others, ours),
        )


def matrices():
    for rows, columns, classes, trees in ((84, 20, 2, 50), (5000, 100, 5, 20), (30_000, 50, 300, 4)):
        shape = {
            "n_informative": columns // 2,
            "n_classes": classes,
            "n_clusters_per_class": 1,
            "class_sep": 2,
        }
        X, y = make_classification(2 * rows, columns, random_state=0, **shape)
        yield f"{rows:,} x {columns}, {classes} classes", X, y, trees
    random = np.random.default_rng(0)
    y = random.integers(100, size=8000)
    own = y[:, None] * 200 + random.integers(200, size=(8000, 30))
    columns = np.hstack([own, random.integers(20_000, size=(8000, 70))]).astype(np.int32)
    X = sparse.csr_matrix((np.ones(columns.size, np.float32), columns.ravel(), np.arange(8001) * 100))
    yield "4,000 x 20,000 sparse, 100 classes", X.sign(), y, 4


def forest():
    print_header(
        "rows x features",
        "trees",
        "fit, ms",
        "ratio",
        "predict",
        "one row, ms",
        "ratio",
        "accuracy",
        "theirs",
    )
    for name, X, y, trees in matrices():
        half = len(y) // 2
        train, test = X[:half], X[half:]
        for kind, peer in (("forest", RandomForestClassifier), ("extra_trees", ExtraTreesClassifier)):
            models = (
                wp.make_estimator(kind, n_estimators=trees, random_state=0, n_jobs=1),
                peer(trees, random_state=0),
            )
            fits = [cpu_time(partial(m.fit, train, y[:half]), n) for m, n in zip(models, (2, 1), strict=True)]
            batch, row = (
                [cpu_time(partial(m.predict_proba, rows)) for m in models] for rows in (test, test[:1])
            )
            ratios = fits[1] / fits[0], batch[1] / batch[0], row[0] * 1e3, row[1] / row[0]
            print_row(
                name, f"{trees} {kind}", fits[0] * 1e3, *ratios, *(m.score(test, y[half:]) for m in models)
            )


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
    parser.add_argument("parts", nargs="*", default=["maps", "forest", "voting"])
    parser.add_argument("--splits", type=int, default=1)
    parser.add_argument("--alone", action="store_true", help="vote without scikit-learn's slow loop")
    arguments = parser.parse_args()
    for part in arguments.parts:
        {"maps": maps, "forest": forest, "voting": partial(voting, arguments.splits, not arguments.alone)}[
            part
        ]()
        print()
