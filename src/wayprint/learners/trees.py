"""Decision trees as flat arrays, and the walks through them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats, dense, is_sparse
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored

LEAF = -1

_WALKERS = 1024
_CACHED_CELLS = 2**15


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

    def vote(self, X: Any, n_classes: int, skipped: NDArray[np.bool_] | None = None) -> Floats:
        """Add up the class shares of each row's leaves, but for the (tree, row) pairs in ``skipped``."""
        votes, width = np.zeros((X.shape[0], n_classes)), X.shape[1]
        skipped = np.zeros((0, 0), bool) if skipped is None else np.ascontiguousarray(skipped)
        if is_sparse(X):  # one row at a time is spread out
            tile, cells = 1, np.zeros(width)
            listed = (X.indptr.astype(np.int64), X.indices.astype(np.int64), X.data.astype(np.float64))
        else:
            tile, cells = max(1, min(len(X), _WALKERS, _CACHED_CELLS // width)), dense(X).ravel()
            listed = (np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0))
        _vote(self.arrays, cells, width, listed, skipped, tile, np.empty((5, _WALKERS), np.uint32), votes)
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


@inline
def _descend(trees: Any, cells: Any, walkers: Any, count: int) -> None:
    """Take all walkers down a level at a time: their loads overlap, and no branch depends on the data."""
    _, features, thresholds, missing_left, rights, _, _, _ = trees
    nodes, origins, walking, children = walkers[0], walkers[1], walkers[2], walkers[4]
    active = 0
    for walker in range(count):
        walking[active] = walker
        active += features[nodes[walker]] != LEAF
    while active:
        still = 0
        for walker in walking[:active]:
            node = nodes[walker]
            value = cells[origins[walker] + np.uint32(features[node])]
            left = _goes_left(value, thresholds[node], missing_left[node])
            # A look-up, because the compiler turns any choice between the two into a branch.
            children[0], children[1] = rights[node], node + 1
            nodes[walker] = children[np.uint64(left)]
        for walker in walking[:active]:
            walking[np.uint64(still)] = walker
            still += features[nodes[walker]] != LEAF
        active = still


@uncounted_kernel
def _vote(
    trees: Any, cells: Any, width: int, listed: Any, skipped: Any, tile: int, walkers: Any, votes: Any
) -> None:
    roots, _, _, _, _, starts, classes, weights = trees
    bounds, columns, values = listed
    nodes, origins, rows = walkers[0], walkers[1], walkers[3]
    for first_row in range(0, len(votes), tile):
        entries = range(bounds[first_row], bounds[first_row + 1]) if len(bounds) else range(0)
        for entry in entries:
            cells[columns[entry]] += values[entry]
        count = np.int64(0)  # a literal 0 would compile the descent twice
        for tree in range(len(roots) - 1):
            for row in range(first_row, min(first_row + tile, len(votes))):
                nodes[count], origins[count], rows[count] = roots[tree], (row - first_row) * width, row
                count += len(skipped) == 0 or not skipped[tree, row]
            if count + tile <= _WALKERS and tree + 2 < len(roots):
                continue
            _descend(trees, cells[0 if len(bounds) else first_row * width :], walkers, count)
            for walker in range(count):
                leaf = range(starts[nodes[walker]], starts[nodes[walker] + 1])
                total = 0.0
                for entry in leaf:
                    total += weights[entry]
                for entry in leaf:
                    votes[rows[walker], classes[entry]] += weights[entry] / total
            count = np.int64(0)
        for entry in entries:
            cells[columns[entry]] = 0.0


@uncounted_kernel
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
