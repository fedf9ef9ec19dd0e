"""What most tracks of the runner-up do, and this one does not.

A tally scores only the tokens that a track holds. If one class always calls at a depot and the other has no
habits at all, the other wins by default, and the depot is still the reason.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from wayprint.auto.committee import Committee
from wayprint.auto.tallies import Tally
from wayprint.explanation import probing
from wayprint.explanation.phrases import as_they_do, the_rest
from wayprint.explanation.reasoning import VAGUE, Clues, worded
from wayprint.explanation.results import Evidence
from wayprint.explanation.tokens import cell_width, title, token_in_words, too_wide
from wayprint.features.traits import Visits
from wayprint.features.words import spell, spell_place
from wayprint.trajectories.estimators import Schema

_LEAST_MARGIN = 0.5


class Absences:
    """The habit of each class that has one: the place, value or routine that does most for it."""

    def __init__(self, committee: Committee, schema: Schema, names: list[str]) -> None:
        self.traits, self.schema, self.names = committee.traits, schema, names
        self.habits: dict[int, tuple[float, Tally, int]] = {}
        self._words: dict[int, Evidence | None] = {}
        for expert in committee.experts:
            tally = committee.sources[expert.sources[0]].reader
            if expert.learner is None and isinstance(tally, Tally) and self._is_plain(tally):
                margins = probing.margins(tally, len(names))
                for entry in np.flatnonzero(margins >= _LEAST_MARGIN).tolist():
                    code = int(tally.classes[entry])
                    worth = expert.weight * float(tally.lifts[entry]) * margins[entry]
                    if worth > self.habits.get(code, (0.0,))[0]:
                        self.habits[code] = worth, tally, entry

    def _is_plain(self, tally: Tally) -> bool:
        """Whether its tokens are a place alone, or made of aspects."""
        if width := cell_width(tally.view, self.traits):
            return len(tally.view) == 1 and not too_wide(width, self.schema.geographic)
        return all(self.traits[k].source == "aspect" for k, _ in tally.view)

    def clues(self, visits: Visits, rivals: Any, others: Any) -> Clues:
        """Finding the words is slow, so a habit counts only where it weighs much beside the ``others``."""
        rows: list[list[Evidence]] = [[] for _ in rivals]
        for rival in set(rivals.tolist()) & self.habits.keys():
            worth, tally, entry = self.habits[rival]
            # As with topics, the stand-in is a track of either class, so it has the habit half of the time.
            weights = worth / 2 / np.sqrt(visits.lengths)
            wanted = (rivals == rival) & (weights >= VAGUE * (weights + others))
            if wanted.any():
                wanted[visits.owners[visits.keys(tally.view) == _key(tally, entry)]] = False
            for row in np.flatnonzero(wanted):
                rows[row] = self.word(rival, float(weights[row]))
        return worded(rows)

    def word(self, code: int, weight: float) -> list[Evidence]:
        """That a track lacks a class's habit, if the class has one that can be named."""
        if code not in self._words:
            self._words[code] = self._find(code) if code in self.habits else None
        return [replace(found, weight=weight)] if (found := self._words[code]) else []

    def _find(self, code: int) -> Evidence | None:
        (_, tally, entry), geographic = self.habits[code], self.schema.geographic
        if not (visits := probing.probes(tally, self.traits, self.schema)):
            return None
        if not (holds := visits.keys(tally.view) == _key(tally, entry)).any():
            return None
        said, share = token_in_words(tally.view, visits, int(holds.argmax())), tally.percents[entry] / 100
        claim = f"never has {said['text']}"
        if "place" in said:
            size, (x, y) = spell(said["radius"], "length", geographic), said["place"]
            claim = f"does not pass the {size} cell around {spell_place(x, y, geographic)}"
        shares = share, share - probing.margins(tally, len(self.names))[entry]
        said["text"] = (
            f"{claim}, {as_they_do(shares, (self.names[code], the_rest(self.names, code)), 'which')}"
        )
        return Evidence(**said, features=(title(tally.view, self.traits, geographic),))


def _key(tally: Tally, entry: int) -> Any:
    return tally.keys[np.searchsorted(tally.starts, entry, side="right") - 1]
