"""What explaining needs of each kind of model, and the choice of the evidence to show."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from wayprint.explanation.attribution import Indices
from wayprint.explanation.results import Evidence
from wayprint.learners.base import Floats
from wayprint.trajectories import Trajectories

# The least share of all the evidence that is worth citing: in plain words, in vague ones, or with none.
CLEAR, VAGUE, NEVER = 0.02, 0.15, np.inf
_ROUNDING_ERROR = 1e-9


class Clues(NamedTuple):
    """The weight of each clue in each row. Words are slow, so ``word(row, clue)`` gives only those shown.

    A clue whose share is below its ``least`` counts in the total, but is not cited.
    """

    weights: Floats
    word: Callable[[int, int], Evidence]
    least: Floats | float = CLEAR


def worded(rows: list[list[Evidence]]) -> Clues:
    """Clues that have their words and weights already."""
    weights = np.zeros((len(rows), max(map(len, rows), default=0)))
    for row, found in zip(weights, rows, strict=True):
        row[: len(found)] = [one.weight for one in found]
    return Clues(weights, lambda row, clue: replace(rows[row][clue], weight=0.0))


class Case(NamedTuple):
    """The evidence on some rows, each of which sets a class against the rival in ``rivals``.

    A model that has its own measure of likeness adds the distances and positions of the ``nearest`` tracks.
    """

    rivals: Indices
    clues: list[Clues]
    nearest: tuple[Floats, Indices] | None = None

    def evidence(self, most: int, most_against: int) -> list[tuple[Evidence, ...]]:
        """Each row's heaviest clues for and against, weighted by their share of all."""
        weights = np.hstack([part.weights for part in self.clues])
        least = np.hstack([np.broadcast_to(part.least, part.weights.shape) for part in self.clues])
        owners = [(part.word, k) for part in self.clues for k in range(part.weights.shape[1])]
        weights[~(np.abs(weights) > _ROUNDING_ERROR)] = 0
        totals = np.abs(weights).sum(axis=1, keepdims=True)
        shares = (weights / np.where(totals > 0, totals, 1)).round(4)
        # The best that can be said for a class is said, however little it weighs.
        best = np.where(least < NEVER, shares, 0).max(axis=1, initial=0, keepdims=True)
        shares *= (np.abs(shares) >= least) | ((shares == best) & (least < NEVER))

        def cited(row: int, heaviest: list[int], sign: int) -> list[Evidence]:
            own, found = shares[row].tolist(), dict[Any, Evidence]()
            for clue in heaviest:
                if sign * own[clue] > 0:
                    word, number = owners[clue]
                    one = word(row, number)
                    key = one.points if one.kind == "aspect" and one.points else one.text
                    if twin := found.get(key):  # the same words, or other aspects of the same points
                        one = replace(twin, features=twin.features + one.features)
                    found[key] = Evidence(**vars(one) | {"weight": round(one.weight + own[clue], 4)})
            return sorted(found.values(), key=lambda one: -abs(one.weight))

        orders = np.argsort(-shares, axis=1, kind="stable").tolist()
        return [
            (*cited(row, order[:most], 1), *cited(row, order[::-1][:most_against], -1))
            for row, order in enumerate(orders)
        ]


class Reasoner:
    """Finds the evidence of one kind of model."""

    geographic: bool
    # The tracks that the model holds and compares with, if it does.
    training: Trajectories | None = None

    def costs(self, tracks: Trajectories) -> Any:
        """Rough nanoseconds to weigh each track."""
        raise NotImplementedError

    def weigh(self, tracks: Trajectories, probabilities: Floats, similar: int) -> Case:
        """The evidence for each track's likeliest class."""
        raise NotImplementedError

    def describe(self, training: Trajectories | None) -> Case:
        """The marks of each class, in order. A rival of -1 stands for all other classes."""
        raise NotImplementedError

    def features(self, tracks: Trajectories) -> list[tuple[float, Any]]:
        """Matrices in which similar tracks have similar rows, each after the say that it gets."""
        raise NotImplementedError


def with_runner_up(best: Indices, scores: Floats, likeness: Callable[[int], Floats] | None = None) -> Indices:
    """(rows, 2): each row's best class and the next. ``likeness(row)`` of the classes settles ties."""
    others = np.where(np.arange(scores.shape[1]) == best[:, None], -np.inf, scores)
    tied, rivals = others == others.max(axis=1, keepdims=True), others.argmax(axis=1)
    if likeness:
        for row in np.flatnonzero(tied.sum(axis=1) > 1).tolist():
            rivals[row] = np.flatnonzero(tied[row])[likeness(row)[tied[row]].argmax()]
    return np.column_stack([best, rivals])
