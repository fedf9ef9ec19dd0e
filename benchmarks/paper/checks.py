"""Beyond the paper: wayprint's own defaults under its protocol, and what is left once leaks are closed."""

import numpy as np

import wayprint as wp
from benchmarks.common import print_header, print_row
from benchmarks.paper.methods import BEST, method
from benchmarks.paper.protocol import errors, summary
from benchmarks.paper.published import percent, published
from benchmarks.paper.sets import MODES_SET, as_plane, tasks

# The paper's name for a method on Car-Bus, and the same in wayprint with all else left at its default.
_DEFAULTS = {
    ("Car-Bus", "Rand v_Q", "RF"): {},
    ("Car-Bus", "Vote(MD v_Q^exp)", "RF"): {"selection": "mistakes", "voters": 11},
    ("Car-Bus physical", "Rand v_Q^+", "LSVM"): {"estimator": "linear_svm", "motion": True},
}


def _evenly_timed(tracks):
    return as_plane(wp.prepare.resample_by_time(tracks, "30s"))


# A set, a method, what is changed, what stays together, and what the model sees.
_LEAKS = [
    ("Car-Bus", BEST["Car-Bus"], "identical rides together", "duplicates", as_plane),
    ("Car-Bus", BEST["Car-Bus"], "each phone's rides together", "groups", as_plane),
    ("Car-Bus", ("Rand v_Q^+", "LSVM"), "all resampled to 30 s", "none", _evenly_timed),
    ("Car-Bus", ("Rand v_Q^sigma+", "LSVM"), "all resampled to 30 s", "none", _evenly_timed),
    ("Simulated Car-Bus", BEST["Simulated Car-Bus"], "copies with their source", "groups", as_plane),
    ("Two Persons", BEST["Two Persons"], "each day's files together", "groups", as_plane),
    ("T-drive", BEST["T-drive"], "10 blocks of time a taxi", "groups", as_plane),
    ("Geolife", BEST["Geolife"], "each recording's windows together", "groups", as_plane),
    (MODES_SET, BEST[MODES_SET], "each user's trips together", "groups", as_plane),
]


def defaults(options):
    """Car-Bus with the paper's settings in degrees, and with wayprint's defaults in metres."""
    print_header("method", "published", "the paper's settings", "wayprint's defaults")
    for (dataset, *key), settings in _DEFAULTS.items():
        theirs = errors(method("Car-Bus", *key), "Car-Bus", options.splits)
        ours = errors(
            wp.LandmarkClassifier(**settings), "Car-Bus", options.splits, view=lambda tracks: tracks
        )
        print_row(", ".join(key), percent(published(dataset, *key)), _spread(theirs), _spread(ours))


def leaks(options):
    """The best published methods again, with what leaks kept on one side of each split or removed."""
    print_header("set", "method", "published", "change", "error then", "always the commonest class")
    for name, key, change, keep_together, view in _LEAKS:
        if options.sets and name not in options.sets:
            continue
        found = errors(method(name, *key), name, options.splits, keep_together, view)
        paper = published("Car-Bus physical" if name == "Car-Bus" and "+" in key[0] else name, *key)
        guess = np.mean([1 - np.unique_counts(t.labels).counts.max() / len(t) for t in tasks(name).values()])
        print_row(name, ", ".join(key), percent(paper), change, _spread(found), percent(guess))


def _spread(found):
    return " ± ".join(map(percent, summary(found)))
