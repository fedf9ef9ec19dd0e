"""The best split of one node on one feature.

A key is a row's rank in the feature, shifted above the row's number, so that sorting keys sorts rows.
The zeros of a sparse column get no keys, and cost no time. The purity of a split is the sum over both
sides of the squared weights of the classes over their sum, which rises as Gini impurity falls.

Indices are unsigned where it counts, which spares Numba's test for negative ones.
"""

from typing import Any

import numpy as np

from wayprint.learners.ranks import MISSING
from wayprint.learners.scratch import LANES, MOST_BUCKETS
from wayprint.runtime import vectors
from wayprint.runtime.kernels import inline

ROW = 2**32 - 1
_FEW = 24


@inline
def _first_at_least(ordered: Any, low: int, high: int, value: Any) -> int:
    """The first position from ``low`` whose item is at least the value, or ``high``, which must exist."""
    size = high - low + 1
    while size > 1:
        half = size >> 1
        low += half * (ordered[np.uint64(low + half - 1)] < value)
        size -= half
    return low


@inline
def gather(columns: Any, feature: int, rows: Any, start: int, stop: int, places: Any, keys: Any) -> Any:
    """Write the keys of ``rows[start:stop]``. Return their count, and the rank of the rows without one."""
    ranks, listed = columns.ranks, columns.rows
    first, last = columns.starts[feature], columns.starts[feature + 1] - 1
    if len(listed) == 0:
        for i in range(stop - start):
            row = rows[np.uint64(start + i)]
            keys[i] = (np.int64(ranks[np.uint64(first + row)]) << 32) | row
        return stop - start, MISSING
    count: Any = 0
    if 32 * (stop - start) < last - first:
        for row in rows[start:stop]:
            first = _first_at_least(listed, first, last, row)
            keys[count] = (np.int64(ranks[first]) << 32) | row
            count += listed[first] == row
    else:
        for i in range(np.uint64(first), np.uint64(last)):
            keys[np.uint64(count)] = (np.int64(ranks[i]) << 32) | listed[i]
            count += np.uint64(places[listed[i]] - start) < np.uint64(stop - start)
    return count, np.int64(ranks[last]) if count < stop - start else MISSING


@inline
def set_missing_aside(keys: Any, count: int, zero: int) -> Any:
    """Move the keys of missing values to the end. Return how many others there are, and their range."""
    low, high = zero, 0
    for i in range(count):
        low, high = min(low, keys[i] >> 32), max(high, keys[i] >> 32)
    known = count
    if high == MISSING:
        known, high = 0, 0
        for i in range(count):
            key = keys[i]
            if key >> 32 != MISSING:
                keys[i], keys[known] = keys[known], key
                known, high = known + 1, max(high, key >> 32)
    return known, low, high if zero == MISSING else max(high, zero)


@inline
def cut_at(values: Any, first: int, low: int, high: int, share: float) -> Any:
    """The threshold this share of the way between two ranks' values, and the last rank that it covers."""
    below, above = values[first + low], values[first + high]
    threshold = below * (1 - share) + above * share
    if not below <= threshold < above:  # they are neighbouring floats, or infinite
        threshold = below
    cut = _first_at_least(values, first + low, first + high, threshold)
    return threshold, cut - first - (values[cut] > threshold)


@inline
def sort(keys: Any, count: int, low: int, high: int, spare: Any, buckets: Any) -> None:
    """Sort the keys by rank, without a branch that depends on them."""
    if count <= _FEW:  # a key's place is the number of smaller keys
        for first in range(0, count, LANES):
            some, smaller = vectors.load(keys, first, LANES), vectors.full(0, LANES)
            for i in range(count):
                spare[i] = keys[i]
                smaller = vectors.where(some > keys[i], smaller + 1, smaller)
            vectors.store(buckets, first, smaller)
        for i in range(count):
            keys[buckets[i]] = spare[i]
        return
    bits = 1
    while (high - low) >> bits:
        bits += 1
    digit = bits if 1 << bits <= min(4 * count, MOST_BUCKETS) else (bits + 1) >> 1
    mask, shift = (1 << digit) - 1, 0
    while shift < bits:
        for bucket in range(mask + 1):
            buckets[bucket] = 0
        for i in range(count):
            spare[i] = keys[i]
            buckets[np.uint64(((keys[i] >> 32) - low >> shift) & mask)] += 1
        total = 0
        for bucket in range(mask + 1):
            buckets[bucket], total = total, total + buckets[bucket]
        for i in range(count):
            own = np.uint64(((spare[i] >> 32) - low >> shift) & mask)
            keys[np.uint64(buckets[own])] = spare[i]
            buckets[own] += 1
        shift += digit


@inline
def sweep(
    keys: Any, known: int, missing: int, zero: int, step: int, node: Any, tally: Any, best: float
) -> Any:
    """Move rows to one side in the order of their keys, up or down by ``step``, as far as the zeros.

    The ``missing`` keys, which follow the known ones, move first. If a cut is purer than ``best``, return
    its purity, the ranks on either side of it, and the weight moved by then.
    """
    size, weight, squares, least, kinds = node
    labels, weights, totals, moved, present = tally
    moved_weight = moved_squares = crossed = best_weight = 0.0
    at, inner, outer = 0 if step > 0 else known - 1, 0, 0
    for turn in range(-missing, min(known, size - least - missing)):
        key = keys[np.uint64(at if turn >= 0 else known - 1 - turn)]
        rank, row = key >> 32, key & ROW
        if turn >= 0 and step * rank >= step * zero:
            break
        label, added = labels[row], weights[row]
        moved_squares += added * (2 * moved[label] + added)
        moved[label] += added
        crossed += added * totals[label]
        moved_weight += added
        at += step * (turn >= 0)
        rest = weight - moved_weight
        scaled = moved_squares * rest + (squares - 2 * crossed + moved_squares) * moved_weight
        if scaled > best * moved_weight * rest and rest > 0 and turn >= max(0, least - missing) - 1:
            following = keys[at] >> 32 if turn + 1 < known else zero
            if following != rank:
                best, best_weight, inner = scaled / (moved_weight * rest), moved_weight, rank
                outer = min(following, zero) if step > 0 else max(following, zero)
    for label in present[:kinds]:
        moved[label] = 0.0
    return best, min(inner, outer), max(inner, outer), best_weight


@inline
def try_cut(keys: Any, known: int, missing: int, cut: int, step: int, node: Any, tally: Any) -> Any:
    """The purity and the weight moved for one cut, which needs no order among the keys."""
    size, weight, _, least, kinds = node
    labels, weights, totals, moved, present = tally
    count = 0
    for i in range(known + missing):
        row, goes = keys[i] & ROW, ((keys[i] >> 32 <= cut) == (step > 0)) | (i >= known)
        moved[labels[row]] += weights[row] * goes
        count += goes
    moved_weight = moved_squares = rest_squares = 0.0
    for label in present[:kinds]:
        moved_weight += moved[label]
        moved_squares += moved[label] * moved[label]
        rest_squares += (totals[label] - moved[label]) * (totals[label] - moved[label])
        moved[label] = 0.0
    if min(count, size - count) < least or moved_weight >= weight:
        return 0.0, 0.0
    return moved_squares / moved_weight + rest_squares / (weight - moved_weight), moved_weight
