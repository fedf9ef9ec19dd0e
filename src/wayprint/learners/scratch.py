"""The memory in which trees grow, and their random draws."""

from typing import Any, NamedTuple

import numpy as np

from wayprint.runtime.kernels import inline

LANES = 8
MOST_BUCKETS = 2048
NO_SPLIT: Any = np.int64(-1)  # with a literal, Numba would compile the helpers twice


class Scratch(NamedTuple):
    rows: Any  # the tree's sample; a node has a slice of it
    places: Any  # where each row is in that sample
    weights: Any  # of each row, times how often it was drawn
    features: Any  # first those that are constant in the node, then those tried
    present: Any  # the classes in the node
    totals: Any  # the weight of each class in the node
    moved: Any  # and on one side of a cut
    keys: Any
    spare: Any
    buckets: Any
    values: Any  # of the node's rows, one feature a lane
    lanes: Any
    stack: Any
    random: Any

    @classmethod
    def sized(cls, rows: int, width: int, classes: int) -> Scratch:
        return cls(
            rows=np.empty(rows, np.uint32),
            places=np.empty(rows, np.int32),
            weights=np.empty(rows),
            features=np.empty(width, np.int64),
            present=np.empty(classes + 1, np.uint32),
            totals=np.zeros(classes),
            moved=np.zeros(classes * LANES),
            keys=np.zeros(rows + LANES, np.int64),
            spare=np.empty(rows, np.int64),
            buckets=np.empty(MOST_BUCKETS, np.int64),
            values=np.empty((rows, LANES)),
            lanes=np.zeros((4, LANES)),
            stack=np.empty((rows + 1, 5), np.int64),
            random=np.empty(1, np.uint64),
        )


@inline
def uniform(random: Any) -> float:
    """SplitMix64, as a number in [0, 1)."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    z = random[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inline
def draw_feature(features: Any, turn: int, random: Any) -> int:
    """Swap a random one of ``features[turn:]`` to their front, and return it."""
    pick = np.uint64(turn + np.int64(uniform(random) * (len(features) - turn)))
    feature = features[pick]
    features[pick], features[np.uint64(turn)] = features[np.uint64(turn)], feature
    return feature
