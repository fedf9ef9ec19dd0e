"""Movelets in plain words, and as a table."""

from typing import TYPE_CHECKING, Any

import numpy as np

from wayprint.features.words import rounded, spell, spell_place
from wayprint.movelets.pieces import Pieces
from wayprint.movelets.points import SATURDAY
from wayprint.trajectories import Aspect

if TYPE_CHECKING:
    import pandas as pd


def describe(pieces: Pieces, movelet: int) -> str:
    """The points in turn, as in "weekday, about 08:10, poi 16194; then weekday, about 09:00, poi 12"."""
    thresholds, places = pieces.thresholds[movelet, int(pieces.has_position) :], pieces.coordinates(movelet)
    phrases = []
    for step, point in enumerate(range(pieces.offsets[movelet], pieces.offsets[movelet + 1])):
        words = [] if places is None else [_near(pieces, movelet, places[step])]
        for aspect, threshold in zip(pieces.aspects, thresholds, strict=True):
            if not np.isnan(threshold):
                name = "" if aspect.kind in ("weekday", "clock") else f"{aspect.name} "
                about = "about " if threshold > 0 and aspect.kind in ("numeric", "clock") else ""
                words.append(name + about + _value(aspect, aspect.values[point]))
        phrases.append(", ".join(words))
    return "; then ".join(phrases)


def table(pieces: Pieces, classes: Any) -> pd.DataFrame:
    """One row a movelet, with two columns for each aspect: the points' values, and how near a match is."""
    import pandas as pd

    columns = {"source": pieces.ids[pieces.sources], "class": classes[pieces.codes], "start": pieces.starts}
    columns |= {
        "length": pieces.lengths,
        "quality": pieces.quality,
        "own": pieces.own,
        "others": pieces.others,
    }
    aspects: list[Aspect | None] = [None] * pieces.has_position + [*pieces.aspects]
    for aspect, thresholds in zip(aspects, pieces.thresholds.T, strict=True):
        values, limits = np.full((2, len(pieces)), "", dtype=object)
        for movelet in np.flatnonzero(~np.isnan(thresholds)):
            points = range(pieces.offsets[movelet], pieces.offsets[movelet + 1])
            values[movelet] = "; ".join(_cell(pieces, aspect, point) for point in points)
            limits[movelet] = _limit(aspect, thresholds[movelet], len(points), pieces.geographic)
        name = "position" if aspect is None else aspect.name
        while name in columns or f"{name}_within" in columns:
            name += "_"
        columns |= {name: values, f"{name}_within": limits}
    return pd.DataFrame(columns).rename_axis("movelet")


def _near(pieces: Pieces, movelet: int, point: Any) -> str:
    threshold, geographic = pieces.thresholds[movelet, 0], pieces.geographic
    place = spell_place(point[0], point[1], geographic)
    return f"within {spell(threshold, 'length', geographic)} of {place}" if threshold else f"at {place}"


def _value(aspect: Aspect, value: float) -> str:
    if aspect.kind == "weekday":
        return "weekend" if value >= SATURDAY else "weekday"
    return aspect.spell(value)


def _cell(pieces: Any, aspect: Aspect | None, point: int) -> str:
    if aspect is None:
        return spell_place(pieces.x[point], pieces.y[point], pieces.geographic)
    return _value(aspect, aspect.values[point])


def _limit(aspect: Aspect | None, threshold: float, length: int, geographic: bool) -> str:
    if aspect is not None and aspect.kind in ("nominal", "weekday"):
        misses = round(min(threshold, 1) ** 2 * length) - 1  # a threshold is strict
        return f"all but {misses}" if misses > 0 else "exact"
    if threshold == 0:
        return "exact"
    if aspect is None:
        return spell(threshold, "length", geographic)
    return rounded(threshold) + (" min" if aspect.kind == "clock" else "")
