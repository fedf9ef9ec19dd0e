"""Growing decision trees on ranked columns, by Gini impurity."""

from typing import Any, NamedTuple

import numpy as np

from wayprint.learners.ranks import MISSING, Columns
from wayprint.learners.splitting import (
    LANES,
    MOST_BUCKETS,
    ROW,
    cut_at,
    gather,
    set_missing_aside,
    sort,
    sweep,
    try_cut,
)
from wayprint.learners.trees import LEAF, Trees
from wayprint.runtime.kernels import inline, uncounted_kernel


class Rules(NamedTuple):
    """How to grow. ``draws`` is the size of the bootstrap sample, or 0 for all rows."""

    classes: int
    draws: int
    tries: int
    least: int
    deepest: int
    random_cuts: bool


class _Scratch(NamedTuple):
    rows: Any
    places: Any
    features: Any
    keys: Any
    spare: Any
    buckets: Any
    weights: Any
    totals: Any
    moved: Any
    present: Any
    stack: Any
    random: Any


def grow(seeds: Any, columns: Columns, labels: Any, weights: Any, units: Any, rules: Rules) -> Any:
    """Grow one tree a seed. Return them, the purity gained on each feature, and the rows that each saw.

    The bootstrap draws ``units``, numbered from 0: all rows of a unit are in a sample, or none.
    """
    count, width = len(labels), len(columns.starts) - 1
    scratch = _Scratch(
        rows=np.empty(count, np.uint32),
        places=np.empty(count, np.int32),
        features=np.empty(width, np.int64),
        keys=np.zeros(count + LANES, np.int64),
        spare=np.empty(count, np.int64),
        buckets=np.empty(MOST_BUCKETS, np.int64),
        weights=np.empty(count),
        totals=np.zeros(rules.classes),
        moved=np.zeros(rules.classes),
        present=np.empty(rules.classes + 1, np.uint32),
        stack=np.empty((count + 1, 5), np.int64),
        random=np.empty(1, np.uint64),
    )
    trees = Trees.with_room(len(seeds), count)
    gains, seen = np.zeros(width), np.empty((len(seeds), count), bool)
    _grow(seeds, columns, labels.astype(np.uint32), weights, units, rules, scratch, trees.arrays, gains, seen)
    return trees.trimmed(), gains, seen


