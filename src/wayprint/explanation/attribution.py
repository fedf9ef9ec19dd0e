"""How much each of a few players adds to the lead of one class over another, for any model.

A player is a group of the model's inputs. It is taken away by giving those inputs other values, and the model
is asked again.
"""

from collections.abc import Callable, Sequence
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
def in_turn(players: int, rounds: int) -> Design:
    """Shapley values, from adding the players one at a time, in fixed random orders and in reverse.

    Unlike ``each_alone``, it shares the credit among players of which any one would have been enough.
    """
    orders = np.random.default_rng(0).permuted(np.tile(np.arange(players), (rounds, 1)), axis=1)
    turns = np.vstack([orders, players - 1 - orders])[:, None, :]
    steps = np.arange(players + 1)[:, None]
    signs = ((turns == steps - 1).astype(float) - (turns == steps)).reshape(-1, players)
    kept, trial = np.unique((turns < steps).reshape(-1, players), axis=0, return_inverse=True)
    coefficients = np.zeros((len(kept), players))
    np.add.at(coefficients, trial.ravel(), signs / len(turns))
    return Design(kept, coefficients.T)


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
    stand_ins: Sequence[NDArray[Any]],
    players: Indices,
    design: Design,
    pairs: Indices,
) -> Floats:
    """The mean effects of swapping cells for those of each stand-in table. ``players`` says whose each is."""
    kept = design.kept[:, players]
    trials = (np.where(kept, table, other).reshape(-1, table.shape[1]) for other in stand_ins)
    return np.mean([effects(design, score(trial), pairs) for trial in trials], axis=0)
