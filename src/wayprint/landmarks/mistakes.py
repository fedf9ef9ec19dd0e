"""Mistake-driven landmarks: each new one goes near the track that the classifier gets most wrong."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.landmarks.maps import feature_map
from wayprint.landmarks.placing import near_tracks
from wayprint.learners.base import Floats
from wayprint.learners.forest import Forest
from wayprint.learners.named import class_scores, probabilities, resolve_estimator
from wayprint.runtime.blocks import report_progress
from wayprint.runtime.errors import check_count
from wayprint.trajectories import Trajectories

CRITERIA = ("margin", "entropy")
_MOST_TREES = 50  # enough to tell which tracks are hard


@dataclass(frozen=True)
class MistakeSearch:
    """The settings of a search. ``scale`` belongs to the feature map, and is the noise of placing too."""

    estimator: Any
    count: int
    restarts: int
    kind: str
    scale: float
    criterion: str
    out_of_bag: bool
    revisit: bool
    n_jobs: int | None

    def run(
        self, tracks: Trajectories, codes: NDArray[np.int64], motion: Floats, random: np.random.Generator
    ) -> Floats:
        """The landmarks of the restart with the fewest training errors, the first on ties."""
        attempts = []
        for restart, stream in enumerate(random.spawn(self.restarts)):
            attempts.append(self._attempt(tracks, codes, motion, stream, restart))
            if attempts[-1][0] == 0:  # no later restart could win
                report_progress("Choosing landmarks", self.restarts * self.count, self.restarts * self.count)
                break
        return min(attempts, key=lambda attempt: attempt[0])[1]

    def _attempt(
        self, tracks: Trajectories, codes: Any, motion: Floats, random: np.random.Generator, restart: int
    ) -> tuple[int, Floats]:
        landmarks, columns = np.empty((self.count, 2)), np.empty((len(tracks), self.count))
        model = resolve_estimator(self.estimator, int(random.integers(2**31)), self.n_jobs)
        if self._judges_out_of_bag(model):
            trees = min(_MOST_TREES, check_count("n_estimators", model.n_estimators))
            model.set_params(n_estimators=trees, oob_score=True)
        worst, visits = np.arange(len(tracks)), np.zeros(len(tracks), np.int64)
        for step in range(self.count):
            chosen = random.choice(worst, 1)
            visits[chosen] += 1
            landmarks[step] = near_tracks(tracks, chosen, self.scale, random)[0]
            column = feature_map(tracks, landmarks[[step]], self.kind, self.scale, self.n_jobs)
            columns[:, [step]] = column
            scores = self._scores(model, np.hstack([columns[:, : step + 1], motion]), codes)
            doubt = _entropy(scores) if self.criterion == "entropy" else -_margin(scores, codes)
            if not self.revisit:  # one hopeless track would otherwise draw every landmark
                doubt[visits > visits.min()] = -np.inf
            worst = np.flatnonzero(doubt >= doubt.max() - 1e-9)
            report_progress("Choosing landmarks", restart * self.count + step + 1, self.restarts * self.count)
        return int(np.sum(scores.argmax(axis=1) != codes)), landmarks

    def _judges_out_of_bag(self, model: Any) -> bool:
        """A forest knows its training rows by heart, so only the trees that missed one can err on it."""
        return self.out_of_bag and isinstance(model, Forest) and model.bootstrap

    def _scores(self, model: Any, X: Floats, codes: NDArray[np.int64]) -> Floats:
        """Fit, and score each class for each training row."""
        if self._judges_out_of_bag(model):
            return model.fit(X, codes).oob_decision_function_
        getattr(model, "fit_roughly", model.fit)(X, codes)
        return probabilities(model, X) if self.criterion == "entropy" else class_scores(model, X)


def _margin(scores: Floats, codes: NDArray[np.int64]) -> Floats:
    own = codes[:, None] == np.arange(scores.shape[1])
    return scores[own] - np.where(own, -np.inf, scores).max(axis=1)


def _entropy(shares: Floats) -> Floats:
    return -np.sum(shares * np.log(shares.clip(min=1e-300)), axis=1)
