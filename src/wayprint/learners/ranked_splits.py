"""The split of a node on ranked columns, dense or sparse."""

from typing import Any

import numpy as np

from wayprint.learners.ranks import MISSING
from wayprint.learners.scratch import NO_SPLIT, draw_feature, uniform
from wayprint.learners.splitting import ROW, cut_at, gather, set_missing_aside, sort, sweep, try_cut
from wayprint.runtime.kernels import inline


@inline
def ranked_split(
    columns: Any, labels: Any, rules: Any, scratch: Any, start: int, stop: int, constant: int, node: Any
) -> Any:
    """Try random features, and part the rows by the best; see ``growing._grow``."""
    rows, features, keys, random = scratch.rows, scratch.features, scratch.keys, scratch.random
    weight, tally = node[1], (labels, scratch.weights, scratch.totals, scratch.moved, scratch.present)
    best, chosen, bounds, missing_left = 0.0, NO_SPLIT, (np.int64(0), np.int64(MISSING), 0.0), np.bool_(False)
    tries = rules.tries
    for turn in range(constant, len(features)):
        if (tries <= 0 and chosen != NO_SPLIT) or best >= weight:  # nothing beats two pure sides
            break
        tries -= 1
        feature = draw_feature(features, turn, random)
        count, zero = gather(columns, feature, rows, start, stop, scratch.places, keys)
        known, low, high = set_missing_aside(keys, count, zero)
        if low > high or (low == high and known == count):
            features[turn], features[constant] = features[constant], feature
            constant += 1
            continue
        first, share, middle = columns.value_starts[feature], 0.5, low
        one_cut = low < high and (rules.random_cuts or (low + 1 == high and known == count))
        if not one_cut:
            sort(keys, known, low, high, scratch.spare, scratch.buckets)
        elif rules.random_cuts:
            share = uniform(random)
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
    if chosen == NO_SPLIT:
        return best, chosen, np.inf, False, stop, constant
    below, above, share = bounds
    threshold, cut = np.inf, np.int64(MISSING - 1)  # parts the missing values from all others
    if above != MISSING:
        threshold, cut = cut_at(columns.values, columns.value_starts[chosen], below, above, share)
    missing_left = missing_left and above != MISSING
    middle = _partition(columns, scratch, start, stop, (chosen, cut, missing_left))
    return best, chosen, threshold, not missing_left, middle, constant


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
