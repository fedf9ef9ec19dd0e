"""Decision trees as flat arrays, and the walks through them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats
from wayprint.runtime.kernels import inline, kernel
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored

LEAF = -1


@stored("learners.Trees")
@dataclass(frozen=True, eq=False)
class Trees:
    """Nodes in depth-first order, so that a left child follows its parent.

    Tree ``t`` has the nodes ``roots[t]:roots[t + 1]``. A row goes left where its feature is at most the
    threshold. A leaf lists only the classes that it holds, as the entries ``starts[node]:starts[node + 1]``
    of ``classes`` and ``weights``. The entries below any node are consecutive too, which gives the class
    shares of inner nodes without storing them.
    """

    roots: NDArray[np.int64]
    features: NDArray[np.int32]
    thresholds: Floats
    missing_left: NDArray[np.bool_]
    rights: NDArray[np.int32]
    starts: NDArray[np.int32]
    classes: NDArray[np.int32]
    weights: Floats

    @classmethod
    def with_room(cls, trees: int, rows: int) -> "Trees":
        """Blank arrays for the largest trees that so many rows can give."""
        nodes = 2 * trees * rows
        return cls(
            roots=np.zeros(trees + 1, np.int64),
            features=np.empty(nodes, np.int32),
            thresholds=np.zeros(nodes),
            missing_left=np.zeros(nodes, bool),
            rights=np.zeros(nodes, np.int32),
            starts=np.empty(nodes, np.int32),
            classes=np.empty(trees * rows, np.int32),
            weights=np.empty(trees * rows),
        )

    def trimmed(self) -> "Trees":
        """A copy without the unused room."""
        nodes = self.roots[-1]
        sizes = (None, nodes, nodes, nodes, nodes, nodes + 1, self.starts[nodes], self.starts[nodes])
        return Trees(*(array[:size].copy() for array, size in zip(self.arrays, sizes, strict=True)))

    @classmethod
    def joined(cls, parts: list["Trees"]) -> "Trees":
        """The trees of all parts, in order."""
        if len(parts) == 1:
            return parts[0]
        shifted, nodes, entries = [], 0, 0
        for part in parts:
            end = None if part is parts[-1] else -1
            roots, starts = part.roots[:end] + nodes, part.starts[:end] + entries
            rights = np.where(part.features == LEAF, 0, part.rights + nodes)
            splits = (part.features, part.thresholds, part.missing_left)
            shifted.append((roots, *splits, rights, starts, part.classes, part.weights))
            nodes, entries = nodes + len(part.features), entries + len(part.classes)
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))

    def __len__(self) -> int:
        return len(self.roots) - 1

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        splits = (self.features, self.thresholds, self.missing_left, self.rights)
        return (self.roots, *splits, self.starts, self.classes, self.weights)

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.arrays)

    def vote(self, X: Floats, n_classes: int, skipped: NDArray[np.bool_] | None = None) -> Floats:
        """Add up the class shares of each row's leaves, but for the (tree, row) pairs in ``skipped``."""
        votes = np.zeros((len(X), n_classes))
        skipped = np.zeros((0, 0), bool) if skipped is None else np.ascontiguousarray(skipped)
        _vote(self.arrays, X, skipped, np.empty((3, len(X)), np.int64), votes)
        return votes

    def trace(self, X: Floats, classes: NDArray[np.int64]) -> Floats:
        """For each row, the mean change in its class's share at the splits on each feature."""
        changes = np.zeros(X.shape)
        everything = np.concatenate([[0.0], np.cumsum(self.weights)])
        for code in np.unique(classes):
            own = np.concatenate([[0.0], np.cumsum(self.weights * (self.classes == code))])
            _trace(self.arrays, X, np.flatnonzero(classes == code), own, everything, changes)
        return changes / len(self)

    def root_shares(self, n_classes: int) -> Floats:
        """The mean over the trees of each class's share of the sample."""
        bounds = self.starts[self.roots]
        totals = np.repeat(np.add.reduceat(self.weights, bounds[:-1]), np.diff(bounds))
        return np.bincount(self.classes, self.weights / totals, n_classes) / len(self)

    def check(self, n_features: int, n_classes: int) -> None:
        """Refuse arrays on which a walk could stray or fail to end."""
        expect_array(self.features, "features of trees", np.int32, None, within=(LEAF, n_features))
        nodes = len(self.features)
        expect_offsets(self.roots, "roots of trees", nodes)
        expect(len(self) > 0, "roots of trees")
        expect_array(self.thresholds, "thresholds of trees", np.float64, nodes)
        expect_array(self.missing_left, "branches of trees", np.bool_, nodes)
        expect_array(self.rights, "branches of trees", np.int32, nodes)
        expect_array(self.classes, "leaves", np.int32, None, within=(0, n_classes))
        entries = len(self.classes)
        expect_array(self.weights, "leaves", np.float64, entries, within=(5e-324, 1e200))
        expect_array(self.starts, "leaves", np.int32, nodes + 1, within=(0, entries + 1))
        inner, sizes = self.features != LEAF, np.diff(self.starts)
        expect(self.starts[0] == 0 and self.starts[-1] == entries, "leaves")
        expect(np.where(inner, sizes == 0, sizes > 0).all(), "leaves")
        ends = np.repeat(self.roots[1:], np.diff(self.roots))
        onward = (np.arange(nodes) + 1 < self.rights) & (self.rights < ends)
        expect((onward | ~inner).all(), "branches of trees")


