"""Logs with one GPS fix a line, in a layout that is known beforehand, as Geolife and T-Drive publish them.

These sets come as thousands of small files, where a CSV library spends its time starting up.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io.dates import midnight
from wayprint.prepare.editing import remark_on_points, remarked
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.errors import InputError
from wayprint.runtime.kernels import inline, kernel
from wayprint.runtime.offsets import offsets_of
from wayprint.trajectories import Remark, Trajectories, concatenate

LARGEST_FILE = 2**30
_NANOSECONDS_A_BYTE = 3

_POWERS = np.array([float(f"1e{power}") for power in range(310)])
_NEWLINE, _SPACE, _MINUS, _PLUS, _POINT, _ZERO, _EXPONENT = b"\n -+.0e"


@dataclass(frozen=True)
class Layout:
    """A line as numbers with these ``separators`` between them, and which of the numbers is what.

    The date is six numbers from ``year`` on. The first ``header`` lines need not be fixes.
    """

    separators: bytes
    lon: int
    lat: int
    year: int
    other: int
    header: int = 0


def read_logs(
    files: Sequence[Path], layout: Layout, n_jobs: int | None = None
) -> tuple[Trajectories, NDArray[np.float64]]:
    """One track for each file that holds a fix, named by the file's stem, and each point's other number."""
    try:
        sizes = [file.stat().st_size for file in files]
        if max(sizes, default=0) > LARGEST_FILE:
            raise InputError(
                f"{files[sizes.index(max(sizes))]} is over 1 GB, the limit for one log. Split it."
            )
        blocks = [files[start:stop] for start, stop in spans(np.multiply(sizes, _NANOSECONDS_A_BYTE))]
        parts = list(run_blocks(_read_block, blocks, task="Reading logs", n_jobs=n_jobs, layout=layout))
    except OSError as error:
        raise InputError(f"Could not read {error.filename}: {error.strerror}.") from None
    return concatenate([tracks for tracks, _ in parts]), np.concatenate([other for _, other in parts])


def remark_on_equal_times(tracks: Trajectories) -> Trajectories:
    """Count the points that have the time of the point before."""
    equal = np.diff(np.asarray(tracks.times), prepend=np.nan) == 0
    equal[tracks.offsets[:-1]] = False
    return remark_on_points(tracks, equal, "same-time", "points at the time of the one before, kept")


def _read_block(files: Sequence[Path], layout: Layout) -> tuple[Trajectories, NDArray[np.float64]]:
    separators = np.frombuffer(layout.separators, np.uint8)
    names, tables, remarks = [], [np.empty((4, 0))], []
    for file in files:
        text = np.frombuffer(file.read_bytes().removeprefix(b"\xef\xbb\xbf") + b"\n", np.uint8)
        table, faults = _parse(
            text, separators, layout.lon, layout.lat, layout.year, layout.other, layout.header
        )
        for (count, line), code, what in zip(
            faults.tolist(),
            ("bad-row", "bad-position"),
            ("unreadable lines dropped", "points dropped for an impossible position"),
            strict=True,
        ):
            if count:
                remarks.append(Remark(code, what, count, f"line {line} of {file}"))
        if table.size == 0:
            remarks.append(Remark("empty-file", "files without a point", 1, str(file)))
            continue
        if (table[2, 1:] < table[2, :-1]).any():
            table = table[:, np.argsort(table[2], kind="stable")]
            remarks.append(Remark("reordered", "files put in order of time", 1, str(file)))
        names.append(file.stem)
        tables.append(table)
    lon, lat, times, other = np.concatenate(tables, axis=1)
    tracks = Trajectories(
        offsets_of([table.shape[1] for table in tables[1:]]),
        ids=np.array(names, dtype=object),
        labels=np.full(len(names), None),
        groups=np.full(len(names), None),
        x=lon,
        y=lat,
        geographic=True,
        times=times,
        dated=True,
    )
    return remarked(tracks, *remarks), other


@inline
def _scaled(digits: int, power: int) -> float:
    """``digits * 10**power``: correctly rounded up to 15 digits, and beyond that to within the last bit."""
    scale = _POWERS[min(abs(power), len(_POWERS) - 1)]
    return digits / scale if power < 0 else digits * scale


@inline
def _numbers(text: Any, at: int, separators: Any, numbers: Any) -> tuple[bool, int]:
    """Fill ``numbers`` from the line at ``at``. Returns whether it fits the layout, and where it stopped.

    The text's last newline stops every scan. A helper for one number would triple the time, since Numba
    counts a reference to the text at each call.
    """
    sound = True
    for k in range(len(numbers)):
        negative = text[at] == _MINUS
        at += negative
        first, point, digits, power = at, -1, 0, 0
        while True:
            byte = text[np.uint64(at)]
            if _ZERO <= byte <= _ZERO + 9:
                if digits < 10**17:
                    digits = 10 * digits + (byte - _ZERO)
                else:
                    power += 1
            elif byte == _POINT and point < 0:
                point = at
            else:
                break
            at += 1
        sound = at - first > (point >= 0)
        power -= at - point - 1 if point >= 0 else 0
        if byte | 32 == _EXPONENT:
            sign, exponent = text[at + 1], 0
            at += 1 + ((sign == _MINUS) | (sign == _PLUS))
            while _ZERO <= text[at] <= _ZERO + 9:
                exponent, at = min(10 * exponent + (text[at] - _ZERO), 999), at + 1
            power += -exponent if sign == _MINUS else exponent
        value = _scaled(digits, power) if power else float(digits)
        numbers[k] = -value if negative else value
        sound &= value < np.inf and (k == len(separators) or text[at] == separators[k])
        if not sound:
            break
        at += k < len(separators)
    return sound, at


@inline
def _seconds(numbers: Any, at: int) -> float:
    """Year, month, day, hour, minute and second as seconds since 1970, or NaN if there is no such time."""
    for k in range(at, at + 5):
        if not (0 <= numbers[k] <= 9999 and numbers[k] == int(numbers[k])):
            return np.nan
    year, month, day = int(numbers[at]), int(numbers[at + 1]), int(numbers[at + 2])
    hour, minute, second = numbers[at + 3], numbers[at + 4], numbers[at + 5]
    if not (year >= 1 and hour < 24 and minute < 60 and 0 <= second < 61):
        return np.nan
    return midnight(year, month, day) + 3600 * hour + 60 * minute + second


@kernel
def _parse(text: Any, separators: Any, lon: int, lat: int, year: int, other: int, header: int) -> Any:
    """Rows of longitude, latitude, time and the other number; and how many lines failed, and where first."""
    numbers = np.empty(len(separators) + 1)
    table = np.empty((4, len(text) // (2 * len(numbers)) + 1))
    faults = np.zeros((2, 2), np.int64)
    at = count = line = 0
    while at < len(text):
        line += 1
        start = at
        sound, at = _numbers(text, at, separators, numbers)
        blank = at == start
        while text[at] != _NEWLINE:
            if text[at] > _SPACE:
                sound = blank = False
            at += 1
        at += 1

        time = _seconds(numbers, year) if sound else np.nan
        if np.isnan(time):
            if blank or line <= header:
                continue
            fault = 0
        elif abs(numbers[lon]) > 360 or abs(numbers[lat]) > 90:
            fault = 1
        else:
            table[0, count], table[1, count] = numbers[lon], numbers[lat]
            table[2, count], table[3, count] = time, numbers[other]
            count += 1
            continue
        faults[fault, 0] += 1
        faults[fault, 1] = faults[fault, 1] or line
    return table[:, :count], faults
