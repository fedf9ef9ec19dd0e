"""Accuracy, calibration and cost of the automatic classifier, beside the landmark paper's best method.

    python -m benchmarks.auto_table [TASK ...] [--efforts normal quick] [--splits N]

Everything runs on one thread. Geolife and T-Drive need WAYPRINT_GEOLIFE and WAYPRINT_TDRIVE.
"""

import argparse
import resource
import time

import numpy as np
from threadpoolctl import threadpool_limits

import wayprint as wp
from benchmarks.auto_sets import PAPER, TASKS
from benchmarks.common import print_header, print_row
from benchmarks.paper import methods, protocol, sets
from benchmarks.processes import gigabytes
from wayprint.runtime.errors import collecting
from wayprint.validation.scores import calibration_error


def measure(tasks, effort):
    """The mean accuracy over splits, the calibration error over all, and the median CPU-seconds of a fit."""
    seconds, confidence, right = [], [], []
    for tracks, splits in tasks:
        for seed, (train, test) in enumerate(splits):
            training, start = tracks[train], time.process_time()
            model = wp.AutoClassifier(effort, random_state=seed, n_jobs=1).fit(training)
            seconds.append(time.process_time() - start)
            probabilities = model.predict_proba(tracks[test])
            confidence.append(probabilities.max(axis=1))
            right.append(model.classes_[probabilities.argmax(axis=1)] == tracks.labels[test])
    calibration = calibration_error(np.concatenate(confidence), np.concatenate(right))
    return np.mean([part.mean() for part in right]), calibration, float(np.median(seconds))


def papers_accuracy(name, tasks):
    model = methods.best(name)
    model.set_params(**{key: 1 for key in model.get_params() if key.endswith("n_jobs")})
    return 1 - np.mean([protocol.task_errors(model, sets.as_plane(t), splits) for t, splits in tasks])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tasks", nargs="*", default=list(TASKS), metavar="TASK", help=", ".join(TASKS))
    parser.add_argument("--efforts", nargs="+", default=["normal", "quick"])
    parser.add_argument("--splits", type=int, help="only the first so many splits of each task")
    arguments = parser.parse_args()
    print_header("task", "method", "accuracy %", "calibration error", "CPU-seconds a fit", "peak GB so far")
    for name in arguments.tasks:
        tasks = [(tracks, splits[: arguments.splits]) for tracks, splits in TASKS[name]()]
        for effort in arguments.efforts:
            accuracy, calibration, seconds = measure(tasks, effort)
            peak = gigabytes(resource.getrusage(resource.RUSAGE_SELF))
            print_row(name, effort, f"{100 * accuracy:.2f}", f"{calibration:.3f}", seconds, peak)
        if name in PAPER:
            print_row(name, "paper", f"{100 * papers_accuracy(PAPER[name], tasks):.2f}", "", "", "")


if __name__ == "__main__":
    with collecting(), threadpool_limits(1):
        main()
