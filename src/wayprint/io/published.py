"""The layouts of public data sets, which have readers of their own."""

from pathlib import Path

from wayprint.io import geolife, r2, tdrive, zones
from wayprint.io.options import Options
from wayprint.runtime.errors import listed, notify
from wayprint.trajectories import Trajectories, concatenate

_FIXED_ROLES = ("id", "label", "time", "lon", "lat", "group")


def read_published(paths: list[Path], options: Options) -> Trajectories | None:
    """The tracks, if the paths are Geolife's, T-Drive's or ``.r2`` files."""
    paths = list({path.resolve(): path for path in paths}.values())
    # An empty file, as some taxis have, speaks for no layout and against none.
    telling = [path for path in paths if not (path.is_file() and path.stat().st_size == 0)]
    for recognises, read in (
        (geolife.recognises, _geolife),
        (r2.recognises, _r2),
        (tdrive.recognises, _tdrive),
    ):
        if telling and all(map(recognises, telling)):
            tracks = read(paths, options)
            break
    else:
        return None
    unused = [f"--{role}" for role in _FIXED_ROLES if options.named(role)]
    if unused and options.labels is None:
        notify("fixed-layout", f"The layout of {paths[0]} is fixed, so {listed(unused)} changed nothing.")
    return tracks if options.position else tracks.replace(x=None, y=None, geographic=False)


def _geolife(paths: list[Path], options: Options) -> Trajectories:
    aspects = {name: kind for name, kind in options.aspects if kind not in ("weekday", "clock")}
    tracks = geolife.read(*paths, recordings=options.recordings, aspects=aspects)
    return tracks.replace(timezone=options.timezone)


def _tdrive(paths: list[Path], options: Options) -> Trajectories:
    tracks = tdrive.read(*paths)
    if not (options.steps or options.predicting or options.labels is not None):
        notify("one-track-a-class", "Each taxi is one track. To tell taxis apart, add --split-window 20min.")
    if options.timezone is None or tracks.times is None:
        return tracks
    times, _ = zones.from_local(tracks.times, True, options.timezone)
    return tracks.replace(times=times, timezone=options.timezone)


def _r2(paths: list[Path], options: Options) -> Trajectories:
    parts = [
        r2.read(
            path,
            descriptor=options.descriptor,
            aspects=dict(options.aspects) or None,
            position=options.position if options.remembered or not options.position else None,
            planar=bool(options.x or options.y) or options.remembered.get("geographic") is False,
        )
        for path in paths
    ]
    return concatenate(parts)
