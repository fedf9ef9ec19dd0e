"""The split of a node on dense rows, with one cut for each feature that is tried.

That serves random cuts and binary features. Neither needs an order among the rows, so eight features are
tried at once, one in each lane.
"""

from typing import Any

import numpy as np

from wayprint.learners.scratch import LANES, NO_SPLIT, draw_feature, uniform
from wayprint.learners.trees import goes_right
from wayprint.runtime.kernels import inline
from wayprint.runtime.vectors import bits, full, load, maximum, minimum, store, where


@inline
def _cuts(values: Any, size: int, shares: Any, sides: Any) -> Any:
    """Thresholds so far from the least value to the greatest, and where missing values go right.

    With them come the bits of the lanes that have missing values, and of those that vary at all.
    """
    low, high, gaps = full(np.inf, LANES), full(-np.inf, LANES), full(0.0, LANES) > 0.0
    for i in range(size):
        value = load(values, i * LANES, LANES)
        low, high, gaps = minimum(value, low), maximum(value, high), gaps | (value != value)
    cuts = low * (1.0 - shares) + high * shares
    cuts = where((low <= cuts) & (cuts < high), cuts, low)  # they may be neighbouring floats, or infinite
    alone = gaps & (low == high)  # only being missing tells these rows apart
    return where(alone, np.inf, cuts), alone | (sides < 0.5), bits(gaps), bits(alone | (low < high))


@inline
def _purities(labels: Any, scratch: Any, rows: Any, cuts: Any, missing_right: Any, node: Any) -> Any:
    """The purity of each lane's cut, or 0 where a side is too small, and the weight on its right."""
    size, _, _, least, kinds = node
    moved, zero = scratch.moved, full(0.0, LANES)
    count = right = right_squares = left = left_squares = zero
    for i in range(size):
        value, own = load(scratch.values, i * LANES, LANES), labels[rows[i]] * LANES
        goes = (value > cuts) | ((value != value) & missing_right)
        store(moved, own, load(moved, own, LANES) + where(goes, scratch.weights[rows[i]], zero))
        count += where(goes, 1.0, zero)
    for label in scratch.present[:kinds]:
        gone = load(moved, label * LANES, LANES)
        rest = scratch.totals[label] - gone
        right, right_squares = right + gone, right_squares + gone * gone
        left, left_squares = left + rest, left_squares + rest * rest
        store(moved, label * LANES, zero)
    allowed = (count >= least) & (count <= size - least) & (left > 0.0)
    return where(allowed, left_squares / left + right_squares / right, zero), right


@inline
def table_split(
    table: Any, labels: Any, rules: Any, scratch: Any, start: int, stop: int, constant: int, node: Any
) -> Any:
    """Try random features, and part the rows by the best; see ``growing._grow``."""
    rows, features, picked, lanes = scratch.rows[start:stop], scratch.features, scratch.keys, scratch.lanes
    best, chosen, threshold, missing_right = 0.0, NO_SPLIT, np.inf, np.bool_(False)
    turn, tries, weight = constant, rules.tries, node[1]
    while turn < len(features) and (tries > 0 or chosen == NO_SPLIT) and best < weight:
        count = min(len(features) - turn, tries if 0 < tries < LANES else LANES)
        for lane in range(count):
            picked[lane] = draw_feature(features, turn + lane, scratch.random)
            lanes[0, lane] = uniform(scratch.random) if rules.random_cuts else 0.5
            lanes[1, lane] = uniform(scratch.random)
        for i in range(len(rows)):
            row = rows[i]
            for lane in range(LANES):
                scratch.values[i, lane] = table[row, np.uint64(picked[lane])]
        shares, sides = load(lanes, 0, LANES), load(lanes, LANES, LANES)
        cuts, rightwards, gaps, varying = _cuts(scratch.values, len(rows), shares, sides)
        if varying:
            purities, rights = _purities(labels, scratch, rows, cuts, rightwards, node)
            store(lanes, LANES, cuts)
            store(lanes, 2 * LANES, purities)
            store(lanes, 3 * LANES, rights)
        for lane in range(count):
            if not varying >> lane & 1:
                features[turn + lane], features[constant] = features[constant], picked[lane]
                constant += 1
            elif lanes[2, lane] > best and (tries > 0 or chosen == NO_SPLIT):
                best, chosen, threshold = lanes[2, lane], picked[lane], lanes[1, lane]
                heavier = 2 * lanes[3, lane] > weight
                missing_right = bits(rightwards) >> lane & 1 == 1 if gaps >> lane & 1 else heavier
        turn, tries = turn + count, tries - count
    kept = gone = np.uint64(0)
    for row in rows[: 0 if chosen == NO_SPLIT else len(rows)]:
        goes = goes_right(np.float64(table[row, np.uint64(chosen)]), threshold, missing_right)
        rows[kept], scratch.spare[gone] = row, row
        kept, gone = kept + np.uint64(not goes), gone + np.uint64(goes)
    for i in range(gone):
        rows[kept + i] = scratch.spare[i]
    return best, chosen, threshold, missing_right, start + np.int64(kept), constant
