"""MasterMovelets' layout: a folder or zip with one ``<n> s<id> c<label>.r2`` file for each track.

A line is a point. Its comma-separated fields are named by a JSON descriptor, which also says which of them
are compared, and how.
"""

import json
import re
import zipfile
from collections.abc import Mapping
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from wayprint.io.streams import ZIP_ERRORS
from wayprint.prepare.editing import keep_points, remark_on_points, remarked
from wayprint.runtime.errors import InputError, check_choice, counted, listed
from wayprint.runtime.offsets import offsets_of
from wayprint.trajectories import Aspect, Remark, Trajectories, geometry
from wayprint.trajectories.aspects import KINDS, WEEKDAYS

MOST_BYTES = 2**26  # unpacked; the largest published set has 6 MB
LARGEST_DESCRIPTOR = 2**20

_NAME = re.compile(r"(\d{1,18}) s(.+?) c(.*)\.r2")
_KINDS = {"difference": "numeric", "equals": "nominal", "weekdaydist": "weekday"}


def recognises(path: Path) -> bool:
    """Whether this is an ``.r2`` file, a folder or zip of them, a run, or a set of runs."""
    try:
        return any(_holds_tracks(part) for part in _parts(Path(path))[1].values())
    except ZIP_ERRORS:
        return False


def read(
    path: Path,
    *,
    descriptor: Path | None = None,
    aspects: Mapping[str, str] | None = None,
    position: bool | None = None,
    planar: bool = False,
) -> Trajectories:
    """Read the tracks in the order of their numbers.

    A run is a folder with a train and a test part, and gives ``columns["split"]``. A folder of ``run1``,
    ``run2``, ... gives the test part of each, with the run's number as ``columns["fold"]``.

    Parameters
    ----------
    descriptor : path, optional
        By default, a ``.json`` file in or beside the folder or zip, or ``descriptions/<set>.json`` beside
        the set's folder, as the authors keep it.
    aspects : mapping from field to kind, optional
    position : bool, optional
        By default, both are what the descriptor compares.
    planar : bool
        Take the position for y and x on a plane, not for latitude and longitude.
    """
    path = Path(path)
    descriptor = Path(descriptor) if descriptor else _find_descriptor(path)
    fields, space, compared = _describe(descriptor)
    if aspects is None:
        aspects = {
            name: _KINDS[check_choice(f"{descriptor}: the distance of {name!r}", distance, _KINDS)]
            for name, distance in compared.items()
            if name != space
        }
    for name, kind in aspects.items():
        check_choice("An aspect", name, fields)
        check_choice(f"The kind of aspect {name!r}", kind, KINDS)

    tracks, cells, places = _read_parts(path, fields)
    tracks = tracks.replace(aspects=tuple(_aspect(n, k, cells[n], places) for n, k in aspects.items()))
    if space is not None and (space in compared if position is None else position):
        return _placed(tracks, cells[space], not planar, path)
    if not aspects:
        raise InputError(f"There is nothing to read from {path}: no position and no aspect. Name an aspect.")
    return tracks


def _parts(path: Path) -> tuple[str, dict[str, Path]]:
    """The column that tells the parts apart, and the folder or zip for each of its values."""
    runs = sorted(run for run in path.glob("run*") if run.name[3:].isdigit())
    for column, places in (
        ("split", {part: path / part for part in ("train", "test")}),
        ("fold", {run.name[3:]: run / "test" for run in runs}),
    ):
        parts = {
            value: part
            for value, place in places.items()
            for part in (place, place.with_suffix(".zip"))
            if part.exists()
        }
        if parts:
            return column, parts
    return "split", {"": path}


def _holds_tracks(part: Path) -> bool:
    if part.suffix.lower() == ".zip" and part.is_file():
        with zipfile.ZipFile(part) as archive:
            return any(name.endswith(".r2") for name in archive.namelist())
    return any(part.glob("*.r2")) if part.is_dir() else part.suffix == ".r2"


def _find_descriptor(path: Path) -> Path:
    path = path.resolve()
    for folder in (path, path.parent):
        if len(found := list(folder.glob("*.json"))) == 1:
            return found[0]
    for folder in (path, *path.parents[:3]):
        if (file := folder.parent / "descriptions" / f"{folder.name}.json").is_file():
            return file
    raise InputError(
        f"The fields of the .r2 files in {path} are named by a JSON descriptor, and none was found. Put it "
        f"in {path if path.is_dir() else path.parent} as the only .json file, or name it with --descriptor."
    )


def _describe(file: Path) -> tuple[list[str], str | None, dict[str, str]]:
    """The fields in their order, the one that holds the position, and the distance of each compared field."""
    try:
        with file.open("rb") as stream:
            content = json.loads(stream.read(LARGEST_DESCRIPTOR))
        reads = sorted(content["readsDesc"], key=lambda field: field["order"])
        fields = [str(field["text"]) for field in reads]
        space = next((str(field["text"]) for field in reads if field["type"] == "space2d"), None)
        comparisons = content["pointComparisonDesc"]["featureComparisonDesc"]
        compared = {str(field["text"]): str(field["distance"]) for field in comparisons}
    except (OSError, ValueError, KeyError, TypeError, RecursionError) as error:
        raise InputError(
            f"{file} is not a MasterMovelets descriptor ({error!r}). It must be JSON of under 1 MB, with "
            "readsDesc and pointComparisonDesc."
        ) from None
    if not fields or len(set(fields)) < len(fields):
        raise InputError(f"{file} must name each field once in readsDesc; got {listed(fields) or 'none'}.")
    return fields, space, compared


