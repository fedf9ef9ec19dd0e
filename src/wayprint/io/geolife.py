"""Geolife's folders: ``Data/<user>/Trajectory/*.plt``, and for some users ``Data/<user>/labels.txt``."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io.fixes import Layout, read_logs, remark_on_equal_times
from wayprint.prepare import label_by_intervals
from wayprint.prepare.editing import remark_on_points, remark_on_tracks, remarked
from wayprint.runtime.blocks import run_blocks
from wayprint.runtime.errors import InputError, listed
from wayprint.trajectories import Aspect, Recipe, Remark, Trajectories, concatenate

# latitude, longitude, 0, altitude in feet, days since 1899, date, time
_LAYOUT = Layout(b",,,,,--,::", lat=0, lon=1, other=3, year=5, header=6)
_LOGS = "[!.]*.[pP][lL][tT]"
_NO_ALTITUDE = -777
_FOOT = 0.3048
_TIME = r"(\d{4})[/-](\d\d?)[/-](\d\d?)\s+(\d\d?):(\d\d):(\d\d)\s+"
_INTERVAL = re.compile(rf"{_TIME}{_TIME}(\S.*)")


def recognises(path: Path) -> bool:
    """Whether this is a ``.plt`` file, one user's folder, ``Data`` or the folder above it."""
    path = Path(path)
    return bool(_user_folders(path)) if path.is_dir() else path.suffix.lower() == ".plt"


def read(
    *paths: Path,
    recordings: bool = False,
    aspects: Mapping[str, Any] | None = None,
    n_jobs: int | None = None,
) -> Trajectories:
    """Read one trip for each labelled interval, with the mode as its label and the user as its group.

    An id is the user and the time of the first point, as in ``010/20080328145254``. Times are UTC.

    Parameters
    ----------
    recordings : bool
        Give each file as one track without a label. This is also what files give, and folders without labels.
    aspects : mapping, optional
        ``{"altitude": "numeric"}`` adds the altitude, in metres.
    """
    path, users = paths[0], _logs_by_user(paths)
    if not users:
        raise InputError(f"{path} holds no Geolife logs. Expected Data/<user>/Trajectory/<time>.plt.")
    if aspects and dict(aspects) != {"altitude": "numeric"}:
        raise InputError(f"Geolife has one aspect, altitude:numeric; got {listed(aspects)}.")
    labelled = [user for user in users if (user / "labels.txt").is_file()]
    trips = bool(labelled) and not recordings and all(map(os.path.isdir, paths))
    blocks = [(user, users[user]) for user in (labelled if trips else users)]
    parts = run_blocks(
        _read_user, blocks, task="Reading users", n_jobs=n_jobs, trips=trips, altitude=bool(aspects)
    )
    tracks = concatenate(list(parts))
    if len(tracks) == 0:
        reasons = "; ".join(map(str, tracks.remarks))
        raise InputError(
            f"{path} holds no {'point within a labelled interval' if trips else 'point'}. {reasons}"
        )
    if trips and (skipped := [user for user in users if user not in labelled]):
        tracks = remarked(
            tracks,
            Remark("unlabelled", "users skipped for having no labels.txt", len(skipped), str(skipped[0])),
        )
    what = "points that another user has too, which leak through a split by user"
    return remark_on_points(remark_on_equal_times(tracks), _shared(tracks), "shared-points", what)


def _user_folders(path: Path) -> list[Path]:
    path = path.parent if path.name == "Trajectory" else path
    for depth in ("", "*/", "Data/*/", "*/Data/*/"):
        folders = sorted(path.glob(f"{depth}Trajectory"))
        if any(any(folder.glob(_LOGS)) for folder in folders):
            return [folder.parent for folder in folders]
    return []


def _logs_by_user(paths: Sequence[Path]) -> dict[Path, list[Path]]:
    logs: dict[Path, set[Path]] = defaultdict(set)
    # Links are not resolved, since a link's name may be the user's.
    for path in map(Path, map(os.path.abspath, paths)):
        if path.is_dir():
            for user in _user_folders(path):
                logs[user].update((user / "Trajectory").glob(_LOGS))
        elif recognises(path):
            logs[path.parent.parent].add(path)
    return {user: sorted(files, key=str) for user, files in logs.items()}


