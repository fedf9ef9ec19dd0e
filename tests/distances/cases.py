"""Every metric with parameters that suit the curves below."""

import numpy as np

from wayprint.distances import METRICS

LANDMARKS = np.random.default_rng(0).normal(0, 6, (7, 2))
PARAMETERS = dict.fromkeys(METRICS, {}) | {  # noqa: RUF024
    "soft_dtw": {"gamma": 2.0},
    "lcss": {"eps": 2.0},
    "edr": {"eps": 2.0},
    "erp": {"gap": (1.0, -2.0)},
    "landmark": {"landmarks": LANDMARKS},
    "nearest_point": {"landmarks": LANDMARKS},
    "lsh": {"landmarks": LANDMARKS, "radius": 5.0},
}


def walks(sizes, seed=0):
    random = np.random.default_rng(seed)
    return [random.normal(size=(size, 2)).cumsum(axis=0) for size in sizes]


def on_a_grid(sizes, seed=0):
    """Curves full of repeated points, reversals and equal distances."""
    random = np.random.default_rng(seed)
    return [random.integers(-1, 2, (size, 2)).cumsum(axis=0).astype(float) for size in sizes]