def _files(part: Path) -> list[tuple[str, bytes]]:
    """The name and content of each track's file. Nothing is unpacked to disk."""
    try:
        if part.is_dir() or part.suffix == ".r2":
            files = list(part.glob("*.r2")) if part.is_dir() else [part]
            _check_size(part, sum(file.stat().st_size for file in files))
            return [(file.name, file.read_bytes()) for file in files]
        with zipfile.ZipFile(part) as archive:
            members = [member for member in archive.infolist() if member.filename.endswith(".r2")]
            _check_size(part, sum(member.file_size for member in members))
            if any(
                member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for member in members
            ):
                raise ValueError("only plain and deflated members can be unpacked within a limit")
            # A member may lie about its size, so no more than that is asked for.
            return [(PurePosixPath(m.filename).name, archive.open(m).read(m.file_size + 1)) for m in members]
    except InputError:
        raise
    except ZIP_ERRORS as error:
        raise InputError(f"Could not read {part}: {error}. Copy or pack it again.") from None


def _check_size(part: Path, size: int) -> None:
    if size > MOST_BYTES:
        raise InputError(
            f"{part} holds {size / 2**20:,.0f} MB of .r2 files, and the limit is {MOST_BYTES // 2**20} MB. "
            "Convert it to one CSV or Parquet table."
        )


def _read_parts(path: Path, fields: list[str]) -> tuple[Trajectories, dict[str, Any], Any]:
    """Bare tracks, the cells of each field, and a function that says where a point came from."""
    rows: list[list[str]] = []
    found, remarks = [], []
    column, parts = _parts(path)
    for value, part in parts.items():
        # A leading dot marks the copies that macOS adds.
        files = [(_named(name, part), content) for name, content in _files(part) if not name.startswith(".")]
        for name, content in sorted(files, key=lambda file: (int(file[0][1]), file[0][0])):
            lines = [
                line.split(",")
                for line in content.decode("utf-8-sig", "replace").splitlines()
                if line.strip()
            ]
            for number, line in enumerate(lines, start=1):
                if len(line) != len(fields):
                    raise InputError(
                        f"Row {number} of {name[0]!r} in {part} has {counted(len(line), 'field')}, but the "
                        f"descriptor names {len(fields)}: {listed(fields)}. Check that it is this set's."
                    )
            if lines:
                rows += lines
                found.append((len(lines), name[2], name[3] or None, value, f"{name[0]!r} in {part}"))
            else:
                remarks.append(Remark("empty-file", "files without a point", 1, f"{name[0]!r} in {part}"))
    if not found:
        raise InputError(f"{path} holds no .r2 file with a point.")
    lengths, ids, labels, values, sources = np.array(found, dtype=object).T
    offsets = offsets_of(lengths)
    columns = {column: values} if len(parts) > 1 else {}
    tracks = Trajectories(offsets, ids=ids, labels=labels, groups=np.full(len(ids), None), columns=columns)

    def place(point: int) -> str:
        track = np.searchsorted(offsets, point, side="right") - 1
        return f"row {point - offsets[track] + 1} of {sources[track]}"

    return remarked(tracks, *remarks), dict(zip(fields, zip(*rows, strict=True), strict=True)), place


def _named(name: str, part: Path) -> re.Match[str]:
    if not (match := _NAME.fullmatch(name)):
        raise InputError(f"{name!r} in {part} must be named '<number> s<id> c<label>.r2'.")
    return match


def _number(cell: str) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def _aspect(name: str, kind: str, cells: Any, place: Any) -> Aspect:
    words: dict[str, int] = {}
    codes = np.array([words.setdefault(cell.strip(), len(words)) for cell in cells])
    missing = np.array([word in ("", "?") for word in words])
    if kind == "nominal":
        values = np.where(missing, np.nan, np.cumsum(~missing) - 1)
        return Aspect(name, kind, values[codes], tuple(w for w in words if w not in ("", "?")))
    days = {day.lower(): number for number, day in enumerate(WEEKDAYS)}
    values = np.array([days.get(w.lower(), np.nan) if kind == "weekday" else _number(w) for w in words])
    if (wrong := (~np.isfinite(values) & ~missing)[codes]).any():
        point = int(wrong.argmax())
        raise InputError(f"{cells[point]!r} at {place(point)} is no {kind} value, as {name!r} needs.")
    return Aspect(name, kind, values[codes])


def _placed(tracks: Trajectories, cells: Any, geographic: bool, path: Path) -> Trajectories:
    pairs = (cell.strip().partition(" ") for cell in cells)
    y, x = np.array([(_number(first), _number(second)) for first, _, second in pairs]).T
    valid = geometry.valid(x, y, geographic)
    if valid.mean() < 0.5:
        raise InputError(
            f"Most positions in {path}, such as {cells[valid.argmin()]!r}, are not "
            + ("a latitude and a longitude. For a plane, add --x x --y y." if geographic else "two numbers.")
        )
    tracks = tracks.replace(x=x, y=y, geographic=geographic)
    tracks = remark_on_points(tracks, ~valid, "bad-position", "points dropped for an impossible position")
    return keep_points(tracks, valid)
