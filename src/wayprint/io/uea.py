"""The ``.ts`` files of the UEA archive, aeon and sktime: one series a line, colons between dimensions."""

import re
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from wayprint.io import limits
from wayprint.io.cells import Cells
from wayprint.io.options import Options
from wayprint.io.streams import numbered, utf8_blocks, whole
from wayprint.io.tables import Table
from wayprint.runtime.errors import InputError, counted, notify
from wayprint.runtime.offsets import offsets_of, positions_in

_PAIR = re.compile(r"\(([^(),]*),([^(),]*)\)")
_COLON_OUTSIDE_PAIRS = re.compile(r"(?<=\))\s*:")


def open_table(path: Path, options: Options) -> Table:
    lines = whole(path, utf8_blocks(path, options.encoding)).decode().splitlines()
    flags, numbers = _outline(path, lines)
    labelled = bool({"@classlabel", "@targetlabel"} & flags)
    series, labels, times = [], [], []
    for number in numbers:
        line = lines[number - 1]
        fields = _COLON_OUTSIDE_PAIRS.split(line) if "@timestamps" in flags else line.split(":")
        labels.append(fields.pop() if labelled else None)
        if "@timestamps" in flags:
            fields, own = _without_times(fields, f"{path}, line {number}")
            times += own
        series.append(fields)
        if len(fields) != len(series[0]) or len({field.count(",") for field in fields}) != 1:
            raise InputError(
                f"{path}, line {number}: each series needs {counted(len(series[0]) or 2, 'dimension')} of "
                f"one length{', and then its label' * labelled}. Correct it, with ? for a missing value."
            )
    width = len(series[0])
    limits.check_columns(str(path), width)
    sizes = np.array([fields[0].count(",") + 1 for fields in series])
    owners = np.repeat(np.arange(len(series)), sizes)
    columns: dict[str, Any] = {f"dim_{k}": partial(_dimension, series, k) for k in range(width)}
    columns["series"] = Cells.of(numbered(path, len(series)))[owners]
    columns["time"] = times or positions_in(offsets_of(sizes))
    columns["label"] = Cells.of(labels)[owners]
    roles = {"id": "series", "time": "time", "label": "label" if labelled else ""}
    if width > 1:
        roles |= {"x": "dim_0", "y": "dim_1"}
    if width > 2 and options.position and not (options.x or options.lon or options.remembered):
        notify(
            "column",
            f"Took dim_0 and dim_1 of {width} dimensions as x and y. Choose others with --x and --y, and add "
            "the rest as in --aspect dim_2:numeric.",
        )
    return Table.of(
        str(path), columns, lambda row: f"{path}, line {numbers[owners[row]]}", roles=roles, own_ids=True
    )


def _outline(path: Path, lines: list[str]) -> tuple[set[str], list[int]]:
    """The header's flags that are true, and the numbers of the lines that hold series."""
    flags = set()
    for number, line in enumerate(lines, start=1):
        words = line.lower().split()
        if words[1:2] == ["true"]:
            flags.add(words[0])
        if words == ["@data"]:
            rest = enumerate(lines[number:], start=number + 1)
            if numbers := [number for number, line in rest if line.strip()[:1] not in ("", "#")]:
                return flags, numbers
            break
    raise InputError(f"{path} holds no series. A .ts file has them below a line that says @data.")


def _without_times(fields: list[str], place: str) -> tuple[list[str], list[str]]:
    """From dimensions of ``(time,value)`` pairs to plain ones, and the times that they share."""
    pairs = [_PAIR.findall(field) for field in fields]
    times = {tuple(time.strip() for time, _ in own) for own in pairs}
    if len(times) != 1 or any(not 0 < len(own) == f.count("(") for own, f in zip(pairs, fields, strict=True)):
        raise InputError(f"{place}: each dimension needs (time,value) pairs at the same times. Correct it.")
    return [",".join(value for _, value in own) for own in pairs], list(times.pop())


def _dimension(series: list[list[str]], k: int) -> Cells:
    text = "".join(",".join(fields[k] for fields in series).split())
    data = np.frombuffer(f",{text},".encode(), np.uint8)
    commas = np.flatnonzero(data == ord(","))
    return Cells(data, commas[:-1] + 1, commas[1:])
