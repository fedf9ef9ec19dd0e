"""The effects of swaps on a kernel ridge, at the price of one prediction in place of one for each swap."""

import numpy as np

from wayprint.auto.ridge import KernelRidge
from wayprint.explanation.attribution import Indices
from wayprint.learners.base import Floats


def kernel_effects(
    ridge: KernelRidge, table: Floats, stand_ins: Floats, players: Indices, pairs: Indices
) -> Floats:
    """What ``effects_of_swaps`` gives for ``each_alone``, if ``stand_ins`` has a row for each class.

    The squared distance to a centre is a sum over the players, so a swap changes only one of its terms.
    """
    classes, sides = np.unique(pairs.ravel(), return_inverse=True)
    rows = ridge.levels(np.vstack([table, stand_ins[classes]])) * ridge.scales
    terms = np.empty((players.max() + 1, len(rows), len(ridge.centres)))
    for player, term in enumerate(terms):
        own = players == player
        part, centres = rows[:, own], ridge.centres[:, own] * ridge.scales[own]
        np.matmul(2 * part, centres.T, out=term)
        term -= np.square(part).sum(axis=1, keepdims=True)
        term -= np.square(centres).sum(axis=1)
    mine, theirs = terms[:, : len(table)], terms[:, len(table) :]
    whole = mine.sum(axis=0)
    leads = (ridge.coefficients[:, pairs[:, 0]] - ridge.coefficients[:, pairs[:, 1]]).T
    effects = np.tile(np.einsum("tc,tc->t", np.exp(whole), leads), (len(terms), 1))
    for player, effect in enumerate(effects):
        for side in sides.reshape(-1, 2).T:
            effect -= np.einsum("tc,tc->t", np.exp(whole - mine[player] + theirs[player, side]), leads) / 2
    return effects.T