def _read_user(block: tuple[Path, list[Path]], trips: bool, altitude: bool) -> Trajectories:
    user, files = block
    tracks, feet = read_logs(files, _LAYOUT, n_jobs=1)
    if altitude:
        metres = np.where(feet == _NO_ALTITUDE, np.nan, feet * _FOOT)
        tracks = tracks.replace(aspects=(Aspect("altitude", "numeric", metres),))
    if trips and len(tracks):
        tracks = _trips(tracks, user)
    ids = np.array([f"{user.name}/{name}" for name in tracks.ids], dtype=object)
    return tracks.replace(ids=ids, groups=np.full(len(tracks), user.name, dtype=object))


def _trips(logs: Trajectories, user: Path) -> Trajectories:
    """Intervals pay no heed to files, so a user's logs become one track before it is cut."""
    times = np.asarray(logs.times)
    order: Any = np.argsort(times, kind="stable") if (times[1:] < times[:-1]).any() else slice(None)
    whole = logs.gather(slice(1), order, logs.offsets[[0, -1]]).replace(ids=np.array([user.name], object))
    starts, ends, modes, remarks = _intervals(user / "labels.txt")
    pieces = label_by_intervals(remarked(whole, *remarks), [user.name] * len(modes), starts, ends, modes)

    files = logs.per_point(np.arange(len(logs), dtype=np.int32))[order]
    lowest, highest = (extreme.reduceat(files, pieces.offsets[:-1]) for extreme in (np.minimum, np.maximum))
    joined = (lowest != highest) & pieces.labelled
    pieces = remark_on_tracks(pieces, joined, "joined", "trips that draw on several files")
    outside = pieces.per_point(~pieces.labelled)
    pieces = remark_on_points(
        pieces, outside, "unlabelled", "points dropped for lying in no labelled interval"
    )

    trips = pieces[pieces.labelled]
    began = np.datetime_as_string(trips.columns["start"].astype("datetime64[s]"))
    ids = np.array([re.sub(r"\D", "", time) for time in began], dtype=object)
    return trips.replace(ids=ids, columns={}, recipe=Recipe())


def _intervals(file: Path) -> tuple[NDArray[np.float64], NDArray[np.float64], list[str], list[Remark]]:
    try:
        lines = file.read_text("utf-8-sig", errors="replace").splitlines()
    except OSError as error:
        raise InputError(f"Could not read {file}: {error.strerror}.") from None
    bounds, modes, remarks = [], [], []
    for number, line in enumerate(map(str.strip, lines), start=1):
        if interval := _interval(line):
            bounds.append(interval[:2])
            modes.append(interval[2])
        elif line and not line.startswith("Start"):
            remarks.append(Remark("bad-label", "unreadable labels dropped", 1, f"line {number} of {file}"))
    starts, ends = np.reshape(bounds, (-1, 2)).T
    return starts, ends, modes, remarks


def _interval(line: str) -> tuple[float, float, str] | None:
    if not (match := _INTERVAL.fullmatch(line)):
        return None
    fields: list[Any] = [int(field) for field in match.groups()[:12]]
    try:
        start, end = (datetime(*fields[at : at + 6]).replace(tzinfo=UTC).timestamp() for at in (0, 6))
    except ValueError:
        return None
    return start, end, match[13]


def _shared(tracks: Trajectories) -> NDArray[np.bool_]:
    """The points whose time and position also occur under an earlier user."""
    users = np.unique(tracks.groups, return_inverse=True)[1].astype(np.uint64)
    shared = np.zeros(tracks.n_points, bool)
    if not users.any():
        return shared
    # A hash of the fix in the high bits and the user in the low ones: one sort brings copies together.
    keys = np.zeros(tracks.n_points, np.uint64)
    for values in (np.asarray(tracks.times), *tracks.coordinates):
        keys ^= values.view(np.uint64)
        keys ^= keys >> 29
        keys *= 0x9E3779B97F4A7C15
    bits = int(users.max()).bit_length()
    keys = keys >> bits << bits | tracks.per_point(users)
    ordered = np.sort(keys)
    change = ordered[1:] ^ ordered[:-1]
    later = ordered[1:][(change > 0) & (change < 1 << bits)]
    # A table of the top bits rules out nearly every point before the slow exact test.
    table = np.zeros(1 << 24, bool)
    table[later >> 40] = True
    suspects = np.flatnonzero(table[keys >> 40])
    shared[suspects] = np.isin(keys[suspects], later)
    return shared
