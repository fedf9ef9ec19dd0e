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


class Spill:
    """Takes points in any order, and gives them back track by track, each track in the order of its rows.

    About ``size`` points are in memory at a time, or all of them if that is ``None``.
    """

    def __init__(self, size: int | None) -> None:
        self.size = size
        self._held = _Heap()
        self._file: IO[bytes] | None = None
        # Each run's number of rows, and the place and type of each of its columns.
        self._runs: list[tuple[int, dict[Any, tuple[int, Any]]]] = []

    def add(self, points: Points) -> None:
        self._held.add(points)
        if self.size is not None and self._held.count >= self.size:
            self._write()
        elif self._held.count > limits.MOST_POINTS_IN_MEMORY:
            raise InputError(
                f"There are more than {limits.MOST_POINTS_IN_MEMORY:,} points, the limit for reading them at "
                "once. Train on a part; predict, features and read_batches have no such limit."
            )

    def _write(self) -> None:
        points, places = self._held.by_track(), {}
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
        self._runs.append((len(points["track"]), places))

    def batches(self, sizes: NDArray[np.int64]) -> Iterator[Points]:
        """The points of consecutive whole tracks, given each track's size."""
        if self._file is None or self.size is None:
            yield self._held.by_track()
            return
        if self._held.count:
            self._write()
        tracks = np.flatnonzero(sizes)
        opens = np.diff((np.cumsum(sizes) - sizes)[tracks] // self.size, prepend=-1) > 0
        firsts = np.append(tracks[opens], len(sizes))
        cuts = [np.searchsorted(self._read(places["track"], 0, rows), firsts) for rows, places in self._runs]
        for starts, stops in pairwise(np.transpose(cuts).tolist()):
            for (_, places), start, stop in zip(self._runs, starts, stops, strict=True):
                if start < stop:
                    self._held.add({key: self._read(place, start, stop) for key, place in places.items()})
            yield self._held.by_track()

    def _read(self, place: tuple[int, Any], start: int, stop: int) -> NDArray[Any]:
        assert self._file is not None
        offset, dtype = place
        self._file.seek(offset + start * dtype.itemsize)
        return np.frombuffer(self._file.read((stop - start) * dtype.itemsize), dtype)

    def close(self) -> None:
        if self._file is not None:
            with suppress(OSError):  # a full disk was reported when it was met
                self._file.close()


class _Heap:
    """Columns that grow in place, so that points which come in order are never copied again."""

    def __init__(self) -> None:
        self.count = 0
        self._columns: Points = {}

    def add(self, points: Points) -> None:
        columns, start, stop = self._columns, self.count, self.count + len(points["track"])
        for key in [key for key in points if key not in columns]:  # "time" comes before "month_first"
            columns[key] = np.empty(start, points[key].dtype)
            columns[key][:] = _filler(key, {name: values[:start] for name, values in columns.items()})
        for key, values in columns.items():
            if len(values) < stop:
                values.resize(stop + stop // 8, refcheck=False)
            values[start:stop] = points[key] if key in points else _filler(key, points)
        self.count = stop

    def by_track(self) -> Points:
        """Hand over all the points, with those of each track together."""
        points, self._columns = self._columns, {}
        for values in points.values():
            values.resize(self.count, refcheck=False)
        self.count = 0
        if (points["track"][1:] < points["track"][:-1]).any():
            places = _places(points["track"])
            for key, values in points.items():
                points[key] = np.empty_like(values)
                points[key][places] = values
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


def _filler(key: Any, points: Points) -> Any:
    """What stands for a column that these points lack and others have."""
    if key == "month_first" and "time" in points:
        return points["time"]
    return {"track": 0, "local": False, "segment": 0, "label": -1}.get(key, np.nan)
