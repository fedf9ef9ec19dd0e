"""``read`` and ``read_batches``: one pipeline, which holds either all the points or one batch of them."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import Any

from wayprint import prepare
from wayprint.io.aspects import with_time_aspects
from wayprint.io.assembly import Assembler
from wayprint.io.collecting import Collector
from wayprint.io.labels import Labels
from wayprint.io.options import Options, resolve
from wayprint.io.published import read_published
from wayprint.io.sources import Source, paths_in, sources_of
from wayprint.io.spill import Spill
from wayprint.io.tables import Tally
from wayprint.runtime.blocks import report_progress, spans
from wayprint.runtime.errors import InputError, check_count, notify
from wayprint.trajectories import Trajectories
from wayprint.trajectories.joining import merge_remarks

BATCH_POINTS = 2_000_000
_MANY_FILES = 50


def read(source: Any, *, like: Any = None, **options: Any) -> Trajectories:
    """Read tracks from a file, a folder, or a list of them. ``"-"`` is standard input.

    Tracks come in the order in which their ids first appear, each sorted by time. Whatever is dropped is
    counted in ``remarks`` and told in one notice.

    Parameters
    ----------
    like : model or Trajectories
        Use its columns, units and preparation; other keywords override them. For a model, no track is
        filtered out.
    id, label, time, lon, lat, x, y : str
        Columns, where their usual names do not find them. ``""`` means that there is none. ``lon`` and
        ``lat`` lie on the globe, ``x`` and ``y`` on a plane. ``id`` may be a list of columns, and ``time``
        a date and a time of day.
    aspects : dict
        Other columns to use, each with one kind or several: ``numeric``, ``nominal``, ``weekday``, ``clock``.
    labels : path, frame or dict
        Labels by id, or by id and time interval (with the columns ``start`` and ``end``).
    group, fold_column : str
        Columns, among the points or the labels, that give a track's group and its fold.
    split_on_label : bool
        Cut tracks where their label changes.
    time_unit : {"ns", "us", "ms", "s", "min", "h", "d", "excel"}
        The unit of times that are numbers. By default seconds, or the unit of an evident epoch.
    timezone : str
        The zone of local time, such as ``"Europe/Berlin"``. Times without an offset are taken to be in it.
    date_order : {"dmy", "mdy", "ymd"}
        Settles dates such as 03/04/2024.
    no_time : bool
        Use times for the order of points alone.
    position : bool
        If false, ignore coordinates.
    crs : str
        The coordinate system of ``x`` and ``y``, such as ``"EPSG:32633"``, to put them on the globe.
    decimal, encoding, sheet : str
        The decimal mark, the encoding, and the sheet or layer, where the file leaves them open.
    recordings, descriptor
        For Geolife, whole recordings in place of labelled trips. For ``.r2`` files, their descriptor.
    max_speed, drop_stationary, split_gap, split_window, resample
        Preparation, as in :mod:`wayprint.prepare`, such as ``split_gap="20min"``.
    min_points, max_points, min_distance, min_duration
        Filters on whole tracks.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "trips.csv")
    ...     _ = path.write_text("Trip ID;Mode;Lat;Lon\\n7;bus;52,50;13,40\\n7;bus;52,51;13,41\\n")
    ...     read(path)
    <Trajectories: 1 track, 2 points, on the globe, 1 class>
    """
    (tracks,) = _batches(source, resolve(options, like), None)
    return tracks


def read_batches(
    source: Any, *, like: Any = None, batch_points: int = BATCH_POINTS, **options: Any
) -> Iterator[Trajectories]:
    """Yield the tracks of :func:`read`, in the same order, about ``batch_points`` points at a time.

    The input may be larger than memory, and a track's rows may lie anywhere in it. It is read to its end
    before the first batch, by way of a temporary file, so faults in it are raised before any result.
    """
    return _batches(source, resolve(options, like), check_count("batch_points", batch_points))


def _batches(source: Any, options: Options, size: int | None) -> Iterator[Trajectories]:
    labels = None if options.labels is None else Labels(options)
    collector = Collector(options, labels.roles if labels else set())
    paths, told, count = paths_in(source), Tally(), 0
    with closing(Spill(size)) as spill:
        if paths and (whole := read_published(paths, options)) is not None:
            ids, sizes, clock = whole.ids, whole.lengths, None
            collector.tally.add(*whole.remarks)
            cuts = spans(sizes, size) if size else [(0, len(whole))]
            parts: Iterator[Trajectories] = (whole[start:stop].replace(remarks=()) for start, stop in cuts)
        else:
            sources = (
                sources_of(paths, options, collector.tally)
                if paths
                else [Source(source, "0", "0", alone=True)]
            )
            _collect(sources, collector, spill)
            assembler = Assembler(collector)
            ids, sizes, clock = assembler.ids, assembler.sizes, collector.clock
            parts = map(assembler.tracks, spill.batches(sizes))
        if labels:
            labels.load(ids, collector.columns, clock, collector.tell)
            collector.tally.add(*labels.tally.remarks)
            collector.columns |= labels.columns
        done, total = 0, int(sizes.sum())
        for tracks in parts:
            done += tracks.n_points
            tracks = _finished(tracks, collector, labels)
            told.add(*tracks.remarks)
            if len(tracks):
                # The remarks of all the batches add up to those of `read`.
                carried, count = collector.tally.remarks if count == 0 else (), count + len(tracks)
                yield tracks.replace(remarks=merge_remarks([*carried, *tracks.remarks]))
            if size and total > size:
                report_progress("Working through the tracks", done, total)
    remarks = "; ".join(map(str, merge_remarks([*collector.tally.remarks, *told.remarks])))
    if count == 0:
        raise InputError(f"No track is left: {remarks}. Loosen the filters.")
    if remarks:
        notify("dropped", f"While reading: {remarks}.")


def _collect(sources: list[Source], collector: Collector, spill: Spill) -> None:
    for number, source in enumerate(sources, start=1):
        try:
            for points in collector.points(source, source.open(collector.options)):
                spill.add(points)
        except UnicodeError:
            raise InputError(
                f"{source.content} holds bytes that are not text in the encoding of its beginning, or in the "
                "one given. Name the right one with --encoding, such as cp1252."
            ) from None
        if len(sources) > _MANY_FILES:
            report_progress("Reading files", number, len(sources))
    collector.settle(len(sources) == 1)


def _finished(tracks: Trajectories, collector: Collector, labels: Labels | None) -> Trajectories:
    options = collector.options
    recipe = options.recipe(collector.columns | {"dated": collector.clock.dated}, collector.clock.guessed)
    tracks = tracks.replace(recipe=replace(recipe, steps=tracks.recipe.steps))
    if labels:
        tracks = labels.join(tracks)
    tracks = with_time_aspects(tracks, options, collector.clock.counts_seconds)
    tracks = prepare.apply(tracks, options.steps, training=not options.predicting)
    return tracks.replace(times=None, dated=False, timezone=None) if options.no_time else tracks
