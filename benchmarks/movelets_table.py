"""The table of the MasterMovelets paper: exact movelets on the authors' five folds, under four estimators.

python -m benchmarks.movelets_table [SET ...] [--folds 1 2] [--estimators mlp ridge] [--work DIR]
"""

import argparse
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np

import wayprint as wp
from benchmarks.common import data_folder, print_header, print_row

# Accuracy in %, and that of the network's first five guesses.
PUBLISHED = {
    "gowalla": {"mlp": "95.2, top 5: 98.2", "forest": "93.3"},
    "brightkite": {"mlp": "96.6, top 5: 99.1", "forest": "96.3"},
    "foursquare": {"mlp": "80.7, top 5: 92.5", "forest": "72.3"},
}


def check_ins(name, fold):
    """A fold's two parts as the authors compare them: degrees as a plane, and minutes as numbers."""
    aspects, place = {"minute": "numeric", "day": "weekday", "poi": "nominal"}, {"x": "lon", "y": "lat"}
    if name == "foursquare":
        aspects, place = (
            aspects | {"price": "numeric", "rating": "numeric", "weather": "nominal"},
            {"position": False},
        )
    path = data_folder() / f"{name}.parquet"
    tracks = wp.read(
        path, id="tid", label="label", aspects=aspects, fold_column="fold", no_time=True, **place
    )
    held = tracks.columns["fold"].astype(int) == fold
    return tracks[~held], tracks[held]


def scores(model, test):
    """The accuracy and the top-5 accuracy, in %."""
    guesses = model.classes_[np.argsort(-model.predict_proba(test), axis=1, kind="stable")[:, :5]]
    hits = guesses == test.labels[:, None]
    return 100 * hits[:, 0].mean(), 100 * hits.any(axis=1).mean()


def fold_results(name, fold, estimators, work, jobs):
    """For each estimator: both scores, and the CPU-seconds of fitting it once the search is done."""
    train, test = check_ins(name, fold)
    settings = {"search": "exact", "checkpoint": work / f"{name}-{fold}", "random_state": 0, "n_jobs": jobs}
    for estimator in estimators:
        result = work / f"{name}-{fold}-{estimator}.txt"
        if not result.exists():
            wp.MoveletFeatures(**settings).fit(train)
            start = time.process_time()
            model = wp.MoveletClassifier(estimator, **settings).fit(train)
            np.savetxt(result, [*scores(model, test), time.process_time() - start])
        yield np.loadtxt(result)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", default=list(PUBLISHED))
    parser.add_argument("--folds", nargs="+", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument("--estimators", nargs="+", default=["blend", "ridge", "mlp", "forest"])
    parser.add_argument("--work", type=Path, help="a folder that keeps searches and scores for the next run")
    parser.add_argument("--jobs", type=int)
    arguments = parser.parse_args()
    warnings.filterwarnings("ignore", "Resuming")
    print_header(
        "Set", "Estimator", "Accuracy", "By fold", "Top 5", "Published", "CPU-seconds after the search"
    )
    with tempfile.TemporaryDirectory() as temporary:
        work = arguments.work or Path(temporary)
        for name in arguments.sets:
            results = [
                list(fold_results(name, k, arguments.estimators, work, arguments.jobs))
                for k in arguments.folds
            ]
            for estimator, (accuracy, top, seconds) in zip(
                arguments.estimators, np.transpose(results, (1, 2, 0)), strict=True
            ):
                folds, published = " ".join(f"{a:.1f}" for a in accuracy), PUBLISHED[name].get(estimator, "")
                print_row(name, estimator, accuracy.mean(), folds, top.mean(), published, seconds.mean())


if __name__ == "__main__":
    main()
