"""Classifying tracks by the movelets that they match."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners import check_fitted, make_estimator, probabilities, resolve_estimator
from wayprint.learners.base import Floats, generator
from wayprint.learners.named import for_positions
from wayprint.movelets.features import MoveletFeatures
from wayprint.runtime.errors import InputError
from wayprint.runtime.state import expect, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import TrackClassifier

if TYPE_CHECKING:
    import pandas as pd

_FEW_CLASSES = 10
_WIDE_REACH = 4.0


@stored("movelets.MoveletClassifier")
class MoveletClassifier(TrackClassifier):
    """The classifiers of *MasterMovelets*: movelet features, and an estimator on them.

    Parameters
    ----------
    estimator : str or scikit-learn classifier
        A name that :func:`wayprint.make_estimator` knows, or any classifier that takes a sparse matrix.
        ``"mlp"`` is the paper's network, and ``"forest"`` its forest: 300 trees with balanced classes.
        ``"auto"`` is that forest for up to ten classes. For more it is ``"blend"``, of the network and
        ridge regression, after an exact search, and the quicker ``"ridge"`` alone after a bounded one.
    min_length, max_length, search, max_aspects, budget, checkpoint
        See :class:`MoveletFeatures`.
    reach : float, optional
        Likewise. By default it is 4 for up to ten classes, but 1 for more or with ``search="exact"``.
    random_state : int, optional
    n_jobs : int, optional
        Threads; all cores by default. Results do not depend on it.

    Attributes
    ----------
    features_ : MoveletFeatures
    estimator_ : classifier
        It knows the classes by their positions in ``classes_``.
    movelets_ : pandas.DataFrame
        One row a movelet.

    Examples
    --------
    >>> north, south = [[(0, y), (9, y)] for y in (5, 6, 7)], [[(0, y), (9, y)] for y in (-5, -6, -7)]
    >>> model = MoveletClassifier().fit(north + south, ["north"] * 3 + ["south"] * 3)
    >>> model.predict([[(0, 6), (4, 5), (9, 6)]]).tolist()
    ['north']
    """

    holds_training_points = True

    features_: MoveletFeatures
    estimator_: Any

    def __init__(
        self,
        estimator: Any = "auto",
        min_length: int = 1,
        max_length: int = 10,
        search: str = "auto",
        *,
        max_aspects: int | None = None,
        budget: float | None = None,
        reach: float | None = None,
        checkpoint: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.min_length = min_length
        self.max_length = max_length
        self.search = search
        self.max_aspects = max_aspects
        self.budget = budget
        self.reach = reach
        self.checkpoint = checkpoint
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, codes: NDArray[np.int64]) -> None:
        few = len(self.classes_) <= _FEW_CLASSES
        estimator = None if self.estimator == "auto" else self._unfitted(self.estimator)
        settings = {name: value for name, value in self.get_params(deep=False).items() if name != "estimator"}
        if self.reach is None:
            settings["reach"] = _WIDE_REACH if few and self.search != "exact" else 1.0
        features = MoveletFeatures(**settings).fit(tracks, self.classes_[codes])
        if len(features.pieces_) == 0:
            raise InputError(
                "No movelet was found: no piece of a track is nearer to another track of its class than to "
                "those of other classes. Add tracks or aspects, lower min_length, or use another method."
            )
        if estimator is None:
            estimator = self._unfitted("forest" if few else "blend" if features.exact_ else "ridge")
        matches = features.transform(tracks)
        features.pieces_ = features.pieces_.recounted(matches, codes)
        self.features_, self.estimator_ = features, estimator.fit(matches, codes)

    def _unfitted(self, estimator: Any) -> Any:
        if estimator == "forest":
            estimator = make_estimator("forest", n_estimators=300, class_weight="balanced")
        seed = int(generator(self.random_state).integers(2**31))
        return resolve_estimator(for_positions(estimator, self.classes_), seed, self.n_jobs)

    def _predict_proba(self, tracks: Trajectories) -> Floats:
        return probabilities(self.estimator_, self.features_.transform(tracks))

    @property
    def movelets_(self) -> pd.DataFrame:
        return self.features_.movelets_

    def check_state(self) -> None:
        super().check_state()
        expect(len(self.features_.classes_) == len(self.classes_), "classes")
        check_fitted(self.estimator_, len(self.features_.pieces_), len(self.classes_))
