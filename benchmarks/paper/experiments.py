"""The paper's experiments. Each prints Markdown, with published errors in brackets, and draws a figure."""

import re
import time

import numpy as np

from benchmarks.common import best_time, print_header, print_row
from benchmarks.paper import figures
from benchmarks.paper.methods import BEST, CLASSIFIERS, DISTANCES, FEATURES, PHYSICAL, method
from benchmarks.paper.protocol import errors, splits, summary, task_errors
from benchmarks.paper.published import percent, published
from benchmarks.paper.sets import MODES_SET, as_plane, random_pairs, tasks

TWO_CLASS_SETS = [name for name in BEST if name != MODES_SET]


def best(options):
    """The best published method of each set."""
    print_header("set", "method", "published", "ours", "deviation", "splits")
    for name in options.sets or BEST:
        mean, deviation = summary(errors(method(name, *BEST[name]), name, options.splits))
        cells = map(percent, (published(name, *BEST[name]), mean, deviation))
        print_row(name, ", ".join(BEST[name]), *cells, options.splits)


def grid(options):
    """Every kind of landmark with every classifier, and the 12 distances (Figures 3, 4, 6, 8, 10 and 12)."""
    for name in options.sets or TWO_CLASS_SETS:
        rows = {row: (name, row, 20) for row in (*FEATURES, *DISTANCES)}
        _table(options, name, name, rows, CLASSIFIERS)


def physical(options):
    """Car-Bus with the four physical features (Figure 13)."""
    title = "Car-Bus physical"
    _table(options, title, "Car-Bus", {row: (title, row, 20) for row in PHYSICAL}, CLASSIFIERS)


def modes(options):
    """Geolife's five modes of transport (Table 2)."""
    rows = {row: (MODES_SET, row, 20) for row in ("Rand v_Q", "Rand v_Q^sigma", *PHYSICAL)}
    _table(options, MODES_SET, MODES_SET, rows, [name for name in CLASSIFIERS if name != "CNN"])


def sweep(options):
    """Car-Bus with 10 to 50 random landmarks (Figure 15)."""
    rows = {
        f"{count} landmarks": ("Car-Bus" if count == 20 else f"Car-Bus |Q|={count}", "Rand v_Q", count)
        for count in (10, 20, 30, 40, 50)
    }
    _table(options, "Car-Bus by number of landmarks", "Car-Bus", rows, CLASSIFIERS)


def correlation(options):
    """How alike the errors of 19 methods are over many tasks (Figure 14)."""
    methods = _kept(options, [("Rand v_Q", c) for c in CLASSIFIERS] + [(d, "KNN") for d in DISTANCES][1:])
    table = []
    for name in options.sets or TWO_CLASS_SETS:
        more = random_pairs(name, options.pairs) if options.pairs and name in ("T-drive", "Geolife") else []
        for tracks in map(as_plane, [*tasks(name).values(), *more]):
            drawn = splits(name, tracks, options.splits)
            table.append([task_errors(method(name, *key), tracks, drawn).mean() for key in methods])
    correlations, names = np.corrcoef(table, rowvar=False), [_short(*key) for key in methods]
    print(f"Over {len(table)} tasks:\n")
    print_header("method", "mean correlation", "most like", "least like")
    for number, (name, row) in enumerate(zip(names, correlations, strict=True)):
        others = [other for other in np.argsort(row) if other != number]
        ends = (f"{names[other]} ({row[other]:.2f})" for other in (others[-1], others[0]))
        print_row(name, f"{row[others].mean():.2f}", *ends)
    figures.correlation_matrix(options.figures / "correlation.png", names, correlations)


def times(options):
    """The CPU time that each method takes to train and test on one split (Section 5)."""
    methods = [("Rand v_Q", c) for c in CLASSIFIERS] + [("MD v_Q^exp", "RF"), ("Vote(MD v_Q^exp)", "RF")]
    methods = _kept(options, methods + [(distance, "KNN") for distance in DISTANCES])
    seconds = {name: [] for name in options.sets or ("Car-Bus", "Two Persons")}
    print_header("method", *seconds)
    for key in methods:
        for name, found in seconds.items():
            found.append(_seconds(name, method(name, *key)))
        print_row(_short(*key), *(found[-1] for found in seconds.values()))
    figures.time_bars(options.figures / "times.png", [_short(*key) for key in methods], seconds)


def _seconds(name, model):
    tracks = as_plane(next(iter(tasks(name).values())))
    drawn = splits(name, tracks, 1)
    return best_time(lambda: task_errors(model, tracks, drawn), 2, time.process_time)


def _table(options, title, name, rows, classifiers):
    """``rows`` gives for each row its set in the published table, its features and its landmarks."""
    print(f"\n{title}: test error in % over {options.splits} splits (published)\n")
    print_header("features", *classifiers)
    ours, theirs = {}, {}
    for row, (dataset, features, landmarks) in rows.items():
        cells = dict.fromkeys(classifiers, "")
        for key in _kept(options, [(row, c) for c in (["KNN"] if row in DISTANCES else classifiers)]):
            model = method(name, features, key[1], landmarks)
            ours[key] = summary(errors(model, name, options.splits, options.keep_together))
            theirs[key] = published(dataset, features, key[1])
            cells[key[1]] = f"{percent(ours[key][0])} ({percent(theirs[key])})"
        print_row(row, *cells.values())
    gaps = 100 * np.array([ours[key][0] - theirs[key] for key in ours if not np.isnan(theirs[key])])
    if len(gaps):
        print(
            f"\nOf {len(gaps)} methods, {np.sum(gaps < -3)} are over 3 points better than published and "
            f"{np.sum(gaps > 3)} over 3 points worse. The median difference is {np.median(gaps):+.1f}."
        )
    figures.error_bars(options.figures / f"{title.lower().replace(' ', '-')}.png", title, ours, theirs)


def _kept(options, methods):
    return [key for key in methods if not (options.skip and re.search(options.skip, ", ".join(key)))]


def _short(features, classifier):
    return features.removeprefix("distance: ") if features in DISTANCES else f"{features}, {classifier}"