@inline
def _goes_left(value: float, threshold: float, missing_left: bool) -> bool:
    return (value <= threshold) | ((value != value) & missing_left)


@kernel
def _vote(trees: Any, X: Any, skipped: Any, scratch: Any, votes: Any) -> None:
    roots, features, thresholds, missing_left, rights, starts, classes, weights = trees
    reached, walking, voting = scratch[0], scratch[1], scratch[2]
    for tree in range(len(roots) - 1):
        voters = 0
        for row in range(len(X)):
            reached[row], walking[voters], voting[voters] = roots[tree], row, row
            voters += len(skipped) == 0 or not skipped[tree, row]
        # All rows go down a level together: their loads overlap, and no branch depends on the data.
        active = voters if features[roots[tree]] != LEAF else 0
        while active:
            still = 0
            for i in range(active):
                row = np.uint64(walking[i])
                node = np.uint64(reached[row])
                left = _goes_left(X[row, np.uint32(features[node])], thresholds[node], missing_left[node])
                child = rights[node] + left * (np.int64(node) + 1 - rights[node])
                reached[row], walking[np.uint64(still)] = child, row
                still += features[np.uint64(child)] != LEAF
            active = still
        for i in range(voters):
            row = voting[i]
            first, stop = starts[reached[row]], starts[reached[row] + 1]
            if stop - first == 1:
                votes[row, classes[first]] += 1.0
                continue
            total = 0.0
            for entry in range(first, stop):
                total += weights[entry]
            for entry in range(first, stop):
                votes[row, classes[entry]] += weights[entry] / total


@kernel
def _trace(trees: Any, X: Any, rows: Any, own: Any, everything: Any, changes: Any) -> None:
    roots, features, thresholds, missing_left, rights, starts, _, _ = trees
    for tree in range(len(roots) - 1):
        for row in rows:
            node, stop = roots[tree], starts[roots[tree + 1]]
            share = (own[stop] - own[starts[node]]) / (everything[stop] - everything[starts[node]])
            while features[node] != LEAF:
                feature = features[node]
                if _goes_left(X[row, feature], thresholds[node], missing_left[node]):
                    node, stop = node + 1, starts[rights[node]]
                else:
                    node = rights[node]
                weight = everything[stop] - everything[starts[node]]
                after = (own[stop] - own[starts[node]]) / weight if weight > 0 else share
                changes[row, feature] += after - share
                share = after
