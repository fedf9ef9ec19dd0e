"""Which confusions to show, where there are too many classes to show them all."""

import numpy as np
from numpy.typing import NDArray

from wayprint.evaluation import Result


def commonest_confusions(result: Result) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Pairs of a true and a predicted class, and their counts, the commonest first."""
    made = result.predictions
    pairs, counts = np.unique(np.c_[made.truth, made.predicted][made.right == 0], axis=0, return_counts=True)
    order = np.argsort(-counts, kind="stable")
    return pairs[order], counts[order]
