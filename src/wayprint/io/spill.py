"""Regrouping points by track, through a temporary file where they do not fit in memory.

Each point is written once and read once, so the time is linear however the tracks are scattered.
"""

import tempfile
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io import limits
from wayprint.io.collecting import Points
from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import uncounted_kernel
from wayprint.trajectories.container import offsets_of


class Spill:
    """Takes points in any order, and gives them back track by track, each track in the order of its rows.

    About ``size`` points are in memory at a time, or all of them if that is ``None``.
    """

    def __init__(self, size: int | None) -> None:
        self.size = size
        self._held: list[Points] = []
        self._count = 0
        self._file: IO[bytes] | None = None
        # Each run's number of rows, and the place and type of each of its columns.
        self._runs: list[tuple[int, dict[Any, tuple[int, Any]]]] = []

    def add(self, points: Points) -> None:
        self._held.append(points)
        self._count += len(points["track"])
        if self.size is not None and self._count >= self.size:
            self._write()
        elif self._count > limits.MOST_POINTS_IN_MEMORY:
            raise InputError(
                f"There are more than {limits.MOST_POINTS_IN_MEMORY:,} points, the limit for reading them at "
                "once. Train on a part; predict, features and read_batches have no such limit."
            )

    def _write(self) -> None:
        points, places = _by_track(self._held), {}
        try:
            self._file = self._file or tempfile.TemporaryFile(prefix="wayprint-")  # noqa: SIM115
            for key, values in points.items():
                places[key] = self._file.tell(), values.dtype
                self._file.write(np.ascontiguousarray(values).data)
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"Could not keep points in a temporary file ({error.strerror}). It takes about 30 bytes a "
                "point. Free some space, or set TMPDIR to a larger disk."
            ) from None
        self._runs.append((self._count, places))
        self._count = 0

    def batches(self, sizes: NDArray[np.int64]) -> Iterator[Points]:
        """The points of consecutive whole tracks, given each track's size."""
        if self._file is None or self.size is None:
            yield _by_track(self._held)
            return
        if self._held:
            self._write()
        tracks = np.flatnonzero(sizes)
        opens = np.diff((np.cumsum(sizes) - sizes)[tracks] // self.size, prepend=-1) > 0
        firsts = np.append(tracks[opens], len(sizes))
        cuts = [np.searchsorted(self._read(places["track"], 0, rows), firsts) for rows, places in self._runs]
        for starts, stops in pairwise(np.transpose(cuts).tolist()):
            spans = zip(self._runs, starts, stops, strict=True)
            yield _by_track(
                [
                    {key: self._read(place, start, stop) for key, place in places.items()}
                    for (_, places), start, stop in spans
                    if start < stop
                ]
            )

    def _read(self, place: tuple[int, Any], start: int, stop: int) -> NDArray[Any]:
        assert self._file is not None
        offset, dtype = place
        self._file.seek(offset + start * dtype.itemsize)
        return np.frombuffer(self._file.read((stop - start) * dtype.itemsize), dtype)

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):  # a full disk was reported when it was met
                self._file.close()


def _by_track(parts: list[Points]) -> Points:
    """Join the parts, emptying them as it goes, and bring each track's points together."""
    tracks = np.concatenate([part["track"] for part in parts])
    places = _places(tracks) if (tracks[1:] < tracks[:-1]).any() else None
    bounds = offsets_of([len(part["track"]) for part in parts]).tolist()
    points = {}
    # A filler needs "track" for its length, and "time" as a stand-in, so those two go last.
    for key in sorted(
        {key: 0 for part in parts for key in part}, key=lambda key: (key == "track", key == "time")
    ):
        pieces = [part.pop(key) if key in part else _filler(part, key) for part in parts]
        points[key] = np.empty(len(tracks), pieces[0].dtype)
        for piece, (start, stop) in zip(pieces, pairwise(bounds), strict=True):
            points[key][slice(start, stop) if places is None else places[start:stop]] = piece
    parts.clear()
    return points


def _places(tracks: NDArray[np.int32]) -> NDArray[np.int64]:
    """Where each point goes in a stable sort by track."""
    places, lowest = np.empty(len(tracks), np.int64), tracks.min()
    _count_off(tracks, lowest, np.zeros(tracks.max() - lowest + 2, np.int64), places)
    return places


@uncounted_kernel
def _count_off(tracks: Any, lowest: int, cursors: Any, places: Any) -> None:
    for point in range(len(tracks)):
        cursors[tracks[point] - lowest + 1] += 1
    for track in range(1, len(cursors)):
        cursors[track] += cursors[track - 1]
    for point in range(len(tracks)):
        places[point] = cursors[tracks[point] - lowest]
        cursors[tracks[point] - lowest] += 1


def _filler(part: Points, key: Any) -> NDArray[Any]:
    """A column that other parts have and this one lacks."""
    if key == "month_first" and "time" in part:
        return part["time"]
    return np.full(len(part["track"]), {"local": False, "segment": 0, "label": -1}.get(key, np.nan))
