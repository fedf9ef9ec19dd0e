"""What a model remembers of each class, so that it can be described without the training tracks."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.traits import View, Visits
from wayprint.runtime.state import stored

_MARKS_A_CLASS, _MOST_MARKS, _MOST_VIEWS = 5, 1500, 12
_MOST_ROWS = 2000


@stored("auto.Mark")
@dataclass(frozen=True)
class Mark:
    """A token that a ``share`` of one class's tracks hold, against a share of the ``others``."""

    code: int
    text: str
    share: float
    others: float
    place: tuple[float, float, float] | None


def typical_rows(block: NDArray[Any], codes: NDArray[np.int64]) -> NDArray[np.float64]:
    """The mean of the middle half of each column: a row for each class, then one for all tracks."""
    order = np.argsort(codes, kind="stable")
    rows = []
    for members in (*np.split(order, np.cumsum(np.bincount(codes))[:-1]), order):
        ordered = np.sort(block[members[:: -(-len(members) // _MOST_ROWS)]], axis=0)
        known, rank = (~np.isnan(ordered)).sum(axis=0), np.arange(len(ordered))[:, None]
        middle = (rank >= known // 4) & (rank < known - known // 4)
        with np.errstate(invalid="ignore", over="ignore"):
            rows.append(ordered.sum(axis=0, where=middle, dtype=np.float64) / middle.sum(axis=0))
    return np.array(rows)


def find_marks(visits: Visits, views: list[View], codes: NDArray[np.int64]) -> list[Mark]:
    """The tokens that set each class apart the most, at most one of each view."""
    found = [entry for view in views[:_MOST_VIEWS] for entry in _best_tokens(visits, view, codes)]
    room = np.full(codes.max() + 1, np.clip(_MOST_MARKS // (codes.max() + 1), 1, _MARKS_A_CLASS))
    marks = []
    for code, share, others, view, visit in sorted(found, key=lambda entry: -_merit(*entry[1:3])):
        if room[code]:
            room[code] -= 1
            marks.append(Mark(code, visits.describe(view, visit), share, others, visits.place(view, visit)))
    return marks


def _merit(share: Any, others: Any) -> Any:
    return share * np.log((share + 0.02) / (others + 0.02))


def _best_tokens(visits: Visits, view: View, codes: NDArray[np.int64]) -> Iterator[tuple[Any, ...]]:
    tokens, sizes = visits.tokens(view), np.bincount(codes)
    keys, examples = np.unique(visits.keys(view), return_index=True)
    numbers = np.searchsorted(keys, tokens.keys)
    pairs, holders = np.unique(numbers * len(sizes) + codes[tokens.tracks], return_counts=True)
    token, code = np.divmod(pairs, len(sizes))
    share, others = (
        holders / sizes[code],
        (np.bincount(numbers)[token] - holders) / (len(codes) - sizes[code]),
    )
    # What a single track holds is no mark of its class.
    merits = _merit(share, others) * (holders > 1)
    order = np.lexsort((-merits, code))
    for k in order[np.unique(code[order], return_index=True)[1]]:
        if merits[k] > 0.05:
            yield int(code[k]), float(share[k]), float(others[k]), view, int(examples[token[k]])
