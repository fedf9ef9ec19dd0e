"""The layouts of public data sets, which have readers of their own."""

from pathlib import Path
from typing import Any

from wayprint.io import geolife, r2, tdrive, zones
from wayprint.io.options import Options
from wayprint.trajectories import Trajectories, concatenate


def read_published(paths: list[Path], options: Options) -> Trajectories | None:
    """The tracks, if the paths are Geolife's, T-Drive's or ``.r2`` files."""
    for layout in (geolife, r2, tdrive):
        if all(map(layout.recognises, paths)):
            tracks = concatenate([_read(layout, path, options) for path in paths])
            break
    else:
        return None
    if not options.position:
        tracks = tracks.replace(x=None, y=None, geographic=False)
    if options.timezone and tracks.times is not None and tracks.dated:
        times = (
            zones.from_local(tracks.times, True, options.timezone)[0] if layout is tdrive else tracks.times
        )
        tracks = tracks.replace(times=times, timezone=options.timezone)
    return tracks


def _read(layout: Any, path: Path, options: Options) -> Trajectories:
    if layout is geolife:
        aspects = {name: kind for name, kind in options.aspects if kind not in ("weekday", "clock")}
        return geolife.read(path, recordings=options.recordings, aspects=aspects or None)
    if layout is tdrive:
        return tdrive.read(path)
    return r2.read(
        path,
        descriptor=options.descriptor and Path(options.descriptor),
        aspects=dict(options.aspects) or None,
        position=options.position if options.remembered or not options.position else None,
        planar=bool(options.x or options.y) or options.remembered.get("geographic") is False,
    )
