"""Numbering the distinct texts of a column, chunk after chunk, and decoding each only once."""

import secrets
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.io.cells import Cells, Column, as_cells
from wayprint.io.octets import octet
from wayprint.runtime.kernels import inline, uncounted_kernel

# No file can be made to collide under a seed that it cannot know. Numbers do not depend on it.
_SEED = np.uint64(secrets.randbits(64) | 1)
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Vocabulary:
    """Gives each text a number, in order of first appearance, and a blank -1.

    ``number`` may assign the numbers instead. It is asked once for each new spelling.
    """

    def __init__(self, number: Callable[[str], int] | None = None) -> None:
        self.words: dict[str, int] = {}
        self._number = number or self.add
        self._count = 0
        self._numbers = np.empty(0, np.int32)
        self._allot(64, 1024)

    def add(self, word: str) -> int:
        """The number of one word."""
        return self.words.setdefault(word, len(self.words))

    def codes(self, column: Column) -> NDArray[np.int32]:
        """The number of each cell."""
        cells, known = as_cells(column), self._count
        spellings = self._find(cells)
        new = self._spellings(cells.doubled_quotes)[known:].texts()
        self._numbers[known : self._count] = [self._number(word) if word else -1 for word in new]
        return self._numbers.take(spellings)

    def _spellings(self, doubled_quotes: bool = False) -> Cells:
        bounds = self._bounds[: self._count + 1]
        return Cells(self._letters, bounds[:-1], bounds[1:], doubled_quotes)

    def _find(self, cells: Cells) -> NDArray[np.int64]:
        found, done = np.empty(len(cells), np.int64), 0
        while True:
            table = self._slots, self._letters, self._bounds
            done, self._count = _look_up(*cells.spans, done, *table, self._count, _SEED, found)
            if done == len(cells):
                return found
            kept, words = self._spellings(), len(self._numbers)
            letters = int(self._bounds[self._count] + cells.ends[done] - cells.starts[done])
            self._allot(words * 4 if self._count == words else words, max(len(self._letters), letters * 4))
            self._count = 0
            self._find(kept)

    def _allot(self, words: int, letters: int) -> None:
        self._slots = np.full(2 * words, -1, np.int32)
        self._letters = np.empty(letters, np.uint8)
        self._bounds = np.zeros(words + 1, np.int64)
        self._numbers = np.concatenate([self._numbers, np.empty(words - len(self._numbers), np.int32)])


def distinct(column: Column) -> tuple[list[str], NDArray[np.int32]]:
    """The texts of a column, and each cell's position among them. The last text, at -1, is the blank."""
    vocabulary = Vocabulary()
    codes = vocabulary.codes(column)
    return [*vocabulary.words, ""], codes


@inline
def _same(data: Any, start: int, end: int, letters: Any, bounds: Any, word: int) -> bool:
    if bounds[word + 1] - bounds[word] != end - start:
        return False
    shift, at = bounds[word] - start, start
    while at < end and octet(data, at, end) == octet(letters, at + shift, end + shift):
        at += 8
    return at >= end


@uncounted_kernel
def _look_up(
    data: Any,
    starts: Any,
    ends: Any,
    first: int,
    slots: Any,
    letters: Any,
    bounds: Any,
    count: int,
    seed: Any,
    found: Any,
) -> tuple[int, int]:
    """Find or add each cell in an open hash table, until it is full. Return the rows done and the words."""
    word, mask = -1, len(slots) - 1
    for row in range(first, len(starts)):
        start, end = starts[row], ends[row]
        again = word >= 0 and start == starts[row - 1] and end == ends[row - 1]
        if not again and (word < 0 or not _same(data, start, end, letters, bounds, word)):
            mixed = seed
            for at in range(start, end, 8):
                mixed = (mixed ^ octet(data, at, end)) * _MIXER
                mixed = (mixed ^ (mixed >> np.uint64(32))) * seed
            slot = np.int64(mixed >> np.uint64(32)) & mask
            while slots[slot] >= 0 and not _same(data, start, end, letters, bounds, slots[slot]):
                slot = (slot + 1) & mask
            if slots[slot] < 0:
                used = bounds[count]
                if count + 1 == len(bounds) or used + end - start > len(letters):
                    return row, count
                for at in range(end - start):
                    letters[used + at] = data[start + at]
                bounds[count + 1] = used + end - start
                slots[slot] = count
                count += 1
            word = slots[slot]
        found[row] = word
    return len(starts), count
