"""Finding copies of tracks, exact and near."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from wayprint.evaluation.protocol import Protocol, crossing
from wayprint.runtime.errors import Notice, counted
from wayprint.trajectories import Trajectories
from wayprint.validation.units import number_in_order

_OUTLINE_POINTS = 8
_MOST_SEARCHED = 2000
_NEIGHBOURS = 6
_LEAST_SHARE = 0.02


def duplicates(protocol: Protocol) -> Iterator[Notice]:
    tracks = protocol.tracks
    twin = number_in_order(tracks.fingerprints)
    original = np.unique(twin, return_index=True)[1][twin]
    copies = np.flatnonzero(original != np.arange(len(tracks)))
    if len(copies) == 0:
        return

    def example(track: int) -> str:
        return " and ".join(f"{tracks.ids[t]!r} ({tracks.labels[t]})" for t in (original[track], track))

    count = counted(len(copies), "track is a copy", "tracks are copies")
    message = f"{count} of another, such as {example(copies[0])}."
    if len(conflicts := copies[protocol.codes[copies] != protocol.codes[original[copies]]]):
        message += f" Labels conflict in {len(conflicts):,}, such as {example(conflicts[0])}."
    if crossing(twin, protocol.splits).any():
        message += " Copies lie on both sides of the split, which raises the score. Remove them."
    else:
        message += " They were kept on one side of each split. Remove them if they are an accident."
    yield Notice("duplicates", message)


def near_duplicates(protocol: Protocol) -> Iterator[Notice]:
    """Warn where test tracks have a near copy in training."""
    tracks = protocol.tracks
    if not tracks.has_position:
        return
    searched = np.unique(np.concatenate([test for _, test in protocol.splits]))
    searched = searched[:: -(-len(searched) // _MOST_SEARCHED)]
    own, other = _near_copies(tracks, protocol.codes, searched)
    across = np.zeros(len(own), dtype=bool)
    for train, test in protocol.splits:
        across |= np.isin(own, test) & np.isin(other, train)
    count = len(np.unique(own[across]))
    if count >= max(2, _LEAST_SHARE * len(searched)):
        pair = " and ".join(repr(tracks.ids[side[across][0]]) for side in (own, other))
        yield Notice(
            "near_duplicates",
            f"{count / len(searched):.0%} of the test tracks have a near copy in training, such as {pair}, "
            "so the score may be too high. Name the column that tells their common source with --group.",
        )


def _near_copies(
    tracks: Trajectories, codes: NDArray[np.int64], searched: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Pairs of tracks that agree point for point, more closely than two trips on one route would."""
    steps = np.linspace(0, 1, _OUTLINE_POINTS) * (tracks.lengths[:, None] - 1)
    picked = tracks.offsets[:-1, None] + np.rint(steps).astype(np.int64)
    outlines = np.stack([axis[picked] for axis in tracks.axes], axis=2)
    size = np.linalg.norm(outlines - outlines.mean(axis=1, keepdims=True), axis=(1, 2))
    outlines = outlines.reshape(len(tracks), -1)
    # How far apart the tracks of a class usually are.
    order = np.lexsort((np.random.default_rng(0).random(len(codes)), codes))
    same = codes[order[1:]] == codes[order[:-1]]
    apart = np.linalg.norm(np.diff(outlines[order], axis=0), axis=1)[same]
    usual = np.median(apart) if len(apart) else 0.0

    gaps, others = KDTree(outlines).query(outlines[searched], k=min(_NEIGHBOURS, len(tracks)), eps=0.5)
    own = np.broadcast_to(searched[:, None], others.shape)
    extra_points = np.abs(tracks.lengths[own] - tracks.lengths[others]) / tracks.lengths[own]
    # A noisy copy keeps its number of points. One that was trimmed must lie closer.
    near = (extra_points == 0) & (gaps < 0.2 * size[own]) | (extra_points < 0.05) & (gaps < 0.02 * size[own])
    near &= (gaps < 0.1 * usual) & (tracks.lengths[own] >= _OUTLINE_POINTS)
    near &= tracks.fingerprints[own] != tracks.fingerprints[others]
    pairs = np.array([own[near], others[near]])

    def points(track: int) -> NDArray[np.float64]:
        return np.array([axis[tracks.offsets[track] : tracks.offsets[track + 1]] for axis in tracks.axes])

    return pairs[:, np.array([_is_copy(points(a), points(b)) for a, b in pairs.T], dtype=bool)]


def _is_copy(a: NDArray[np.float64], b: NDArray[np.float64]) -> bool:
    """A trimmed copy shares its points. Noise strays every way, while a second trip runs early or late."""
    if a.shape != b.shape:
        return bool(np.isin(a[0], b[0]).mean() > 0.8)
    gaps, steps = a - b, np.gradient(a, axis=1)
    along = np.square((gaps * steps).sum(axis=0)).sum()
    return bool(along <= 0.8 * np.square(gaps).sum(axis=0) @ np.square(steps).sum(axis=0))
