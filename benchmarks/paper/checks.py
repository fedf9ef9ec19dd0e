"""Beyond the paper: wayprint's own defaults under its protocol, and what is left once leaks are closed."""

from functools import partial

import numpy as np
from numba import njit
from sklearn.compose import ColumnTransformer

import wayprint as wp
from benchmarks.common import print_header, print_row
from benchmarks.paper.methods import BEST, method
from benchmarks.paper.published import percent, published, spread
from benchmarks.paper.sets import MODES_SET, as_plane, tasks

# The paper's name for a method on Car-Bus, and the same in wayprint with all else left at its default.
_DEFAULTS = {
    ("Rand v_Q", "RF"): {},
    ("Vote(MD v_Q^exp)", "RF"): {"selection": "mistakes", "voters": 11},
    ("Rand v_Q^+", "LSVM"): {"estimator": "linear_svm", "motion": True},
}


def _in_metres(tracks):
    return tracks


def _evenly_timed(tracks):
    """A track's last step would be shorter than the rest, so it goes where another is left."""
    tracks = wp.prepare.resample_by_time(tracks, "30s")
    keep = np.ones(tracks.n_points, bool)
    keep[tracks.offsets[1:][tracks.lengths > 2] - 1] = False
    return as_plane(wp.prepare.keep_points(tracks, keep))


# A set, a method, what is changed, what stays together, and what the model sees.
_LEAKS = [
    ("Car-Bus", ("Rand v_Q^sigma+", "LSVM"), "all resampled to 30 s", "none", _evenly_timed),
    ("Car-Bus", ("Rand v_Q^+", "LSVM"), "all resampled to 30 s", "none", _evenly_timed),
    ("Car-Bus", BEST["Car-Bus"], "identical rides together", "duplicates", as_plane),
    ("Car-Bus", BEST["Car-Bus"], "each phone's rides together", "groups", as_plane),
    ("Simulated Car-Bus", BEST["Simulated Car-Bus"], "copies with their source", "groups", as_plane),
    ("Two Persons", BEST["Two Persons"], "each day's files together", "groups", as_plane),
    ("T-drive", BEST["T-drive"], "10 blocks of time a taxi", "groups", as_plane),
    ("Geolife", BEST["Geolife"], "each recording's windows together", "groups", as_plane),
    (MODES_SET, BEST[MODES_SET], "each user's trips together", "groups", as_plane),
]
_WORSE_ON_CHARACTERS = [
    ("Rand v_Q", "LSVM"),
    ("Rand v_Q", "RF"),
    ("distance: Hausdorff", "KNN"),
    ("distance: LCSS", "KNN"),
]


def defaults(study, options):
    """Car-Bus with the paper's settings in degrees, and with wayprint's defaults in metres."""
    print_header("method", "published", "the paper's settings", "wayprint's defaults", "splits")
    for key, settings in _DEFAULTS.items():
        theirs = study.published_method("Car-Bus", *key)
        ours = study.errors(", ".join(key), wp.LandmarkClassifier(**settings), "Car-Bus", view=_in_metres)
        fewest = min(theirs.shape[1], ours.shape[1])
        print_row(", ".join(key), _published("Car-Bus", key), spread(theirs), spread(ours), fewest)


def leaks(study, options):
    """The best published methods again, with what leaks kept on one side of each split or removed."""
    print_header("set", "method", "published", "change", "error then", "splits", "guessing")
    for name, key, change, keep_together, view in _LEAKS:
        if options.sets and name not in options.sets:
            continue
        errors = study.published_method(name, *key, keep_together=keep_together, view=view)
        guess = np.mean([1 - np.unique_counts(t.labels).counts.max() / len(t) for t in tasks(name).values()])
        cells = change, spread(errors), errors.shape[1], percent(guess)
        print_row(name, ", ".join(key), _published(name, key), *cells)


def differences(study, options):
    """Causes of differences from the paper: its EDR, the half of Characters that we lack, and jerk."""
    print_header("set", "method", "published", "ours", "change", "error then", "splits")
    for name in ("Car-Bus", "Characters", "T-drive"):
        key = "distance: EDR", "KNN"
        model = wp.NeighborsClassifier(partial(_authors_edr, eps=method(name, *key).eps), n_neighbors=5)
        before, after = study.published_method(name, *key), study.errors("authors' EDR", model, name)
        _compare(name, key, before, "the authors' EDR", after)
    halves = {f"half of {pair}": strokes[::2] for pair, strokes in tasks("Characters").items()}
    for key in _WORSE_ON_CHARACTERS:
        before, after = (study.published_method("Characters", *key, of=of) for of in (None, halves))
        _compare("Characters", key, before, "halved again", after)
    key = "Physical only", "KNN"
    model = method(MODES_SET, *key)
    model.steps.insert(1, ("three", ColumnTransformer([("first", "passthrough", [0, 1, 2])])))
    before, after = study.published_method(MODES_SET, *key), study.errors("no jerk", model, MODES_SET)
    _compare(MODES_SET, key, before, "without jerk", after)


def _compare(name, key, before, change, after):
    """Both errors are over the same splits."""
    count = min(before.shape[1], after.shape[1])
    before, after = (percent(errors[:, :count].mean()) for errors in (before, after))
    print_row(name, ", ".join(key), _published(name, key), before, change, after, count)


@njit(nogil=True)
def _authors_edr(a, b, eps):
    """EDR with the fault of the package that the authors used: skipping a track's start is free."""
    edits = np.zeros((len(a) + 1, len(b) + 1))
    for i in range(len(a)):
        for j in range(len(b)):
            apart = np.hypot(a[i, 0] - b[j, 0], a[i, 1] - b[j, 1]) >= eps
            edits[i + 1, j + 1] = min(edits[i, j] + apart, edits[i, j + 1] + 1, edits[i + 1, j] + 1)
    return edits[-1, -1] / max(len(a), len(b))


def _published(name, key):
    return percent(published("Car-Bus physical" if name == "Car-Bus" and "+" in key[0] else name, *key))
