"""Marks of a class that say the same as a better one."""

import numpy as np

from wayprint.explanation.phrases import in_space
from wayprint.explanation.results import Evidence

_MOST_MARKS = 4


def distinct(found: list[Evidence], geographic: bool) -> list[Evidence]:
    """The heaviest marks, without those that lie at the place of a heavier one or repeat its words."""
    kept: list[Evidence] = []
    for mark in sorted(found, key=lambda mark: (-round(mark.weight, 2), mark.radius or 0, len(mark.text))):
        if len(kept) < _MOST_MARKS and not any(_repeats(mark, other, geographic) for other in kept):
            kept.append(mark)
    return kept


def _repeats(mark: Evidence, other: Evidence, geographic: bool) -> bool:
    if mark.place and other.place and mark.radius and other.radius:
        here, there = in_space(np.array([mark.place, other.place]), geographic)
        return bool(np.linalg.norm(here - there) < 2 * max(mark.radius, other.radius))
    words, others = (
        set(one.text.rpartition(", as ")[0].replace(",", "").replace(";", "").split())
        for one in (mark, other)
    )
    return words <= others or others <= words
