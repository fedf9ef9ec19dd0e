"""The flags that say how to read and prepare tracks. Every command that reads has all of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Group, Parameter

if TYPE_CHECKING:
    from wayprint.trajectories import Trajectories

_Repeated = Annotated[list[str] | None, Parameter(negative=())]
_FILES = Parameter(group=Group("Spelling and units", sort_key=6), negative=())
_PREPARING = Parameter(group=Group("Preparing", sort_key=7), negative=())
_Switch = Annotated[bool, Parameter(negative=())]


@Parameter(name="*", group=Group("Columns", sort_key=5))
@dataclass(frozen=True, kw_only=True)
class Reading:
    """
    Parameters
    ----------
    id
        The column of track ids. Repeat it to join several; "" makes each file one track.
    label
        The column of labels.
    time
        The column of times. Give it twice for a date and a time of day.
    lon
        The column of longitudes, in degrees.
    lat
        The column of latitudes, in degrees.
    x
        The first coordinate on a plane.
    y
        The second coordinate on a plane.
    aspect
        Use another column, as NAME:KIND; the kinds are numeric, nominal, weekday and clock. Repeatable.
    labels
        A file of labels by id, or by id, start and end.
    group
        The column of the person, vehicle or recording that must stay on one side of a split.
    fold_column
        The column that gives each track's fold.
    no_time
        Use times for the order of points alone.
    no_position
        Ignore coordinates, and go by the aspects.
    time_unit
        The unit of times that are numbers: ns, us, ms, s, min, h, d or excel.
    timezone
        The zone of local time, such as Europe/Berlin.
    date_order
        Settles dates such as 03/04/2024: dmy, mdy or ymd.
    crs
        The coordinate system of x and y, such as EPSG:32633, to put them on the globe.
    decimal
        The decimal mark, a point or a comma, where numbers such as 1,234 leave it open.
    encoding
        The encoding of text that is not UTF-8, UTF-16 or cp1252.
    sheet
        The sheet of a workbook, or the layer of a GeoPackage.
    recordings
        Read Geolife as whole recordings, not as labelled trips.
    descriptor
        The JSON descriptor of .r2 files.
    split_on_label
        Cut tracks where their label changes.
    max_speed
        Drop fixes that could be reached only faster than this, such as 200km/h.
    drop_stationary
        Drop points at which the track has not moved.
    split_gap
        Cut tracks at pauses longer than this, such as 20min.
    split_window
        Cut tracks into windows of this duration.
    resample
        Resample at this interval or spacing, such as 5s or 50m.
    min_points
        Train only on tracks with at least this many points.
    max_points
        Train only on tracks with at most this many points.
    min_distance
        Train only on tracks that travel this far, such as 100m.
    min_duration
        Train only on tracks that last this long, such as 2min.
    """

    id: _Repeated = None
    label: str | None = None
    time: _Repeated = None
    lon: str | None = None
    lat: str | None = None
    x: str | None = None
    y: str | None = None
    aspect: _Repeated = None
    labels: Path | None = None
    group: str | None = None
    fold_column: str | None = None
    no_time: _Switch = False
    no_position: _Switch = False
    time_unit: Annotated[str | None, _FILES] = None
    timezone: Annotated[str | None, _FILES] = None
    date_order: Annotated[str | None, _FILES] = None
    crs: Annotated[str | None, _FILES] = None
    decimal: Annotated[str | None, _FILES] = None
    encoding: Annotated[str | None, _FILES] = None
    sheet: Annotated[str | None, _FILES] = None
    recordings: Annotated[bool, _FILES] = False
    descriptor: Annotated[Path | None, _FILES] = None
    split_on_label: Annotated[bool, _PREPARING] = False
    max_speed: Annotated[str | None, _PREPARING] = None
    drop_stationary: Annotated[bool, _PREPARING] = False
    split_gap: Annotated[str | None, _PREPARING] = None
    split_window: Annotated[str | None, _PREPARING] = None
    resample: Annotated[str | None, _PREPARING] = None
    min_points: Annotated[int | None, _PREPARING] = None
    max_points: Annotated[int | None, _PREPARING] = None
    min_distance: Annotated[str | None, _PREPARING] = None
    min_duration: Annotated[str | None, _PREPARING] = None

    def keywords(self) -> dict[str, Any]:
        """The flags that were given, as keywords of :func:`wayprint.read`."""
        values = {field.name: getattr(self, field.name) for field in fields(self)}
        values["aspects"] = values.pop("aspect")
        given = {name: value for name, value in values.items() if value is not None and value is not False}
        if given.pop("no_position", False):
            given["position"] = False
        return given

    def read(self, paths: Sequence[Path], like: Any = None, **more: Any) -> Trajectories:
        """All the tracks of the files."""
        from wayprint.io import read

        return read(paths, like=like, **self.keywords() | more)

    def batches(self, paths: Sequence[Path], like: Any = None) -> Iterator[Trajectories]:
        """The same tracks, a batch at a time."""
        from wayprint.io import read_batches

        return read_batches(paths, like=like, **self.keywords())
