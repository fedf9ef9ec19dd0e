"""The paper's protocol: the mean test error over random splits, then the mean over a set's tasks."""

import numpy as np
from sklearn.base import clone

from benchmarks.paper.sets import MODES_SET, as_plane, tasks
from wayprint.runtime.errors import collecting
from wayprint.validation.splits import random_splits


def splits(name, tracks, count=50, keep_together="none"):
    """The same splits for every method; fewer of them are the first of more."""
    codes = np.unique(tracks.labels, return_inverse=True)[1]
    test_size = 0.2 if name == MODES_SET else 0.3
    return random_splits(tracks, codes, count, test_size, seed=0, keep_together=keep_together)


def task_errors(model, tracks, splits):
    """The test error on each split. Each split has a seed of its own."""
    seeds = [key for key in model.get_params() if key.endswith("random_state")]
    found = []
    for seed, (train, test) in enumerate(splits):
        with collecting():
            fitted = clone(model).set_params(**dict.fromkeys(seeds, seed))
            fitted.fit(tracks[train], tracks.labels[train])
            found.append(np.mean(fitted.predict(tracks[test]) != tracks.labels[test]))
    return np.array(found)


def errors(model, name, count=50, keep_together="none", view=as_plane):
    """Test errors from 0 to 1, with a row for each task of the set and a column for each split.

    ``view`` turns a task's tracks into what the model sees, and leaves the splits as they are.
    """
    return np.array(
        [
            task_errors(model, view(tracks), splits(name, tracks, count, keep_together))
            for tracks in tasks(name).values()
        ]
    )


def summary(errors):
    """The mean and the standard deviation between splits, each averaged over tasks as in the paper."""
    return errors.mean(), errors.std(axis=1).mean()
