"""T-Drive's logs: one ``<taxi>.txt`` for each taxi, with lines of taxi, time, longitude and latitude."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from wayprint.io.fixes import Layout, read_logs, remark_on_equal_times
from wayprint.prepare.editing import keep_points, remark_on_points
from wayprint.runtime.errors import InputError, listed
from wayprint.trajectories import Trajectories

_LAYOUT = Layout(b",-- ::,,", other=0, year=1, lon=7, lat=8)
_FIRST_LINE = re.compile(rb"(\d+),\d{4}-\d\d-\d\d \d\d:\d\d:\d\d,[-\d.]+,[-\d.]+\s*")
_FILES_TRIED = 20  # some taxis' files are empty
_BEIJING = (115, 118), (39, 41.5)


def recognises(path: Path) -> bool:
    """Whether this is a taxi's log, a folder of them, or the folder above ``taxi_log_2008_by_id``."""
    return any(map(_opens_as_a_log, _logs(Path(path))[:_FILES_TRIED]))


def read(*paths: Path, taxis: Sequence[int | str] | None = None, n_jobs: int | None = None) -> Trajectories:
    """Read one track for each taxi, whose number is its id, label and group. Times are as written.

    Parameters
    ----------
    taxis : list, optional
        Read only these.
    """
    files = {file.stem: file for path in paths for file in _logs(Path(path))}
    path = paths[0]
    if not files:
        raise InputError(f"{path} holds no T-Drive logs. Expected files such as 1.txt, one for each taxi.")
    wanted = list(files if taxis is None else dict.fromkeys(map(str, taxis)))
    if missing := [taxi for taxi in wanted if taxi not in files]:
        raise InputError(f"{path} has no log of the taxis {listed(missing)}.")
    tracks, taxi = read_logs([files[name] for name in wanted], _LAYOUT, n_jobs)
    stray = taxi != tracks.per_point(tracks.ids.astype(float))
    tracks = remark_on_points(
        tracks, stray, "bad-row", "points dropped for naming another taxi than their file"
    )
    tracks = remark_on_equal_times(keep_points(tracks, ~stray))
    if len(tracks) == 0:
        raise InputError(f"{path} holds no point. {'; '.join(map(str, tracks.remarks))}")

    far = np.zeros(tracks.n_points, bool)
    for values, (low, high) in zip(tracks.coordinates, _BEIJING, strict=True):
        far |= (values < low) | (values > high)
    tracks = remark_on_points(tracks, far, "far", "points far from Beijing, kept (--max-speed drops jumps)")
    return tracks.replace(labels=tracks.ids, groups=tracks.ids)


def _logs(path: Path) -> list[Path]:
    patterns = ("*.txt", "taxi_log_2008_by_id/*.txt", "*/taxi_log_2008_by_id/*.txt")
    for files in (path.glob(pattern) for pattern in patterns) if path.is_dir() else [[path]]:
        if logs := [file for file in files if re.fullmatch(r"[0-9]+\.txt", file.name)]:
            return sorted(logs, key=lambda file: int(file.stem))
    return []


def _opens_as_a_log(file: Path) -> bool:
    try:
        with file.open("rb") as lines:
            match = _FIRST_LINE.fullmatch(lines.readline(200))
    except OSError:
        return False
    return match is not None and int(match[1]) == int(file.stem)
