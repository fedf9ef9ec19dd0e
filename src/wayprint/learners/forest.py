"""Random forests, extra trees and single trees."""

import math
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wayprint.learners.base import Floats, Learner, class_weights, generator, is_sparse
from wayprint.learners.growing import Rules, grow
from wayprint.learners.layout import laid_out
from wayprint.learners.ranks import rank_columns
from wayprint.learners.trees import Trees
from wayprint.runtime.blocks import BLOCK_NANOSECONDS, run_blocks
from wayprint.runtime.errors import InputError, check_choice, check_count, check_number
from wayprint.runtime.state import expect_array, stored

MOST_TREES = 100_000


@stored("learners.Forest")
class Forest(Learner):
    """A forest of classification trees, split by Gini impurity.

    Features may be dense or sparse, and are compared as 64-bit floats. Which side of a split missing
    values take is part of the split; where training saw none, they take the heavier side.

    Parameters
    ----------
    n_estimators : int
        The number of trees.
    splitter : {"best", "random"}
        The best threshold of each feature that is tried, or a random one. ``"random"`` with
        ``bootstrap=False`` gives extra trees.
    max_features : {"sqrt", "log2"}, int, float or None
        How many features a node tries: a count, a share, or all. It goes on if none of them splits it.
    max_depth : int, optional
    min_samples_leaf : int
        The fewest distinct rows in a leaf.
    bootstrap : bool
        Whether each tree grows on rows drawn with replacement.
    max_samples : int or float, optional
        How many rows are drawn, as a count or a share; by default as many as there are.
    class_weight : "balanced" or dict, optional
    smoothing : float
        So many imagined rows in each leaf, of all classes alike. They make a small leaf less sure, which is
        all the doubt that a single tree has.
    oob_score : bool
        Whether to keep ``oob_decision_function_`` and ``oob_score_``.
    random_state : int, optional
    n_jobs : int, optional
        Threads; all cores by default. Results do not depend on it.

    Attributes
    ----------
    feature_importances_ : (features,) float64
        Each feature's share of the fall in impurity.
    oob_decision_function_ : (rows, classes) float64
        Each training row's probabilities from the trees that did not see it, or the class shares if all
        did. Model files leave it out.

    Examples
    --------
    >>> forest = Forest(random_state=0).fit([[1], [2], [8], [9]], ["walk", "walk", "bus", "bus"])
    >>> forest.predict([[7]]).tolist()
    ['bus']
    """

    trees_: Trees
    feature_importances_: Floats

    def __init__(
        self,
        n_estimators: int = 100,
        *,
        splitter: str = "best",
        max_features: str | float | None = "sqrt",
        max_depth: int | None = None,
        min_samples_leaf: int = 1,
        bootstrap: bool = True,
        max_samples: float | None = None,
        class_weight: Any = None,
        smoothing: float = 0.0,
        oob_score: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.n_estimators = n_estimators
        self.splitter = splitter
        self.max_features = max_features
        self.max_depth = max_depth
        self.min_samples_leaf = min_samples_leaf
        self.bootstrap = bootstrap
        self.max_samples = max_samples
        self.class_weight = class_weight
        self.smoothing = smoothing
        self.oob_score = oob_score
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any, sample_weight: ArrayLike | None = None, groups: Any = None) -> Self:
        """Grow the trees. With ``groups``, the bootstrap draws, and leaves out, whole groups."""
        X, codes = self._begin_fit(X, y)
        weights = self._weights(codes, sample_weight)
        units = _units(weights > 0, groups)
        rules = self._rules(X.shape, int(units.max()) + 1)
        count = check_count("n_estimators", self.n_estimators, most=MOST_TREES)
        seeds = generator(self.random_state).integers(2**63, size=count)
        X = laid_out(X)
        # Where each feature has just one cut to try, dense rows need no order.
        one_cut = not is_sparse(X) and (rules.random_cuts or X.dtype == np.uint8)
        table, columns = (X, None) if one_cut else (None, rank_columns(X, self.n_jobs))
        shared = {"table": table, "columns": columns, "labels": codes, "weights": weights, "units": units}
        cost = len(codes) * math.log2(len(codes) + 1) * (rules.tries + 8) * (1.5 if one_cut else 5)
        size = max(1, int(BLOCK_NANOSECONDS / cost))
        blocks = [seeds[first : first + size] for first in range(0, len(seeds), size)]
        parts, gains, seen = [], np.zeros(X.shape[1]), []
        for part in run_blocks(grow, blocks, task="Growing trees", n_jobs=self.n_jobs, rules=rules, **shared):
            parts.append(part[0])
            gains += part[1].clip(min=0)
            if self.oob_score:
                seen.append(part[2])
        self.trees_ = Trees.joined(parts)
        self.feature_importances_ = gains / (gains.sum() or 1.0)
        self.__dict__.pop("_out_of_bag", None)
        if self.oob_score:
            self._score_out_of_bag(X, codes, weights, np.vstack(seen))
        return self

    def _weights(self, codes: NDArray[np.int64], sample_weight: ArrayLike | None) -> Floats:
        weights = class_weights(self.class_weight, self.classes_, codes)[codes]
        if sample_weight is not None:
            if np.shape(sample_weight) != codes.shape:
                raise InputError(
                    f"sample_weight must have shape {codes.shape}; got {np.shape(sample_weight)}."
                )
            weights *= np.asarray(sample_weight, dtype=np.float64)
        if not (weights.min() >= 0 and 0 < weights.max() < np.inf):
            raise InputError("Weights must be finite numbers of 0 or more, and not all 0.")
        return weights / weights.max()

    def _rules(self, shape: tuple[int, int], units: int) -> Rules:
        rows, width = shape
        if self.oob_score and not self.bootstrap:
            raise InputError("oob_score needs bootstrap=True: otherwise every tree sees every row.")
        if isinstance(self.max_features, str):
            rule = check_choice("max_features", self.max_features, ("sqrt", "log2"))
            tries = max(1, int(getattr(math, rule)(width)))
        else:
            tries = _how_many("max_features", self.max_features, width)
        return Rules(
            width=width,
            classes=len(self.classes_),
            draws=_how_many("max_samples", self.max_samples, units) if self.bootstrap else 0,
            tries=tries,
            least=min(rows, check_count("min_samples_leaf", self.min_samples_leaf)),
            deepest=rows if self.max_depth is None else min(rows, check_count("max_depth", self.max_depth)),
            random_cuts=check_choice("splitter", self.splitter, ("best", "random")) == "random",
            smoothing=min(1e6, check_number("smoothing", self.smoothing, zero=True)),
        )

    def _votes(self, X: Any, skipped: NDArray[np.bool_] | None = None) -> Floats:
        filled = X.nnz / max(X.shape[0], 1) if is_sparse(X) else X.shape[1] / 10
        size = max(1, int(BLOCK_NANOSECONDS / (150 * len(self.trees_) + 50 * filled)))
        blocks = [slice(first, first + size) for first in range(0, max(X.shape[0], 1), size)]
        shared = {"trees": self.trees_, "X": X, "n_classes": len(self.classes_), "skipped": skipped}
        return np.vstack(list(run_blocks(_vote, blocks, task="Asking trees", n_jobs=self.n_jobs, **shared)))

    def _predict_proba(self, X: Any) -> Floats:
        return _completed(self._votes(X) / len(self.trees_))

    def _score_out_of_bag(self, X: Any, codes: Any, weights: Floats, seen: NDArray[np.bool_]) -> None:
        judges = len(seen) - np.count_nonzero(seen, axis=0)
        votes = _completed(self._votes(X, seen) / np.maximum(judges, 1)[:, None])
        votes[judges == 0] = np.bincount(codes, weights) / weights.sum()
        self._out_of_bag = votes, float(np.mean(votes.argmax(axis=1) == codes))

    @property
    def oob_decision_function_(self) -> Floats:
        return self._out_of_bag[0]

    @property
    def oob_score_(self) -> float:
        return self._out_of_bag[1]

    def check_state(self) -> None:
        super().check_state()
        self.trees_.check(self.n_features_in_, len(self.classes_))
        expect_array(self.feature_importances_, "importances", np.float64, self.n_features_in_)


