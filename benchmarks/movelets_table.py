"""The table of the MasterMovelets paper: exact movelets on the authors' five folds, under four estimators.

python -m benchmarks.movelets_table [SET ...] [--folds 1 2] [--estimators mlp ridge] [--work DIR]
"""

import argparse
import json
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


def scores(estimator, matches, truth):
    """The accuracy and the top-5 accuracy, in %."""
    hits = np.argsort(-estimator.predict_proba(matches), axis=1, kind="stable")[:, :5] == truth[:, None]
    return 100 * hits[:, 0].mean(), 100 * hits.any(axis=1).mean()


def fold_results(name, fold, estimator, work, jobs):
    """Both scores of an estimator, and the CPU-seconds of fitting it once the search is done.

    The parts of a blend are exactly what `mlp` and `ridge` would be alone, so they are scored with it.
    """
    saved = work / f"{name}-{fold}-{estimator}.json"
    if not saved.exists():
        train, test = check_ins(name, fold)
        settings = {"search": "exact", "checkpoint": work / f"{name}-{fold}", "n_jobs": jobs}
        wp.MoveletFeatures(**settings).fit(train)
        start = time.process_time()
        model = wp.MoveletClassifier(estimator, random_state=0, **settings).fit(train)
        seconds, fitted = time.process_time() - start, model.estimator_
        tested = model.features_.transform(test), np.searchsorted(model.classes_, test.labels)
        results = {estimator: [*scores(fitted, *tested), seconds]}
        if estimator == "blend":
            parts = {"mlp": fitted.network_, "ridge": fitted.ridge_}
            results |= {name: [*scores(part, *tested), np.nan] for name, part in parts.items()}
        saved.write_text(json.dumps(results))
    return json.loads(saved.read_text())


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sets", nargs="*", default=list(PUBLISHED))
    parser.add_argument("--folds", nargs="+", type=int, default=[1, 2, 3, 4, 5])
    parser.add_argument("--estimators", nargs="+", default=["blend", "forest"])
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
            for estimator in arguments.estimators:
                results = [fold_results(name, k, estimator, work, arguments.jobs) for k in arguments.folds]
                for part in results[0]:
                    accuracy, top, seconds = np.transpose([result[part] for result in results])
                    folds, published = " ".join(f"{a:.1f}" for a in accuracy), PUBLISHED[name].get(part, "")
                    time_taken = seconds.mean() if part == estimator else ""
                    print_row(name, part, f"{accuracy.mean():.2f}", folds, top.mean(), published, time_taken)


if __name__ == "__main__":
    main()
