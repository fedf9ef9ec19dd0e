"""What the authors' code computes otherwise than wayprint does, made from wayprint's public parameters."""

from functools import partial

import numpy as np
from sklearn.base import BaseEstimator, clone

from wayprint.landmarks import random_landmarks


def authors_motion(tracks):
    """The four physical features as the authors compute them: the mean of step / days**k, k from 0 to 3.

    The last two are called acceleration and jerk, but are not zero at a steady speed.
    """
    inner = np.ones(tracks.n_points, bool)
    inner[tracks.offsets[1:] - 1] = False
    steps = np.hypot(np.diff(tracks.x), np.diff(tracks.y))[inner[:-1]]
    days = np.diff(tracks.times)[inner[:-1]] / 86400 + 1e-10
    counts = tracks.lengths - 1
    total = partial(np.bincount, np.repeat(np.arange(len(tracks)), counts), minlength=len(tracks))
    sums = np.column_stack([total(steps / days**power) for power in range(4)])
    return sums / np.maximum(counts, 1)[:, None] * [1, 1, 1e-5, 1e-5]


def authors_eta(tracks, labels):
    """The larger coordinate of the step between two classes' centres, each the mean of its tracks' means."""
    means = (
        np.add.reduceat(np.column_stack(tracks.coordinates), tracks.offsets[:-1]) / tracks.lengths[:, None]
    )
    first = labels == labels[0]
    return float(np.abs(means[first].mean(axis=0) - means[~first].mean(axis=0)).max())


class WithAuthorsRules(BaseEstimator):
    """A model that gets its parameter ``eta_as``, or its ``landmarks``, from each training set as they do."""

    def __init__(self, model, eta_as=None, landmarks=None, random_state=None):
        self.model = model
        self.eta_as = eta_as
        self.landmarks = landmarks
        self.random_state = random_state

    def fit(self, tracks, labels):
        self.model_ = clone(self.model)
        if self.eta_as:
            self.model_.set_params(**{self.eta_as: authors_eta(tracks, labels)})
        if self.landmarks:
            self.model_.set_params(
                landmarks=random_landmarks(tracks, self.landmarks, self.random_state, "extents")
            )
        self.model_.fit(tracks, labels)
        return self

    def predict(self, tracks):
        return self.model_.predict(tracks)


class WithAuthorsMotion(BaseEstimator):
    """A classifier chooses the landmarks, and its estimator then gets the authors' features as well."""

    def __init__(self, model):
        self.model = model

    def fit(self, tracks, labels):
        (self.features_,) = clone(self.model).fit(tracks, labels).features_
        self.estimator_ = clone(self.model.estimator).fit(self._columns(tracks), labels)
        return self

    def predict(self, tracks):
        return self.estimator_.predict(self._columns(tracks))

    def _columns(self, tracks):
        return np.hstack([self.features_.transform(tracks), authors_motion(tracks)])
