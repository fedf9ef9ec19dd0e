"""Units: the sets of tracks that stay together on one side of every split."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from wayprint.runtime.errors import check_choice
from wayprint.trajectories import Trajectories

KEEP_TOGETHER = ("groups", "duplicates", "none")


def units(
    tracks: Trajectories, codes: NDArray[np.int64], keep_together: str = "groups", time_blocks: int = 5
) -> NDArray[np.int64]:
    """Number each track's unit. Tracks that share a group, or are identical, share a unit.

    A class with a single group could never be both learned and tested, so its tracks are cut into
    ``time_blocks`` runs in order of time.
    """
    check_choice("keep_together", keep_together, KEEP_TOGETHER)
    if keep_together == "none":
        return np.arange(len(tracks))
    twins = number_in_order(tracks.fingerprints)
    if keep_together == "duplicates":
        return twins
    groups = group_numbers(tracks)
    starts = np.arange(len(tracks)) if tracks.times is None else tracks.times[tracks.offsets[:-1]]
    for code in single_group_classes(tracks, codes):
        members = np.flatnonzero(codes == code)
        members = members[np.argsort(starts[members], kind="stable")]
        groups[members] = groups.max() + 1 + np.arange(len(members)) * time_blocks // len(members)
    # Each track links its group to its set of twins.
    size = len(tracks) + groups.max() + 1
    links = coo_array((np.ones(len(tracks)), (twins, len(tracks) + groups)), shape=(size, size))
    return number_in_order(connected_components(links, directed=False)[1][twins])


def single_group_classes(tracks: Trajectories, codes: NDArray[np.int64]) -> NDArray[np.int64]:
    """The classes that have several tracks, all in one group."""
    pairs = np.unique(codes * len(tracks) + group_numbers(tracks))
    return np.flatnonzero((np.bincount(pairs // len(tracks)) == 1) & (np.bincount(codes) > 1))


def group_numbers(tracks: Trajectories) -> NDArray[np.int64]:
    """Number the groups. A track without one is a group by itself."""
    return number_in_order([track if group is None else group for track, group in enumerate(tracks.groups)])


def number_in_order(values: Any) -> NDArray[np.int64]:
    """Number distinct values by first appearance, so that a split does not depend on how they are spelled."""
    numbers: dict[Any, int] = {}
    return np.array([numbers.setdefault(value, len(numbers)) for value in values], dtype=np.int64)
