"""Growing decision trees, by Gini impurity."""

from typing import Any, NamedTuple

import numpy as np

from wayprint.learners.ranked_splits import ranked_split
from wayprint.learners.ranks import Columns
from wayprint.learners.scratch import NO_SPLIT, Scratch, uniform
from wayprint.learners.table_splits import table_split
from wayprint.learners.trees import Trees
from wayprint.runtime.kernels import inline, uncounted_kernel


class Rules(NamedTuple):
    """How to grow. ``draws`` is the size of the bootstrap sample, or 0 for all rows."""

    width: int
    classes: int
    draws: int
    tries: int
    least: int
    deepest: int
    random_cuts: bool
    smoothing: float


def grow(
    seeds: Any, table: Any, columns: Columns | None, labels: Any, weights: Any, units: Any, rules: Rules
) -> Any:
    """Grow one tree a seed. Return them, the purity gained on each feature, and the rows that each saw.

    The features are either a dense ``table`` or ranked ``columns``, and only that one's code is compiled.
    The bootstrap draws ``units``, numbered from 0: all rows of a unit are in a sample, or none.
    """
    scratch = Scratch.sized(len(labels), rules.width, rules.classes)
    trees = Trees.with_room(len(seeds), len(labels))
    gains, seen = np.zeros(rules.width), np.empty((len(seeds), len(labels)), bool)
    sample = labels.astype(np.uint32), weights, units
    entries = _grow(seeds, table, columns, sample, rules, scratch, trees.arrays, gains, seen)
    return trees.trimmed(entries), gains, seen


@inline
def _draw_rows(weights: Any, units: Any, draws: int, scratch: Any, seen: Any) -> int:
    times, choices, size = scratch.spare, 0, 0
    for row in range(len(units)):
        times[row] = draws == 0
        choices = max(choices, units[row] + 1)
    for _ in range(draws):
        times[np.int64(uniform(scratch.random) * choices)] += 1
    for row in range(len(units)):
        scratch.weights[row] = weights[row] * times[units[row]] if units[row] >= 0 else 0.0
        seen[row] = scratch.weights[row] > 0
        scratch.rows[size], scratch.places[row] = row, size if seen[row] else -1
        size += seen[row]
    return size


@inline
def _weigh_classes(labels: Any, scratch: Any, start: int, stop: int) -> Any:
    """Fill ``present`` and ``totals``. Return the number of classes, and the sums of weights and squares."""
    totals, kinds, weight, squares = scratch.totals, 0, 0.0, 0.0
    for row in scratch.rows[start:stop]:
        scratch.present[np.uint64(kinds)] = label = labels[row]
        kinds += totals[label] == 0
        totals[label] += scratch.weights[row]
    for label in scratch.present[:kinds]:
        weight, squares = weight + totals[label], squares + totals[label] * totals[label]
    return kinds, weight, squares


@uncounted_kernel
def _grow(
    seeds: Any,
    table: Any,
    columns: Any,
    sample: Any,
    rules: Any,
    scratch: Any,
    trees: Any,
    gains: Any,
    seen: Any,
) -> int:
    """Grow depth first, and return the number of the leaves' entries.

    A search for a split skips the first ``constant`` of ``scratch.features``, which are known not to vary.
    It gives the purity, feature, threshold and side of missing values, where the rows on the right now
    start, and how many features are constant.
    """
    roots, features, thresholds, missing_right, children, starts, stops, classes, shares = trees
    (labels, weights, units), stack = sample, scratch.stack
    nodes = entries = 0
    for tree in range(len(seeds)):
        roots[tree], scratch.random[0] = nodes, seeds[tree]
        for feature in range(rules.width):
            scratch.features[feature] = feature
        size = _draw_rows(weights, units, rules.draws, scratch, seen[tree])
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4] = nodes, 0, size, 0, 0
        nodes, top = nodes + 1, 1
        while top:
            top -= 1
            at, start, stop = stack[top, 0], stack[top, 1], stack[top, 2]
            depth, constant = stack[top, 3], stack[top, 4]
            kinds, weight, squares = _weigh_classes(labels, scratch, start, stop)
            split = (0.0, NO_SPLIT, np.inf, False, stop, constant)
            if kinds > 1 and depth < rules.deepest and stop - start >= 2 * rules.least:
                node = (stop - start, weight, squares, rules.least, kinds)
                if table is not None:
                    split = table_split(table, labels, rules, scratch, start, stop, constant, node)
                if columns is not None:
                    split = ranked_split(columns, labels, rules, scratch, start, stop, constant, node)
            purity, feature, thresholds[at], missing_right[at], middle, constant = split
            features[at], children[at], starts[at] = 0, at, entries
            if feature != NO_SPLIT:
                features[at], children[at] = feature, nodes
                gains[feature] += purity - squares / weight
                stack[top, 0], stack[top, 1], stack[top, 2] = nodes + 1, middle, stop
                stack[top + 1, 0], stack[top + 1, 1], stack[top + 1, 2] = nodes, start, middle
                stack[top, 3] = stack[top + 1, 3] = depth + 1
                stack[top, 4] = stack[top + 1, 4] = constant
                nodes, top = nodes + 2, top + 2
            whole = weight * (1 + rules.smoothing / (stop - start))
            for label in scratch.present[:kinds]:
                if feature == NO_SPLIT:
                    classes[entries], shares[entries] = label, scratch.totals[label] / whole
                    entries += 1
                scratch.totals[label] = 0.0
            stops[at] = entries
    roots[len(seeds)] = nodes
    return entries
