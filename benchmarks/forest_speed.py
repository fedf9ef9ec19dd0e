"""The forest beside scikit-learn's, on one thread.

python -m benchmarks.forest_speed
"""

import time
from functools import partial

import numpy as np
from scipy import sparse
from sklearn.datasets import make_classification
from sklearn.ensemble import ExtraTreesClassifier, RandomForestClassifier

import wayprint as wp
from benchmarks.common import best_time, print_header, print_row

cpu_time = partial(best_time, clock=time.process_time)


def matrices():
    """A name, twice the rows that it names, their labels, and a number of trees."""
    random = np.random.default_rng(0)
    for rows, columns, classes, gaps, trees in (
        (84, 20, 2, 0, 100),
        (5000, 100, 5, 0, 50),
        (20_000, 300, 10, 0.05, 12),
        (10_000, 50, 300, 0, 12),
    ):
        shape = {"n_informative": columns // 2, "n_classes": classes, "n_clusters_per_class": 1}
        X, y = make_classification(2 * rows, columns, class_sep=2, random_state=0, **shape)
        X[random.random(X.shape) < gaps] = np.nan
        yield f"{rows:,} x {columns}, {classes} classes" + (", gaps" if gaps else ""), X, y, trees
    # Like movelets: each class has columns of its own, and every row has some of any class.
    y, X = random.integers(100, size=8000), np.zeros((8000, 5000), bool)
    own = y[:, None] * 50 + random.integers(50, size=(8000, 10))
    X[np.arange(8000)[:, None], np.hstack([own, random.integers(5000, size=(8000, 40))])] = True
    yield "4,000 x 5,000 binary, 100 classes", X, y, 12
    yield "the same, sparse", sparse.csr_matrix(X, dtype=np.float32), y, 25


def main():
    print_header("rows x features", "trees", "fit, ms", "fit", "predict", "one row", "accuracy", "theirs")
    for name, X, y, trees in matrices():
        half = len(y) // 2
        train, test = X[:half], X[half:]
        for kind, peer in (("forest", RandomForestClassifier), ("extra_trees", ExtraTreesClassifier)):
            ours = wp.make_estimator(kind, n_estimators=trees, random_state=0, n_jobs=1)
            theirs = peer(trees, random_state=0)
            fit = cpu_time(partial(ours.fit, train, y[:half]), 2)
            ratios = [cpu_time(partial(theirs.fit, train, y[:half]), 1) / fit]
            for rows in (test, test[:1]):
                ratios.append(np.divide(*(cpu_time(partial(m.predict_proba, rows)) for m in (theirs, ours))))
            scores = (model.score(test, y[half:]) for model in (ours, theirs))
            print_row(name, f"{trees} {kind}", round(fit * 1e3), *(f"{r:.1f}x" for r in ratios), *scores)


if __name__ == "__main__":
    main()
