"""The best split of one node on one feature.

A key is a row's rank in the feature, shifted above the row's number, so that sorting keys sorts rows.
The zeros of a sparse column get no keys, and every step costs time in proportion to the keys alone,
however many classes there are.
"""

from typing import Any

from wayprint.learners.ranks import MISSING
from wayprint.runtime import vectors
from wayprint.runtime.kernels import inline

ROW = 2**32 - 1
LANES = 16
MOST_BUCKETS = 2048
_FEW = 64


@inline
def _first_at_least(ordered: Any, low: int, high: int, value: Any) -> int:
    while low < high:
        middle = (low + high) >> 1
        if ordered[middle] < value:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def gather(columns: Any, feature: int, rows: Any, start: int, stop: int, places: Any, keys: Any) -> Any:
    """Write the keys of ``rows[start:stop]``. Return their count, and the rank of the rows without one."""
    ranks, listed = columns.ranks, columns.rows
    first, last = columns.starts[feature], columns.starts[feature + 1] - 1
    if len(listed) == 0:
        for i in range(start, stop):
            row = rows[i]
            keys[i - start] = (int(ranks[first + row]) << 32) | row
        return stop - start, MISSING
    count = 0
    if 32 * (stop - start) < last - first:
        for i in range(start, stop):
            first = _first_at_least(listed, first, last, rows[i])
            keys[count] = (int(ranks[first]) << 32) | rows[i]
            count += listed[first] == rows[i]
    else:
        for i in range(first, last):
            keys[count] = (int(ranks[i]) << 32) | listed[i]
            count += (start <= places[listed[i]]) & (places[listed[i]] < stop)
    return count, int(ranks[last]) if count < stop - start else MISSING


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
def halve(keys: Any, count: int, low: int, high: int, cut: int, spare: Any) -> None:
    """Order the keys as if the ranks up to ``cut`` were all ``low``, and the rest ``high``."""
    front, back = 0, count - 1
    for i in range(count):
        row, lower = keys[i] & ROW, keys[i] >> 32 <= cut
        spare[front], spare[back] = (low << 32) | row, (high << 32) | row
        if front == back and lower:
            spare[front] = (low << 32) | row
        front, back = front + lower, back - 1 + lower
    for i in range(count):
        keys[i] = spare[i]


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
            buckets[((keys[i] >> 32) - low >> shift) & mask] += 1
        total = 0
        for bucket in range(mask + 1):
            buckets[bucket], total = total, total + buckets[bucket]
        for i in range(count):
            bucket = ((spare[i] >> 32) - low >> shift) & mask
            keys[buckets[bucket]] = spare[i]
            buckets[bucket] += 1
        shift += digit


@inline
def sweep(
    keys: Any,
    counts: Any,
    zero: int,
    step: int,
    node: Any,
    labels: Any,
    weights: Any,
    totals: Any,
    moved: Any,
) -> Any:
    """Move rows to one side in the order of their keys, up or down by ``step``, as far as the zeros.

    ``counts`` holds the number of known keys, and of the missing ones after them that move first. Return
    the best purity (the sum over both sides of squared class weights over weight, which rises as Gini
    impurity falls), the ranks on either side of that cut, and the weight moved by then.
    """
    known, missing = counts
    size, weight, squares, least = node
    moved_weight = moved_squares = crossed = 0.0
    best, best_weight, inner, outer = 0.0, 0.0, 0, 0
    first = 0 if step > 0 else known - 1
    done = 0
    while done < min(known + missing, size - least):
        turn = done - missing
        key = keys[known + done] if turn < 0 else keys[first + step * turn]
        rank, row = key >> 32, key & ROW
        if turn >= 0 and step * rank >= step * zero:
            break
        label, added = labels[row], weights[row]
        moved_squares += added * (2 * moved[label] + added)
        moved[label] += added
        crossed += added * totals[label]
        moved_weight += added
        done += 1
        if turn < 0 or done < least:
            continue
        following = keys[first + step * (turn + 1)] >> 32 if turn + 1 < known else zero
        following = min(following, zero) if step > 0 else max(following, zero)
        rest = weight - moved_weight
        if following != rank and rest > 0:
            purity = moved_squares / moved_weight + (squares - 2 * crossed + moved_squares) / rest
            if purity > best:
                best, best_weight, inner, outer = purity, moved_weight, rank, following
    for i in range(done):
        moved[labels[keys[known + i if i < missing else first + step * (i - missing)] & ROW]] = 0.0
    return best, min(inner, outer), max(inner, outer), best_weight
