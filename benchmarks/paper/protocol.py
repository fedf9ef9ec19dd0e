"""The paper's protocol: the mean test error over random splits, then the mean over a set's tasks."""

import json
import math
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.base import clone

import wayprint as wp
from benchmarks.paper.methods import method
from benchmarks.paper.sets import MODES_SET, as_plane, tasks
from wayprint.runtime.errors import collecting
from wayprint.validation.splits import random_splits


def splits(name, tracks, count=50, keep_together="none"):
    """The same splits for every method; fewer of them are the first of more."""
    test_size = 0.2 if name == MODES_SET else 0.3
    return random_splits(tracks, _codes(tracks), count, test_size, seed=0, keep_together=keep_together)


def task_errors(model, tracks, splits):
    """The test error on each split."""
    return np.fromiter(_each_error(model, tracks, splits), float)


def _each_error(model, tracks, splits, first=0):
    """Each split's number is its seed, so a run can go on from the split ``first``."""
    codes = _codes(tracks)
    if isinstance(getattr(model, "model", model), wp.NeighborsClassifier):
        # Of equally near tracks the earlier one counts, and the sets are sorted by class.
        random = np.random.default_rng(0)
        splits = [(random.permutation(train), test) for train, test in splits]
    splits = splits[first:]
    if _shares_work(model) and (shares := model.proba_over_splits(tracks, codes, splits)):
        yield from (np.mean(s.argmax(1) != codes[test]) for s, (_, test) in zip(shares, splits, strict=True))
        return
    seeds = [key for key in model.get_params() if key.endswith("random_state")]
    for seed, (train, test) in enumerate(splits, start=first):
        with collecting():
            fitted = clone(model).set_params(**dict.fromkeys(seeds, seed)).fit(tracks[train], codes[train])
            error = np.mean(fitted.predict(tracks[test]) != codes[test])
        yield error


def _codes(tracks):
    return np.unique(tracks.labels, return_inverse=True)[1]


@dataclass
class Study:
    """Measures methods, and keeps every split's error in a JSON file.

    A method gets ``splits`` splits of each task, or as many as use up ``seconds`` of CPU time. With
    ``resume``, the splits that are in the file already are not run again.
    """

    file: Path
    splits: int = 50
    seconds: float = math.inf
    resume: bool = False

    def __post_init__(self):
        self.runs = json.loads(self.file.read_text()) if self.resume and self.file.exists() else {}

    def published_method(self, name, features, classifier, landmarks=20, **how):
        """The errors of one bar of the paper's figures."""
        model = method(name, features, classifier, landmarks)
        return self.errors(f"{features}, {classifier}, {landmarks}", model, name, **how)

    def errors(self, title, model, name, keep_together="none", view=as_plane, of=None):
        """Test errors from 0 to 1, with a row for each task and a column for each split.

        ``view`` turns a task's tracks into what the model sees, and leaves the splits as they are. ``of``
        gives tasks in place of the set's own.
        """
        of = of or tasks(name)
        key = " | ".join([name, " ".join(of), title, keep_together, view.__name__])
        run = self.runs.setdefault(key, {"seconds": 0.0, "errors": []})
        if self._wants_more(run):
            start, first = time.process_time() - run["seconds"], len(run["errors"])
            each = [
                _each_error(model, view(tracks), splits(name, tracks, self.splits, keep_together), first)
                for tracks in of.values()
            ]
            for errors in zip(*each, strict=True):
                run["errors"].append(errors)
                run["seconds"] = time.process_time() - start
                # Neighbours pay for all their splits with the first, so the rest are taken too.
                if not (self._wants_more(run) or _shares_work(model)):
                    break
            self.file.write_text(json.dumps(self.runs))
        return np.array(run["errors"][: self.splits]).T

    def _wants_more(self, run):
        done = len(run["errors"])
        return done == 0 or (done < self.splits and run["seconds"] < self.seconds)


def _shares_work(model):
    return hasattr(model, "proba_over_splits")


def summary(errors):
    """The mean and the standard deviation between splits, each averaged over tasks as in the paper."""
    return errors.mean(), errors.std(axis=1).mean()
