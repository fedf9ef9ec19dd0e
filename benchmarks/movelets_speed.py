"""The time of movelet discovery on fold 1 of the paper's sets.

python -m benchmarks.movelets_speed [exact] [bounded] [threads] [defaults]
"""

import sys
import time
import warnings

import wayprint as wp
from benchmarks.common import best_time, data_folder, print_header, print_row
from benchmarks.movelets_table import check_ins

# The authors' Java program is too slow to run beside this one. Its CPU-hours are extrapolated from single
# source tracks, at 11 ms a candidate on an AMD EPYC core.
AUTHORS_HOURS = {"gowalla": 28, "foursquare": 27}


def cpu_seconds(call, *arguments):
    return best_time(lambda: call(*arguments), repeats=1, clock=time.process_time)


def exact():
    print_header(
        "Set",
        "Movelets",
        "Search, CPU-s",
        "Against the authors' program",
        "Transform of the test part, CPU-s",
    )
    for name, hours in AUTHORS_HOURS.items():
        train, test = check_ins(name, 1)
        features = wp.MoveletFeatures(search="exact", n_jobs=1)
        search, transform = cpu_seconds(features.fit, train), cpu_seconds(features.transform, test)
        print_row(name, f"{len(features.pieces_):,}", search, f"{3600 * hours / search:,.0f}x", transform)


def bounded():
    print_header("Set", "Budget", "Search, CPU-s", "Accuracy")
    for name in AUTHORS_HOURS:
        train, test = check_ins(name, 1)
        for budget in (4, 7, 25):
            settings = {"search": "bounded", "budget": budget, "random_state": 0, "n_jobs": 1}
            seconds = cpu_seconds(wp.MoveletFeatures(**settings).fit, train)
            model = wp.MoveletClassifier(**settings).fit(train)
            print_row(name, budget, seconds, 100 * model.score(test, test.labels))


def threads():
    train = check_ins("gowalla", 1)[0][::4]
    one, two = (
        best_time(lambda n=n: wp.MoveletFeatures(search="exact", n_jobs=n).fit(train), 1) for n in (1, 2)
    )
    print_header("One thread, s", "Two threads, s", "Ratio")
    print_row(one, two, one / two)


def defaults():
    warnings.filterwarnings("ignore", category=wp.Notice)
    print_header("Set", "Accuracy", "CPU-s for five folds")
    for name in ("animals", "vehicles"):
        tracks, start = wp.read(data_folder() / f"{name}.parquet"), time.process_time()
        accuracy = wp.evaluate(tracks, wp.MoveletClassifier(), n_jobs=1).results[0].accuracy
        print_row(name, 100 * accuracy, time.process_time() - start)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (exact, bounded, threads, defaults)}
    wp.MoveletClassifier().fit(wp.datasets.make_city(12))  # compiles the kernels
    for name in sys.argv[1:] or parts:
        parts[name]()
        print()
