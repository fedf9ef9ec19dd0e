"""Decision trees as flat arrays, and the ways to their leaves."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.learners.base import Floats, is_sparse
from wayprint.runtime.kernels import inline, uncounted_kernel
from wayprint.runtime.offsets import offsets_of
from wayprint.runtime.state import expect, expect_array, expect_offsets, stored

_SKIPPED = -1
_NO_EXIT = 2**32 - 1
_WALKERS = 1000
_LEVELS = 4
_TILE = 64  # rows, which stay in the cache while all trees read them


@stored("learners.Trees")
@dataclass(frozen=True, eq=False)
class Trees:
    """Tree ``t`` has the nodes ``roots[t]:roots[t + 1]``.

    A row goes on to ``children[node]``, or to the node after that if its feature is above the threshold. A
    leaf is its own child, with a threshold that nothing exceeds, so a walk needs no test for its end. It
    lists only the classes that it holds, as the entries ``starts[node]:stops[node]`` of ``classes`` and
    ``shares``. What they lack of 1 belongs to all classes alike.
    """

    roots: NDArray[np.int64]
    features: NDArray[np.int32]
    thresholds: Floats
    missing_right: NDArray[np.bool_]
    children: NDArray[np.int32]
    starts: NDArray[np.int32]
    stops: NDArray[np.int32]
    classes: NDArray[np.int32]
    shares: Floats

    @classmethod
    def with_room(cls, trees: int, rows: int) -> Trees:
        """Blank arrays for the largest trees that so many rows can give."""
        nodes = (np.empty(2 * trees * rows, kind) for kind in (np.int32, float, bool, *[np.int32] * 3))
        entries = (np.empty(trees * rows, kind) for kind in (np.int32, float))
        return cls(np.empty(trees + 1, np.int64), *nodes, *entries)

    def trimmed(self, entries: int) -> Trees:
        """A copy without the unused room."""
        sizes = (None, *[self.roots[-1]] * 6, entries, entries)
        return Trees(*(array[:size].copy() for array, size in zip(self.arrays, sizes, strict=True)))

    @classmethod
    def joined(cls, parts: list[Trees]) -> Trees:
        """The trees of all parts, in order."""
        if len(parts) == 1:
            return parts[0]
        shifted, nodes, entries = [], 0, 0
        for part in parts:
            roots = part.roots[: None if part is parts[-1] else -1] + nodes
            splits = (part.features, part.thresholds, part.missing_right, part.children + nodes)
            leaves = (part.starts + entries, part.stops + entries, part.classes, part.shares)
            shifted.append((roots, *splits, *leaves))
            nodes, entries = nodes + len(part.features), entries + len(part.classes)
        return cls(*map(np.concatenate, zip(*shifted, strict=True)))

    def __len__(self) -> int:
        return len(self.roots) - 1

    @property
    def _splits(self) -> tuple[NDArray[Any], ...]:
        return self.features, self.thresholds, self.missing_right, self.children

    @property
    def arrays(self) -> tuple[NDArray[Any], ...]:
        return (self.roots, *self._splits, self.starts, self.stops, self.classes, self.shares)

    def __sizeof__(self) -> int:
        return sum(array.nbytes for array in self.arrays)

    def vote(self, X: Any, n_classes: int, skipped: NDArray[np.bool_] | None = None) -> Floats:
        """Add up the class shares of each row's leaves, but for the (tree, row) pairs in ``skipped``.

        ``X`` is as ``layout.laid_out`` gives it.
        """
        rows, width = X.shape
        nodes = np.repeat(self.roots[:-1, None].astype(np.int32), rows, axis=1)
        if skipped is not None:
            nodes |= -skipped.astype(np.int32)
        if is_sparse(X):
            listed = X.indptr.astype(np.int64), X.indices.astype(np.int64), X.data.astype(np.float64)
            exits = np.full(len(self.features), _NO_EXIT, np.uint32)
            _leap(*self._chains, listed, exits, np.empty_like(exits), nodes)
        else:
            walkers, gaps = np.empty((3, _WALKERS), np.uint64), bool(np.isnan(X.max(initial=0)))
            _walk(self._splits, X.ravel(), width, gaps, walkers, nodes, nodes.ravel())
        votes = np.zeros((rows, n_classes))
        _add_leaves(nodes, self.starts, self.stops, self.classes, self.shares, votes)
        return votes

    @cached_property
    def _chains(self) -> tuple[Any, ...]:
        """A row of zeros runs down chains of nodes, each from a head to a leaf.

        This lists the splits by feature, each with its chain's head and the child that zeros take; then where
        each feature's splits start, and the leaf that ends each node's chain.
        """
        onward, heads, ends = np.empty((3, len(self.features)), np.uint32)
        _link(self._splits, onward, heads, ends)
        inner = np.flatnonzero(self.children != np.arange(len(heads)))
        inner = inner[self.features[inner].argsort()]
        splits = tuple(array[inner] for array in self._splits)
        return splits, heads[inner], onward[inner], offsets_of(np.bincount(splits[0])), ends

    def check(self, n_features: int, n_classes: int) -> None:
        """Refuse arrays on which a walk could stray or fail to end."""
        expect_array(self.features, "features of trees", np.int32, None, within=(0, n_features))
        nodes = len(self.features)
        expect_offsets(self.roots, "roots of trees", nodes)
        expect(len(self) > 0, "roots of trees")
        expect_array(self.thresholds, "thresholds of trees", np.float64, nodes)
        expect_array(self.missing_right, "branches of trees", np.bool_, nodes)
        expect(self.missing_right.view(np.uint8).max() <= 1, "branches of trees")
        expect_array(self.children, "branches of trees", np.int32, nodes)
        expect_array(self.classes, "leaves", np.int32, None, within=(0, n_classes))
        entries = len(self.classes)
        expect_array(self.shares, "leaves", np.float64, entries, within=(0, 1 + 1e-9))
        expect_array(self.starts, "leaves", np.int32, nodes, within=(0, entries + 1))
        expect_array(self.stops, "leaves", np.int32, nodes, within=(0, entries + 1))
        own, ends = np.arange(nodes), np.repeat(self.roots[1:], np.diff(self.roots))
        leaves = (self.children == own) & (self.thresholds == np.inf) & ~self.missing_right
        expect((leaves | ((own < self.children) & (self.children < ends - 1))).all(), "branches of trees")
        running = np.concatenate([[0.0], np.cumsum(self.shares)])
        totals = running[self.stops[leaves]] - running[self.starts[leaves]]
        expect(((totals > 0) & (totals < 1 + 1e-6)).all(), "leaves")


@inline
def goes_right(value: float, threshold: float, missing_right: bool) -> bool:
    return (value > threshold) | ((value != value) & missing_right)


@inline
def _child(splits: Any, node: Any, value: float) -> Any:
    _, thresholds, missing_right, children = splits
    return np.uint64(children[node] + goes_right(value, thresholds[node], missing_right[node]))


@uncounted_kernel
def _walk(splits: Any, cells: Any, width: int, gaps: bool, walkers: Any, nodes: Any, leaves: Any) -> None:
    """Take many rows down a level at a time: their loads overlap, and no branch depends on them.

    ``leaves`` is ``nodes`` flattened. Those who have arrived drop out every few levels.
    """
    features, thresholds, _, children = splits
    places, origins, slots = walkers[0], walkers[1], walkers[2]
    trees, rows = nodes.shape
    for first in range(0, rows, _TILE):
        count: Any = 0
        for tree in range(trees):
            for row in range(first, min(first + _TILE, rows)):
                places[count], origins[count], slots[count] = nodes[tree, row], row * width, tree * rows + row
                count += nodes[tree, row] != _SKIPPED
            while count and (count + _TILE > _WALKERS or tree + 1 == trees):
                for _ in range(_LEVELS):
                    for walker in range(count if gaps else 0):
                        node = places[walker]
                        value = cells[origins[walker] + np.uint64(features[node])]
                        places[walker] = _child(splits, node, value)
                    for walker in range(0 if gaps else count):  # the test for NaN would double the time
                        node = places[walker]
                        value = cells[origins[walker] + np.uint64(features[node])]
                        places[walker] = children[node] + (value > thresholds[node])
                kept = np.uint64(0)
                for walker in range(count):
                    leaves[slots[walker]] = node = places[walker]
                    places[kept], origins[kept], slots[kept] = node, origins[walker], slots[walker]
                    kept += np.uint64(np.uint64(children[node]) != node)
                count = np.int64(kept)


@uncounted_kernel
def _link(splits: Any, onward: Any, heads: Any, ends: Any) -> None:
    for node in range(len(heads)):
        onward[node], heads[node], ends[node] = _child(splits, np.uint64(node), 0.0), node, node
    for node in range(len(heads)):
        heads[onward[node]] = heads[node]
    for node in range(len(heads) - 1, -1, -1):
        ends[node] = ends[onward[node]]


@uncounted_kernel
def _leap(
    splits: Any,
    heads: Any,
    onward: Any,
    bounds: Any,
    ends: Any,
    listed: Any,
    exits: Any,
    left: Any,
    nodes: Any,
) -> None:
    """Sparse rows make trees very deep, but leave a chain only at a split on one of their few entries."""
    offsets, columns, values = listed
    for row in range(len(offsets) - 1):
        count = 0
        for entry in range(offsets[row], offsets[row + 1]):
            column, value = columns[entry], values[entry]
            if column + 1 >= len(bounds):  # no split is on this feature or a later one
                break
            for split in range(np.uint64(bounds[column]), np.uint64(bounds[column + 1])):
                head, child = heads[split], np.uint32(_child(splits, split, value))
                if child != onward[split]:
                    exits[head], left[np.uint64(count)] = min(exits[head], child), head
                    count += 1
        for tree in range(len(nodes)):
            if nodes[tree, row] != _SKIPPED:
                head = np.uint32(nodes[tree, row])
                while exits[head] != _NO_EXIT:
                    head = exits[head]
                nodes[tree, row] = ends[head]
        for head in left[:count]:
            exits[head] = _NO_EXIT


@uncounted_kernel
def _add_leaves(nodes: Any, starts: Any, stops: Any, classes: Any, shares: Any, votes: Any) -> None:
    for tree in range(len(nodes)):
        for row in range(len(votes)):
            leaf = nodes[tree, row]
            if leaf != _SKIPPED:
                for entry in range(starts[leaf], stops[leaf]):
                    votes[row, classes[entry]] += shares[entry]
