"""What was read, as plain values. It takes the tracks in batches, so the input may exceed memory."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io.options import ROLES
from wayprint.io.writing import plain
from wayprint.prepare.editing import stretches
from wayprint.prepare.resampling import travelled
from wayprint.trajectories import Remark, Trajectories
from wayprint.trajectories.frames import as_datetimes
from wayprint.trajectories.joining import merge_remarks

QUANTILES = {"min": 0, "25%": 0.25, "median": 0.5, "75%": 0.75, "max": 1}


def summarize(batches: Iterable[Trajectories]) -> dict[str, Any]:
    """Counts, columns, units, ranges and remarks, as ``wayprint inspect --json`` prints them."""
    labels: Counter[str | None] = Counter()
    groups: set[str | None] = set()
    remarks: list[Remark] = []
    spreads: dict[str, list[Any]] = defaultdict(list)
    bounds: dict[str, list[float]] = defaultdict(list)
    points = 0
    for tracks in batches:
        points += tracks.n_points
        labels.update(tracks.labels)
        groups.update(tracks.groups)
        remarks += tracks.remarks
        for name, values in _measures(tracks).items():
            spreads[name].append(np.unique(values[~np.isnan(values)], return_counts=True))
        for name in ("x", "y", "times"):
            if (values := getattr(tracks, name)) is not None:
                bounds[name] += [np.fmin.reduce(values), np.fmax.reduce(values)]
    ranges = {name: np.array([np.fmin.reduce(ends), np.fmax.reduce(ends)]) for name, ends in bounds.items()}
    span, options = ranges.pop("times", None), tracks.recipe.options
    return {
        "trajectories": labels.total(),
        "points": points,
        "classes": {label: count for label, count in labels.most_common() if label is not None},
        "unlabelled": labels[None],
        "groups": len(groups - {None}),
        "unit": tracks.unit,
        "geographic": tracks.geographic,
        "columns": {role: options[role] for role in ROLES if role in options},
        "aspects": {aspect.name: aspect.kind for aspect in tracks.aspects},
        "extent": {axis: plain(ends) for axis, ends in ranges.items()},
        "time_span": None if span is None else plain(as_datetimes(span) if tracks.dated else span),
        "time_unit": options.get("time_unit", None if span is None or tracks.dated else "s"),
        "timezone": tracks.timezone,
        "date_order": options.get("date_order"),
        "crs": options.get("crs"),
        "spread": {name: found for name, parts in spreads.items() if (found := _quantiles(parts))},
        "dropped": [
            {"code": remark.code, "what": remark.what, "count": remark.count, "first": remark.first}
            for remark in merge_remarks(remarks)
        ],
    }


def _measures(tracks: Trajectories) -> dict[str, NDArray[Any]]:
    measures: dict[str, NDArray[Any]] = {"points": tracks.lengths}
    if tracks.has_position:
        measures["length"] = travelled(tracks)
    if tracks.times is not None:
        measures["duration"] = tracks.times[tracks.offsets[1:] - 1] - tracks.times[tracks.offsets[:-1]]
        # To the millisecond, so that a batch leaves few distinct values behind.
        measures["interval"] = np.delete(np.diff(tracks.times), stretches(tracks)[1:-1] - 1).round(3)
    return measures


def _quantiles(parts: list[Any]) -> dict[str, float]:
    values, counts = map(np.concatenate, zip(*parts, strict=True))
    if not len(values):
        return {}
    found = np.quantile(values, list(QUANTILES.values()), weights=counts, method="inverted_cdf")
    return dict(zip(QUANTILES, found.tolist(), strict=True))
