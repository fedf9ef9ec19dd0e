"""The network and ridge regression together. On movelets they err on different tracks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats, Learner, softmax
from wayprint.learners.mlp import MLP
from wayprint.learners.named import check_fitted
from wayprint.learners.ridge import Ridge
from wayprint.runtime.state import stored

_IMPOSSIBLE = 1e-30
# The network is far too sure of itself: at equal weights it would overrule the calibrated ridge.
_WEIGHTS = (1, 3)


@stored("learners.Blend")
class Blend(Learner):
    """The geometric mean of the probabilities of :class:`MLP` and :class:`Ridge`, weighted one to three.

    Parameters
    ----------
    random_state : int, optional
    """

    network_: MLP
    ridge_: Ridge

    def __init__(self, random_state: Any = None) -> None:
        self.random_state = random_state

    def _fit(self, X: Any, codes: NDArray[np.int64]) -> None:
        self.network_, self.ridge_ = MLP(random_state=self.random_state).fit(X, codes), Ridge().fit(X, codes)

    def _predict_proba(self, X: Any) -> Floats:
        logs = [np.log(part.predict_proba(X) + _IMPOSSIBLE) for part in (self.network_, self.ridge_)]
        return softmax(np.average(logs, axis=0, weights=_WEIGHTS))

    def check_state(self) -> None:
        super().check_state()
        for part in (self.network_, self.ridge_):
            check_fitted(part, self.n_features_in_, len(self.classes_))
