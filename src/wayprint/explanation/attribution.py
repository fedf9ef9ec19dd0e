"""How much each of a few players adds to the lead of one class over another, for any model.

A player is a group of the model's inputs. It is taken away by giving those inputs other values, and the model
is asked again.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats

Indices = NDArray[np.int64]


class Design(NamedTuple):
    """Trial ``t`` keeps the players ``kept[t]``. The effects are ``coefficients`` times the trials' leads."""

    kept: NDArray[np.bool_]
    coefficients: Floats


@cache
def each_alone(players: int) -> Design:
    """The fall when a player alone is taken away. It suits scores that do not level off, such as logits."""
    kept = ~np.eye(players + 1, players, -1, dtype=bool)
    return Design(kept, np.hstack([np.ones((players, 1)), -np.eye(players)]))


@cache
def in_turn(players: int, seed: int = 0) -> Design:
    """An estimate of Shapley values: add the players one at a time, in a random order and in its reverse.

    Unlike ``each_alone``, it shares the credit among players of which any one would have been enough.
    """
    turns, steps = np.random.default_rng(seed).permutation(players), np.arange(players + 1)[:, None]
    forwards = (turns == steps - 1).astype(float) - (turns == steps)
    # The reverse order keeps whoever the first has not added yet.
    return Design(np.vstack([turns < steps, turns >= steps]), np.vstack([forwards, -forwards]).T / 2)


def lead(scores: NDArray[Any], pairs: Indices) -> Floats:
    """By how much each row's first class outscores its second."""
    both = np.take_along_axis(scores, pairs, axis=1)
    return both[:, 0] - both[:, 1]


def effects(design: Design, scores: Floats, pairs: Indices) -> Floats:
    """(tracks, players), from the scores of all tracks in the first trial, then in the second, and so on."""
    trials = len(design.kept)
    return (design.coefficients @ lead(scores, np.tile(pairs, (trials, 1))).reshape(trials, -1)).T


def effects_of_swaps(
    score: Callable[[Any], Floats],
    table: NDArray[Any],
    swaps: Iterable[tuple[NDArray[Any], Design]],
    players: Indices,
    pairs: Indices,
) -> Floats:
    """The mean effects of swapping cells for those of stand-in tables. ``players`` owns each cell."""
    found = []
    for stand_in, design in swaps:
        trials = np.where(design.kept[:, players], table, stand_in)
        found.append(effects(design, score(trials.reshape(-1, table.shape[1])), pairs))
    return np.mean(found, axis=0)
