"""Movelets as one voice among the others. They have seen their labels, so each fold has its own search."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wayprint.auto.pooling import Scores, centred, votes_as_scores
from wayprint.auto.trial import Rows, Trial
from wayprint.runtime.errors import InputError
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import Schema, TrackClassifier

_FOLDS, _LONGEST = 4, 4


@stored("auto.Movelets")
@dataclass(frozen=True, eq=False)
class Movelets:
    """``model`` is a ``MoveletClassifier`` whose classes are codes."""

    model: TrackClassifier

    title = "holds pieces that are typical of {} tracks"

    @classmethod
    def fit(
        cls, tracks: Trajectories, trial: Trial, budget: float, seed: int, n_jobs: int | None
    ) -> tuple[Movelets, Scores] | None:
        """The movelets of all tracks, and the tested tracks' scores by movelets found without them."""
        from wayprint.movelets import MoveletClassifier

        def found_in(rows: Rows) -> Movelets:
            settings: dict[str, Any] = {"budget": budget, "random_state": seed, "n_jobs": n_jobs}
            model = MoveletClassifier(max_length=_LONGEST, search="bounded", **settings)
            return cls(model.fit(tracks[rows], trial.codes[rows]))

        scores = np.zeros((len(tracks), trial.n_classes), np.float32)
        try:
            for train, test in replace(trial, fold=trial.fold % _FOLDS).splits:
                scores[test] = found_in(train).scores(tracks[test], trial.n_classes)
            return found_in(np.arange(len(tracks))), scores[trial.tested]
        except InputError:  # no piece tells the classes apart
            return None

    def scores(self, tracks: Trajectories, n_classes: int) -> Scores:
        votes = np.zeros((len(tracks), n_classes))
        votes[:, self.model.classes_] = self.model.predict_proba(tracks)
        return centred(votes_as_scores(votes))

    def check(self, schema: Schema, n_classes: int) -> None:
        expect(type(self.model).__name__ == "MoveletClassifier", "movelets")
        expect_array(self.model.classes_, "classes of movelets", np.int64, n_classes, within=(0, n_classes))