def _vote(rows: slice, trees: Trees, X: Any, n_classes: int, skipped: Any) -> Floats:
    part = X if rows.stop - rows.start >= X.shape[0] else X[rows]
    return trees.vote(laid_out(part), n_classes, None if skipped is None else skipped[:, rows])


def _completed(shares: Floats) -> Floats:
    """Give what smoothed leaves hold back to all classes alike."""
    lacking = 1 - shares.sum(axis=1, keepdims=True)
    return np.add(shares, lacking / shares.shape[1], out=shares, where=lacking > 1e-9)


def _units(used: NDArray[np.bool_], groups: Any) -> NDArray[np.int64]:
    """What the bootstrap draws, numbered from 0; -1 for the rows without weight."""
    units = np.full(len(used), -1)
    if groups is None:
        units[used] = np.arange(used.sum())
    elif np.shape(groups) != used.shape:
        raise InputError(f"groups must have shape {used.shape}; got {np.shape(groups)}.")
    else:
        units[used] = np.unique(np.asarray(groups)[used], return_inverse=True)[1]
    return units


def _how_many(name: str, value: Any, total: int) -> int:
    if value is None:
        return total
    if isinstance(value, Integral):
        return min(total, check_count(name, value))
    if not isinstance(value, Real) or not 0 < float(value) <= 1:
        raise InputError(f"{name} must be a count, or a share above 0 and up to 1; got {value!r}.")
    return max(1, int(float(value) * total))
