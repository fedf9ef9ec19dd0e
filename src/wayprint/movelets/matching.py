"""Where movelets match tracks."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wayprint.movelets.alignment import Windows, best_offset, make_windows
from wayprint.movelets.lanes import LANES, first_lane
from wayprint.movelets.points import NOMINAL, SLACK, Points, maybe_within, window_sums
from wayprint.runtime.blocks import BLOCK_NANOSECONDS, run_blocks, spans
from wayprint.runtime.kernels import uncounted_kernel
from wayprint.runtime.vectors import store

# So many points stay in the processor's cache while every movelet passes over them.
_POINTS_A_BLOCK = 4096
_NANOSECONDS_A_POINT = 1.0


class Patterns(NamedTuple):
    """Movelet ``i`` has the points ``offsets[i]:offsets[i + 1]``, and NaN thresholds for unused aspects."""

    points: Points
    offsets: NDArray[np.int64]
    thresholds: NDArray[np.float64]


def locate(patterns: Patterns, values: Any, offsets: Any, n_jobs: int | None) -> sparse.csr_array:
    """For each track and each movelet that matches it, one more than the offset at which it does."""
    count, blocks = len(patterns.thresholds), []
    if count == 0 or len(offsets) == 1:
        return sparse.csr_array((len(offsets) - 1, count), dtype=np.int32)
    sizes = np.diff(offsets).clip(min=16)  # few tracks in a block keep its result small
    for first, stop in spans(sizes, _POINTS_A_BLOCK):
        cost = _NANOSECONDS_A_POINT * (offsets[stop] - offsets[first] + 100)
        size = int(4 * BLOCK_NANOSECONDS / cost) + 1
        blocks += [(first, stop, start, min(start + size, count)) for start in range(0, count, size)]
    shared = {"patterns": patterns, "values": values, "offsets": offsets}
    parts = run_blocks(_locate_block, blocks, task="Matching movelets", n_jobs=n_jobs, **shared)
    rows: dict[int, list[Any]] = {}
    for part, block in zip(parts, blocks, strict=True):
        rows.setdefault(block[0], []).append(part)
    return sparse.vstack([sparse.hstack(row, format="csr") for row in rows.values()], format="csr")


def align(patterns: Patterns, movelet: int, values: Any, offsets: Any) -> tuple[Any, NDArray[np.bool_]]:
    """The offset at which one movelet fits each track best, or -1, and whether it matches there."""
    block = (0, len(offsets) - 1, movelet, movelet + 1)
    anywhere = patterns._replace(thresholds=patterns.thresholds + np.inf)
    best, matched = (_offsets(block, each, values, offsets)[0] for each in (anywhere, patterns))
    return best - 1, matched > 0


def _locate_block(block: tuple[int, int, int, int], patterns: Patterns, values: Any, offsets: Any) -> Any:
    found = _offsets(block, patterns, values, offsets)
    cells = np.flatnonzero(found != 0)
    movelets, tracks = (part.astype(np.int32) for part in np.divmod(cells, found.shape[1]))
    return sparse.csr_array((found.ravel()[cells], (tracks, movelets)), shape=found.shape[::-1])


def _offsets(block: tuple[int, int, int, int], patterns: Patterns, values: Any, offsets: Any) -> Any:
    first, stop, first_movelet, last_movelet = block
    values, offsets = values[:, offsets[first] : offsets[stop]], offsets[first : stop + 1] - offsets[first]
    lengths, aspects = np.diff(offsets), len(patterns.points.kinds)
    targets = np.full((len(values), values.shape[1] + LANES + lengths.max(initial=0)), np.nan)
    targets[:, : values.shape[1]] = values
    found = np.zeros((last_movelet - first_movelet, len(lengths)), np.int32)
    owners = np.repeat(np.arange(len(lengths)), lengths)
    windows = make_windows(aspects, lengths.max(initial=0))
    _match(patterns, first_movelet, targets, offsets, owners, windows, np.empty(aspects, np.int64), found)
    return found


@uncounted_kernel
def _match(
    patterns: Patterns,
    first: int,
    targets: Any,
    offsets: Any,
    owners: Any,
    windows: Windows,
    aspects: Any,
    found: Any,
) -> None:
    """Only a track with a window that is near in every aspect can match, and few have one."""
    source, longest = patterns.points, targets.shape[1] - len(owners) - LANES
    for movelet in range(first, first + len(found)):
        point, thresholds = patterns.offsets[movelet], patterns.thresholds[movelet]
        length, size, at = patterns.offsets[movelet + 1] - point, 0, 0
        for aspect in range(len(thresholds)):
            if not np.isnan(thresholds[aspect]):
                aspects[size] = aspect
                size += 1
        while at < len(owners) and length <= longest:
            near = np.uint64(2**LANES - 1)
            for slot in range(size):
                limit = thresholds[aspects[slot]] ** 2 * length * SLACK
                if source.kinds[aspects[slot]] == NOMINAL:  # whole sums, and the threshold is strict
                    limit = max(limit - 0.5, 0.0)
                near &= maybe_within(source, aspects[slot], point, length, targets, at, 1, limit)
                if not near:
                    break
            if not near:
                at += LANES
                continue
            track = owners[at + first_lane(near)]
            start, at = offsets[track], offsets[track + 1]
            count = at - start - length + 1
            if count <= 0:
                continue
            for slot in range(size):
                for offset in range(0, count, LANES):
                    sums = window_sums(source, aspects[slot], point, length, targets, start + offset, 1)
                    store(windows.sums[slot], offset, sums)
            offset, covered = best_offset(windows, size, count), True
            for slot in range(size):
                distance, threshold = np.sqrt(windows.sums[slot, offset] / length), thresholds[aspects[slot]]
                covered &= distance < threshold or distance == 0 or threshold == np.inf
            found[movelet - first, track] = offset + 1 if covered else 0
