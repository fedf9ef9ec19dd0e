"""The second pass: points that are grouped by track become ``Trajectories``."""

import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from wayprint import prepare
from wayprint.io.collecting import Collector, Points
from wayprint.io.numbers import MISSING
from wayprint.prepare.editing import remark_on_points, remark_on_tracks
from wayprint.runtime.errors import InputError, listed
from wayprint.runtime.offsets import run_offsets
from wayprint.trajectories import Aspect, Remark, Trajectories

_POINT_LABELS = ""  # no column's name, for the labels that travel as an aspect until tracks are cut


@dataclass(frozen=True)
class LostTracks(Remark):
    """Tracks of which no row could be used."""

    ids: tuple[str, ...] = ()


def lost_ids(tracks: Trajectories) -> list[str]:
    """The ids that were in the input but had no usable point, so that a result can still list them."""
    return [name for remark in tracks.remarks if isinstance(remark, LostTracks) for name in remark.ids]


class Assembler:
    """Holds what the first pass learned of whole tracks."""

    def __init__(self, collector: Collector) -> None:
        self.collector, roster = collector, collector.roster
        roster.count(np.empty(0, np.int32))
        self.ids, self.sizes = roster.final_ids(), roster.sizes[: len(roster)]
        self.values = {role: values.final() for role, values in roster.values.items()}
        self.classes = tuple(roster.values["label"].vocabulary.words)
        if collector.options.split_on_label and not self.classes and not collector.options.predicting:
            raise InputError(
                "--split-on-label needs a column of labels among the points. Name it with --label."
            )
        self._remark()

    def _remark(self) -> None:
        collector, count = self.collector, len(self.ids)
        labels = collector.roster.values["label"]

        def where(track: int) -> str:
            return f"track {self.ids[track]!r}"

        filled = (labels.gaps & (labels.codes >= 0) & ~labels.changing)[:count]
        collector.tally.count("label", "tracks labelled on only some rows, labelled whole", filled, where)
        collector.tally.count("label", "tracks whose label changes, left unlabelled", labels.changing, where)
        if lost := tuple(self.ids[self.sizes == 0]):
            what = "tracks without a usable point, dropped"
            collector.tally.add(LostTracks("lost-track", what, len(lost), f"track {lost[0]!r}", lost))
        if not collector.options.predicting and (doubt := doubtful_classes(self.classes)):
            collector.tell("label", doubt)

    def tracks(self, points: Points) -> Trajectories:
        collector, clock = self.collector, self.collector.clock
        offsets = run_offsets(points["track"])
        numbers = points["track"][offsets[:-1]]
        aspects = [
            reader.aspect(points[pair]) for pair, reader in collector.aspects.items() if pair in points
        ]
        if split := collector.options.split_on_label and self.classes:
            codes = points["label"] if "label" in points else np.full(len(points["track"]), -1)
            aspects.append(Aspect(_POINT_LABELS, "nominal", np.where(codes < 0, np.nan, codes), self.classes))
        times, moved = None, np.zeros(0, bool)
        if clock.timed:
            if "time" not in points:
                points["time"] = np.full(len(points["track"]), np.nan)
            times, moved = clock.seconds(points, points["track"])
        tracks = Trajectories(
            offsets,
            ids=self.ids[numbers],
            labels=self.values["label"][numbers],
            groups=self.values["group"][numbers],
            x=points.get("x"),
            y=points.get("y"),
            geographic=bool(collector.geographic),
            times=times,
            dated=clock.dated,
            timezone=collector.timezone if clock.dated else None,
            aspects=tuple(aspects),
            columns={"fold": self.values["fold_column"][numbers]}
            if "fold_column" in collector.columns
            else {},
        )
        what = (
            "times in an hour that clocks repeat or skip" if clock.dated else "times taken as past midnight"
        )
        tracks = remark_on_points(tracks, moved, "clock", what)
        segments = points.get("segment")
        points.clear()
        tracks, segments = _in_time_order(tracks, segments)
        if segments is not None:
            breaks = np.diff(segments, prepend=0) != 0
            breaks[tracks.offsets[:-1]] = False
            tracks = tracks.replace(breaks=breaks) if breaks.any() else tracks
        if split:
            tracks = prepare.split_on_label(tracks.replace(aspects=tracks.aspects[:-1]), tracks.aspects[-1])
        return tracks


def _in_time_order(tracks: Trajectories, segments: Any) -> tuple[Trajectories, Any]:
    """Sort each track by time. Points that lack one go, unless they are most of their track."""
    if tracks.times is None:
        return tracks, segments
    times = tracks.times
    if (missing := np.isnan(times)).any():
        lacking = np.add.reduceat(missing, tracks.offsets[:-1], dtype=np.int64)
        untimed = 2 * lacking > tracks.lengths
        dropped = missing & ~tracks.per_point(untimed)
        what = "tracks with no or few times, kept in file order without them"
        tracks = remark_on_tracks(tracks, untimed, "untimed", what)
        tracks = remark_on_points(tracks, dropped, "no-time", "points without a time, dropped")
        times = np.where(tracks.per_point(untimed), np.nan, times)
        tracks, times = prepare.keep_points(tracks.replace(times=times), ~dropped), times[~dropped]
        segments = None if segments is None else segments[~dropped]
    falls = times[1:] < times[:-1]
    falls[tracks.offsets[1:-1] - 1] = False
    if not falls.any():
        return tracks, segments
    order = np.arange(len(times))
    unsorted = np.flatnonzero(np.logical_or.reduceat(np.append(falls, False), tracks.offsets[:-1]))
    for start, stop in zip(
        tracks.offsets[unsorted].tolist(), tracks.offsets[unsorted + 1].tolist(), strict=True
    ):
        order[start:stop] = times[start:stop].argsort(kind="stable") + start
    return tracks.gather(slice(None), order, tracks.offsets), None if segments is None else segments[order]


def doubtful_classes(classes: Any) -> str | None:
    """A notice about labels that are probably slips, though they are kept as they are."""
    folded = {name: unicodedata.normalize("NFKC", name).casefold().rstrip(".") for name in classes}
    uses = Counter(folded.values())
    if alike := [name for name in classes if uses[folded[name]] > 1]:
        return f"The labels {listed(alike)} are separate classes, though they differ only in their spelling."
    if absent := [name for name in classes if name.lower() in MISSING]:
        return f"The label {absent[0]!r} is taken as a class. If it means that there is none, leave it blank."
    return None