@inline
def _uniform(random: Any) -> float:
    """SplitMix64, as a number in [0, 1)."""
    random[0] += np.uint64(0x9E3779B97F4A7C15)
    z = random[0]
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((z ^ (z >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53


@inline
def _draw_rows(weights: Any, units: Any, draws: int, scratch: Any) -> int:
    times, choices, size = scratch.spare, 0, 0
    for row in range(len(units)):
        times[row] = draws == 0
        choices = max(choices, units[row] + 1)
    for _ in range(draws):
        times[int(_uniform(scratch.random) * choices)] += 1
    for row in range(len(units)):
        scratch.weights[row] = weights[row] * times[units[row]] if units[row] >= 0 else 0.0
        scratch.rows[size], scratch.places[row] = row, size if scratch.weights[row] > 0 else -1
        size += scratch.weights[row] > 0
    return size


@inline
def _best_split(
    columns: Any, labels: Any, rules: Any, scratch: Any, start: int, stop: int, constant: int, node: Any
) -> Any:
    """Try random features. The first ``constant`` of ``scratch.features`` are known not to vary here."""
    rows, places, features, keys, spare, buckets, weights, totals, moved, present, _, random = scratch
    weight, tally = node[1], (labels, weights, totals, moved, present)
    best, chosen, bounds, missing_left = 0.0, LEAF, (0, MISSING, 0.0), False
    tries = rules.tries
    for turn in range(constant, len(features)):
        if (tries <= 0 and chosen != LEAF) or best >= weight:  # nothing beats two pure sides
            break
        tries -= 1
        pick = turn + int(_uniform(random) * (len(features) - turn))
        feature = features[pick]
        features[pick], features[turn] = features[turn], feature
        count, zero = gather(columns, feature, rows, start, stop, places, keys)
        known, low, high = set_missing_aside(keys, count, zero)
        if low > high or (low == high and known == count):
            features[turn], features[constant] = features[constant], feature
            constant += 1
            continue
        first, share, middle = columns.value_starts[feature], 0.5, low
        one_cut = low < high and (rules.random_cuts or (low + 1 == high and known == count))
        if not one_cut:
            sort(keys, known, low, high, spare, buckets)
        elif rules.random_cuts:
            share = _uniform(random)
            middle = cut_at(columns.values, first, low, high, share)[1]
        # Up or down towards the zeros, with the missing values or without.
        for way in range(1 if zero == MISSING and known == count else 4):
            step, missing = 1 - (way & 2), (count - known) * (way & 1)
            if (way & 1 and missing == 0) or (step < 0 and zero == MISSING):
                continue
            if not one_cut:
                purity, below, above, side = sweep(keys, known, missing, zero, step, node, tally, best)
            elif (step > 0) == (zero > middle):
                below, above = low, high
                purity, side = try_cut(keys, known, missing, middle, step, node, tally)
            else:
                continue
            if purity > best:
                best, chosen, bounds = purity, feature, (below, above, share)
                # Where training saw none missing, they follow the heavier side.
                missing_left = (step > 0) == (missing > 0 if known < count else 2 * side > weight)
    below, above, share = bounds
    threshold, cut = np.inf, MISSING - 1  # parts the missing values from all others
    if above != MISSING:
        threshold, cut = cut_at(columns.values, columns.value_starts[chosen], below, above, share)
    return best, chosen, threshold, cut, missing_left and above != MISSING, constant


@inline
def _partition(columns: Any, scratch: Any, start: int, stop: int, split: Any) -> int:
    """Put the rows that go left first, keeping their order, and return where the others start."""
    feature, cut, missing_left = split
    rows, places, keys, spare = scratch.rows, scratch.places, scratch.keys, scratch.spare
    count, zero = gather(columns, feature, rows, start, stop, places, keys)
    middle, right, key = start, 0, 0
    for i in range(np.uint64(start), np.uint64(stop)):
        row, rank = rows[i], zero
        if key < count and keys[key] & ROW == row:
            rank, key = keys[key] >> 32, key + 1
        left = (rank <= cut) | ((rank == MISSING) & missing_left)
        rows[np.uint64(middle)], spare[np.uint64(right)], places[row] = row, row, middle
        middle, right = middle + left, right + 1 - left
    for i in range(right):
        rows[middle + i], places[spare[i]] = spare[i], middle + i
    return middle


@uncounted_kernel
def _grow(
    seeds: Any,
    columns: Any,
    labels: Any,
    weights: Any,
    units: Any,
    rules: Any,
    scratch: Any,
    trees: Any,
    gains: Any,
    seen: Any,
) -> None:
    roots, features, thresholds, missing_left, rights, starts, leaf_classes, leaf_weights = trees
    stack, totals, present = scratch.stack, scratch.totals, scratch.present
    nodes = entries = 0
    for tree in range(len(seeds)):
        roots[tree], scratch.random[0] = nodes, seeds[tree]
        for feature in range(len(gains)):
            scratch.features[feature] = feature
        size = _draw_rows(weights, units, rules.draws, scratch)
        for row in range(len(labels)):
            seen[tree, row] = scratch.weights[row] > 0
        stack[0, 0], stack[0, 1], stack[0, 2], stack[0, 3], stack[0, 4] = 0, size, 0, 0, -1
        top = 1
        while top:
            top -= 1
            start, stop, depth, constant = stack[top, 0], stack[top, 1], stack[top, 2], stack[top, 3]
            if stack[top, 4] >= 0:
                rights[stack[top, 4]] = nodes
            kinds, weight, squares = np.int64(0), 0.0, 0.0  # a literal 0 would compile the helpers twice
            for i in range(start, stop):
                row = scratch.rows[i]
                present[kinds] = labels[row]
                kinds += totals[labels[row]] == 0
                totals[labels[row]] += scratch.weights[row]
            for i in range(kinds):
                weight += totals[present[i]]
                squares += totals[present[i]] * totals[present[i]]
            features[nodes], starts[nodes] = LEAF, entries
            if kinds > 1 and depth < rules.deepest and stop - start >= 2 * rules.least:
                node = (stop - start, weight, squares, rules.least, kinds)
                purity, feature, thresholds[nodes], cut, missing_left[nodes], constant = _best_split(
                    columns, labels, rules, scratch, start, stop, constant, node
                )
                if feature != LEAF:
                    features[nodes] = feature
                    gains[feature] += purity - squares / weight
                    middle = _partition(columns, scratch, start, stop, (feature, cut, missing_left[nodes]))
                    for left in range(2):
                        stack[top, 0], stack[top, 1] = (start, middle) if left else (middle, stop)
                        stack[top, 2], stack[top, 3], stack[top, 4] = (
                            depth + 1,
                            constant,
                            -1 if left else nodes,
                        )
                        top += 1
            for i in range(kinds):
                if features[nodes] == LEAF:
                    leaf_classes[entries], leaf_weights[entries] = present[i], totals[present[i]]
                    entries += 1
                totals[present[i]] = 0.0
            nodes += 1
    roots[len(seeds)], starts[nodes] = nodes, entries
