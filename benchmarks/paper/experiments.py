"""The paper's experiments. Each prints Markdown, with published errors in brackets, and draws a figure."""

import re
import time

import numpy as np

from benchmarks.common import best_time, print_header, print_row
from benchmarks.paper import figures
from benchmarks.paper.methods import BEST, CLASSIFIERS, DISTANCES, FEATURES, PHYSICAL, method
from benchmarks.paper.protocol import splits, summary, task_errors
from benchmarks.paper.published import percent, published, spread
from benchmarks.paper.sets import MODES_SET, as_plane, random_pairs, tasks

TWO_CLASS_SETS = [name for name in BEST if name != MODES_SET]
_RANDOM = [("Rand v_Q", classifier) for classifier in CLASSIFIERS]
_NEIGHBORS = [(distance, "KNN") for distance in DISTANCES]


def best(study, options):
    """The best published method of each set."""
    print_header("set", "method", "published", "ours", "splits")
    for name in options.sets or BEST:
        errors = study.published_method(name, *BEST[name])
        print_row(
            name, _short(*BEST[name]), percent(published(name, *BEST[name])), spread(errors), errors.shape[1]
        )


def grid(study, options):
    """Every kind of landmark with every classifier, and the 12 distances (Figures 3, 4, 6, 8, 10 and 12)."""
    for name in options.sets or TWO_CLASS_SETS:
        _table(study, options, name, name, {row: (name, row, 20) for row in (*FEATURES, *DISTANCES)})


def physical(study, options):
    """Car-Bus with the four physical features (Figure 13)."""
    title = "Car-Bus physical"
    _table(study, options, title, "Car-Bus", {row: (title, row, 20) for row in PHYSICAL})


def modes(study, options):
    """Geolife's five modes of transport (Table 2)."""
    rows = {row: (MODES_SET, row, 20) for row in ("Rand v_Q", "Rand v_Q^sigma", *PHYSICAL)}
    _table(study, options, MODES_SET, MODES_SET, rows, [name for name in CLASSIFIERS if name != "CNN"])


def sweep(study, options):
    """Car-Bus with 10 to 50 random landmarks (Figure 15)."""
    rows = {
        f"{count} landmarks": ("Car-Bus" if count == 20 else f"Car-Bus |Q|={count}", "Rand v_Q", count)
        for count in (10, 20, 30, 40, 50)
    }
    _table(study, options, "Car-Bus by number of landmarks", "Car-Bus", rows)


def correlation(study, options):
    """How alike the errors of 19 methods are over many tasks (Figure 14)."""
    methods, table = _kept(options, _RANDOM + _NEIGHBORS[1:]), []
    for name in options.sets or TWO_CLASS_SETS:
        more = random_pairs(name, options.pairs) if options.pairs and name in ("T-drive", "Geolife") else {}
        for of in filter(None, (tasks(name), more)):
            table.append([study.published_method(name, *key, of=of).mean(axis=1) for key in methods])
    table = np.hstack(table)
    correlations, names = np.corrcoef(table), [_short(*key) for key in methods]
    print(f"Over {table.shape[1]} tasks:\n")
    print_header("method", "mean correlation", "most like", "least like")
    for number, (name, row) in enumerate(zip(names, correlations, strict=True)):
        others = [other for other in np.argsort(row) if other != number]
        ends = (f"{names[other]} ({row[other]:.2f})" for other in (others[-1], others[0]))
        print_row(name, f"{row[others].mean():.2f}", *ends)
    figures.correlation_matrix(options.output / "correlation.png", names, correlations)


def times(study, options):
    """The CPU time that each method takes to train and test on one split (Section 5)."""
    methods = _kept(options, [*_RANDOM, ("MD v_Q^exp", "RF"), ("Vote(MD v_Q^exp)", "RF"), *_NEIGHBORS])
    seconds = {name: [] for name in options.sets or ("Car-Bus", "Two Persons")}
    print_header("method", *seconds)
    for key in methods:
        _seconds("Car-Bus", key)  # compiles
        for name, found in seconds.items():
            found.append(_seconds(name, key))
        print_row(_short(*key), *(found[-1] for found in seconds.values()))
    figures.time_dots(options.output / "times.png", [_short(*key) for key in methods], seconds)


def _seconds(name, key):
    tracks = as_plane(next(iter(tasks(name).values())))
    model, drawn = method(name, *key), splits(name, tracks, 1)
    return best_time(lambda: task_errors(model, tracks, drawn), 1, time.process_time)


def _table(study, options, title, name, rows, classifiers=CLASSIFIERS):
    """``rows`` gives for each row its set in the published table, its features and its landmarks."""
    print(f"\n{title}: test error in % (published), and in superscript the splits if under {study.splits}\n")
    print_header("features", *classifiers)
    ours, theirs = {}, {}
    for row, (dataset, features, landmarks) in rows.items():
        cells = dict.fromkeys(classifiers, "")
        for key in _kept(options, [(row, c) for c in (["KNN"] if row in DISTANCES else classifiers)]):
            errors = study.published_method(
                name, features, key[1], landmarks, keep_together=options.keep_together
            )
            ours[key], theirs[key] = summary(errors), published(dataset, features, key[1])
            few = _superscript(errors.shape[1]) if errors.shape[1] < study.splits else ""
            cells[key[1]] = f"{percent(ours[key][0])} ({percent(theirs[key])}){few}"
        if any(cells.values()):
            print_row(row, *cells.values())
    gaps = 100 * np.array([ours[key][0] - theirs[key] for key in ours if not np.isnan(theirs[key])])
    if len(gaps):
        print(
            f"\nOf {len(gaps)} methods, {np.sum(gaps < -3)} are over 3 points better than published and "
            f"{np.sum(gaps > 3)} over 3 points worse. The median difference is {np.median(gaps):+.1f}."
        )
    figures.error_bars(options.output / f"{title.lower().replace(' ', '-')}.png", title, ours, theirs)


def _superscript(number):
    return "".join("⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit)] for digit in str(number))


def _kept(options, methods):
    return [key for key in methods if not (options.skip and re.search(options.skip, ", ".join(key)))]


def _short(features, classifier):
    return features.removeprefix("distance: ") if features in DISTANCES else f"{features}, {classifier}"
