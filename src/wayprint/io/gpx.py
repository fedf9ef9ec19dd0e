"""GPX tracks and routes. The XML is parsed as a stream, so no tree is built."""

from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from typing import Any
from xml.parsers import expat

import numpy as np

from wayprint.io import limits
from wayprint.io.cells import Cells
from wayprint.io.options import Options
from wayprint.io.streams import numbered, whole
from wayprint.io.tables import Table
from wayprint.runtime.errors import InputError
from wayprint.trajectories import Remark

_POINTS, _TRACKS = ("trkpt", "rtept"), ("trk", "rte")
_OF_TRACKS = ("name", "type", "desc", "cmt", "src")


def open_table(path: Path, options: Options) -> Table:
    gpx = _Reader(path)
    gpx.read(options.encoding)
    count, owners = len(gpx.lines), np.array(gpx.owners, np.int64)
    ids = _ids(path, gpx.tracks)

    def of_points(values: dict[int, str]) -> Cells:
        return Cells.of(map(values.get, range(count)))

    def of_tracks(values: list[Any]) -> Cells:
        return Cells.of(values)[owners]

    columns: dict[str, Any] = {name: partial(of_points, values) for name, values in gpx.values.items()}
    roles = {"id": "track", "lon": "lon", "lat": "lat", "time": "time" if "time" in columns else ""}
    on_request = set(columns)
    for name in (name for name in _OF_TRACKS if any(name in track for track in gpx.tracks)):
        columns[name] = partial(of_tracks, [track.get(name) for track in gpx.tracks])
        on_request.discard(name)
    columns |= {"lon": gpx.lon, "lat": gpx.lat, "segment": np.array(gpx.segments, np.int64)}
    columns["track"] = partial(of_tracks, ids)
    table = Table.of(
        str(path),
        columns,
        lambda row: f"{path}, line {gpx.lines[row]}",
        roles=roles | {"segment": "segment"},
        own_ids=True,
        empty=[ids[track] for track in np.setdiff1d(range(len(ids)), owners).tolist()],
        on_request=on_request,
        utc={"time"},
    )
    if gpx.waypoints:
        first = f"{path}, line {gpx.waypoints[0]}"
        table.tally.add(Remark("skipped", "waypoints, skipped", len(gpx.waypoints), first))
    return table


def _ids(path: Path, tracks: list[dict[str, str]]) -> list[str]:
    """A lone track is called after its file. Several keep their names, where those differ."""
    titles = [track.get("name", "").strip() for track in tracks]
    uses = Counter(titles)
    pairs = zip(titles, numbered(path, len(tracks)), strict=True)
    return [title if title and uses[title] == 1 < len(tracks) else number for title, number in pairs]


class _Reader:
    """Notes each point, and the text of every element within it, such as ``ele`` or an extension's ``hr``."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.tracks: list[dict[str, str]] = []
        self.values: dict[str, dict[int, str]] = defaultdict(dict)
        self.lon: list[str] = []
        self.lat: list[str] = []
        self.lines: list[int] = []
        self.owners: list[int] = []
        self.segments: list[int] = []
        self.waypoints: list[int] = []
        self._open: list[str] = []
        self._text: list[str] = []
        self._segment, self._in_point, self._in_track = 0, False, False

    def read(self, encoding: str | None) -> None:
        content = whole(self.path).lstrip()  # Strava puts spaces before the declaration
        parser = self._parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._text.append
        parser.StartDoctypeDeclHandler = self._doctype
        try:
            parser.Parse(content.decode(encoding) if encoding else content, True)
        except InputError:
            raise
        except (expat.ExpatError, LookupError, ValueError) as error:
            reason = str(error).partition(": line")[0]
            self._refuse(f"this is not valid XML ({reason}). Correct it, or name the file's --encoding")

    def _refuse(self, why: str) -> None:
        raise InputError(f"{self.path}, line {self._parser.CurrentLineNumber}: {why}.") from None

    def _doctype(self, name: str, system: Any, public: Any, declarations: bool) -> None:
        if declarations:  # they can expand without end
            self._refuse("GPX declares no entities. Take the DOCTYPE out")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        name, depth = tag.rpartition(":")[2], len(self._open)
        self._open.append(name)
        self._text.clear()
        if depth >= limits.MOST_NESTING:
            self._refuse(f"elements are nested more than {limits.MOST_NESTING} deep, which is the limit")
        elif self._in_point:
            return
        elif name in _POINTS and self._in_track:
            self._in_point = True
            self.lon.append(attributes.get("lon", ""))
            self.lat.append(attributes.get("lat", ""))
            self.lines.append(self._parser.CurrentLineNumber)
            self.owners.append(len(self.tracks) - 1)
            self.segments.append(self._segment)
        elif name == "trkseg":
            self._segment += 1
        elif depth == 1 and name in _TRACKS:
            self._in_track = True
            self.tracks.append({})
        elif name == "wpt":
            self.waypoints.append(self._parser.CurrentLineNumber)
        elif depth == 0 and name != "gpx":
            self._refuse(f"this is not GPX, but {name[:40]!r}. Convert it")

    def _end(self, _: str) -> None:
        name = self._open.pop()
        if name in _POINTS:
            self._in_point = False
        elif self._in_point:
            self.values[name][len(self.lines) - 1] = "".join(self._text)
        elif self._in_track and len(self._open) == 2:
            self.tracks[-1][name] = "".join(self._text)
        elif self._in_track and len(self._open) == 1:
            self._in_track = False
        self._text.clear()
