"""What is known of whole tracks while their rows are still coming in: id, size, label, group and fold."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io import limits
from wayprint.io.cells import Cells, Column
from wayprint.io.vocabulary import Vocabulary, distinct
from wayprint.runtime.errors import InputError

_CHANGES = {
    "label": "To cut tracks where the label changes, use --split-on-label. Otherwise correct the rows, or "
    'name other columns with --id or --label; --label "" takes none.',
    "group": "A track has one group. If each group numbers its tracks afresh, give --id for both columns.",
    "fold_column": "A track has one fold. Correct the rows, or name another column with --fold-column.",
}


class Roster:
    """Numbers the tracks in order of first appearance."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.sizes = np.zeros(0, np.int64)
        self.shared = self.numbering()
        self.values = {role: TrackValues(role, self) for role in _CHANGES}
        self._full_names: dict[int, str] = {}

    def __len__(self) -> int:
        return len(self.ids)

    def numbering(self, file: str | None = None) -> Vocabulary:
        """Turns ids into track numbers. The ids of a ``file`` are its own, whatever other files use."""
        numbers: dict[str, int] = {}

        def number(name: str) -> int:
            if name not in numbers:
                numbers[name] = self.enrol(name, file and f"{file}/{name}")
            return numbers[name]

        return Vocabulary(number)

    def enrol(self, name: str, full_name: str | None) -> int:
        """Add a track, which takes its full name if another has the same id."""
        if len(self.ids) == limits.MOST_TRACKS:
            raise InputError(f"There are more than {limits.MOST_TRACKS:,} tracks. Check --id, or read fewer.")
        if full_name:
            self._full_names[len(self.ids)] = full_name
        self.ids.append(name)
        return len(self.ids) - 1

    def count(self, tracks: NDArray[np.int32]) -> None:
        """Add these points to their tracks' sizes."""
        self.sizes = _grown(self.sizes, len(self), 0)
        np.add.at(self.sizes, tracks, 1)

    def final_ids(self) -> NDArray[Any]:
        """One id a track, no two alike."""
        ids = np.array(self.ids, dtype=object)
        if self._full_names:
            uses = Counter(self.ids)
            for track, name in self._full_names.items():
                if uses[ids[track]] > 1:
                    uses[name] += 1
                    ids[track] = name if uses[name] == 1 else f"{name} ({uses[name]})"
        return ids


class TrackValues:
    """A text that the rows of a track repeat. Blank rows do not count against it."""

    def __init__(self, role: str, roster: Roster) -> None:
        self.role, self.roster, self.vocabulary = role, roster, Vocabulary()
        self.codes = np.zeros(0, np.int32)
        self.gaps = np.zeros(0, bool)
        self.changing = np.zeros(0, bool)

    def assign(self, tracks: Any, codes: Any, where: Callable[[int], str], strict: bool = True) -> None:
        """Note each row's value. One that differs from its track's is an error, or else voids them all."""
        self._grow()
        opens = np.ones(len(tracks), bool)
        opens[1:] = (tracks[1:] != tracks[:-1]) | (codes[1:] != codes[:-1])
        self.gaps[tracks[opens & (codes < 0)]] = True
        rows = np.flatnonzero(opens & (codes >= 0))
        tracks, codes = tracks[rows], codes[rows]
        new = np.flatnonzero(self.codes[tracks] < 0)[::-1]  # backwards, so that the first row wins
        self.codes[tracks[new]] = codes[new]
        differs = self.codes[tracks] != codes
        if strict and differs.any():
            at, words = int(differs.argmax()), list(self.vocabulary.words)
            raise InputError(
                f"{where(int(rows[at]))}: the {self.role.removesuffix('_column')} of track "
                f"{self.roster.ids[tracks[at]]!r} changes from {words[self.codes[tracks[at]]]!r} to "
                f"{words[codes[at]]!r}. {_CHANGES[self.role]}"
            )
        self.changing[tracks[differs]] = True

    def final(self) -> NDArray[Any]:
        """One text a track, or ``None``."""
        self._grow()
        codes = np.where(self.changing, -1, self.codes)[: len(self.roster)]
        return np.array([*self.vocabulary.words, None], dtype=object)[codes]

    def _grow(self) -> None:
        size = len(self.roster)
        self.codes = _grown(self.codes, size, -1)
        self.gaps, self.changing = _grown(self.gaps, size, False), _grown(self.changing, size, False)


def joined_ids(columns: list[Column]) -> Column:
    """The id of each row, from one column or from several, as in "ann/3"."""
    joined = columns[0]
    for column in columns[1:]:
        (left, a), (right, b) = distinct(joined), distinct(column)
        pairs, codes = np.unique(a.astype(np.int64) * len(right) + b % len(right), return_inverse=True)
        parts = ((left[pair // len(right)], right[pair % len(right)]) for pair in pairs.tolist())
        joined = Cells.of("/".join(part) if all(part) else "" for part in parts)[codes]
    return joined


def _grown(values: NDArray[Any], size: int, filler: Any) -> NDArray[Any]:
    if size <= len(values):
        return values
    return np.concatenate([values, np.full(max(size, 2 * len(values)) - len(values), filler, values.dtype)])
