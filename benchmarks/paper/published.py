"""The errors that the paper reports, which are kept beside the data folder and not in this repository."""

import csv
import os
from functools import cache

from benchmarks.common import data_folder
from benchmarks.paper.protocol import summary


@cache
def _table():
    if "WAYPRINT_DATA" not in os.environ:
        return {}
    file = data_folder().parent / "reference" / "paper-results.csv"
    rows = csv.DictReader(file.read_text().splitlines()) if file.exists() else []
    return {(row["dataset"], row["features"], row["classifier"]): float(row["mean_error"]) for row in rows}


def published(dataset, features, classifier):
    """The paper's mean error, or NaN where it has none."""
    return _table().get((dataset, features, classifier), float("nan"))


def percent(error):
    return "–" if error != error else f"{100 * error:.1f}"


def spread(errors):
    """A mean and its deviation between splits, such as "17.8 ± 5.5"."""
    return " ± ".join(map(percent, summary(errors)))
