"""The evidence of any estimator on a table of features."""

from typing import Any

import numpy as np

from wayprint.explanation.attribution import Indices, effects_of_swaps, in_turn
from wayprint.explanation.movelets import matched_movelets, matching_none, movelet_marks
from wayprint.explanation.phrases import class_names
from wayprint.explanation.pipelines import Steps
from wayprint.explanation.quoting import Quoting
from wayprint.explanation.reasoning import CLEAR, NEVER, Case, Clues, Reasoner, with_runner_up, worded
from wayprint.explanation.results import Evidence
from wayprint.explanation.sheet import Sheet
from wayprint.learners.base import Floats
from wayprint.runtime.errors import InputError
from wayprint.trajectories import Trajectories

# Of a thousand counted values a track holds few. This many of the most telling are weighed one by one.
_COUNTS_WEIGHED = 6
# Few topics and narrow tables leave time for more rounds.
_TOPICS_A_TRACK, _MOST_ROUNDS = 36, 6
# How much of a typical row is redrawn in each candidate for a stand-in. Of equally good ones, the least wins.
_CHANGED = np.linspace(0, 1, 32)


class TableReasoner(Reasoner):
    """Weighs the topics of the named features and, apart from them, the movelets that a track matches."""

    def __init__(self, steps: Steps, classes: Any) -> None:
        self.steps, self.names, self.geographic = steps, class_names(classes), steps.geographic
        self.movelets = [k for k, reader in enumerate(steps.readers) if hasattr(reader, "locate")]
        self.named = [k for k in range(len(steps.readers)) if k not in self.movelets]
        columns, profiles = [], []
        for part in self.named:
            own, profile = steps.columns(part), steps.profile(part)
            if profile is None or profile.typical.shape != (len(classes), len(own)):
                raise InputError(
                    f"Cannot explain this pipeline: its {type(steps.readers[part]).__name__} was not fitted "
                    "with labels, so it does not know what is typical of them. Fit the pipeline as a whole."
                )
            columns += own
            profiles.append(profile)
        self.sheet = Sheet(columns, profiles, len(classes), self.geographic)
        size = max(len(self.sheet.topics) + 1, len(columns) // 5)
        self.rounds = min(_MOST_ROUNDS, 1 + _TOPICS_A_TRACK // size)
        self._exemplars: dict[int, Floats] = {}
        self.cuts = np.cumsum([len(profile.spread) for profile in profiles], dtype=np.int64)[:-1]

    def _table(self, tables: list[Any]) -> Floats:
        return np.hstack([np.empty((tables[0].shape[0], 0)), *(tables[k] for k in self.named)])

    def _parts(self, table: Floats) -> dict[int, Any]:
        return dict(zip(self.named, np.split(table, self.cuts, axis=1), strict=True))

    def _score(self, tables: list[Any], changed: dict[int, Any]) -> Floats:
        """The probabilities of trials in which some tables differ. The others are repeated to match."""
        rows = np.arange(next(iter(changed.values())).shape[0]) % tables[0].shape[0]
        return self.steps.score([changed[k] if k in changed else t[rows] for k, t in enumerate(tables)])

    def _unmatched(self, table: Floats) -> list[Any]:
        """The tables of made-up rows of the sheet, which match no movelets."""
        parts = self._parts(table)
        parts |= {k: matching_none(self.steps.readers[k], len(table)) for k in self.movelets}
        return [parts[k] for k in range(len(parts))]

    def _stand_ins(self, codes: Indices) -> Floats:
        """(rounds, classes, columns): rows made up from each class's profile that the model takes for it.

        The average of a class that lives in two towns lies in neither, and may be given any label.
        """
        for code in set(codes.tolist()) - self._exemplars.keys():
            rows = self.sheet.variations(code, _CHANGED)
            merits = self.steps.score(self._unmatched(rows))[:, code] - _CHANGED / 4
            self._exemplars[code] = rows[np.argsort(-merits, kind="stable")[: self.rounds]]
        return np.stack([self._exemplars[code] for code in codes.tolist()], axis=1)

    def costs(self, tracks: Trajectories) -> Any:
        movelets = sum(len(self.steps.readers[k].pieces_) for k in self.movelets)
        return 100 * (tracks.lengths + movelets) + 4000 * (100 + len(self.sheet.columns) + len(self.names))

    def weigh(self, tracks: Trajectories, probabilities: Floats, similar: int) -> Case:
        tables = self.steps.measure(tracks)
        table = self._table(tables)
        best = probabilities.argmax(axis=1)
        pairs = with_runner_up(best, probabilities, lambda row: self.sheet.likeness(table[row]))
        clues = [self._topics(tables, pairs, tracks)] if self.named else []
        for k in self.movelets:

            def score(trials: Any, k: int = k) -> Floats:
                return self._score(tables, {k: trials})

            clues.append(matched_movelets(self.steps.readers[k], tracks, score, pairs, self.names))
        return Case(pairs[:, 1], clues)

    def _topics(self, tables: list[Any], pairs: Indices, tracks: Trajectories | None) -> Clues:
        sheet, table, count = self.sheet, self._table(tables), len(self.sheet.topics)
        quoting = Quoting(sheet, table if tracks else sheet.typical, pairs, self.names, tracks)
        players, alone = _players(quoting)

        def score(trials: Floats) -> Floats:
            return self._score(tables, self._parts(trials))

        def word(row: int, player: int) -> Evidence:
            return quoting.quote(row, np.flatnonzero(players[row] == player), weights[row, player] > 0)

        stand_ins = np.concatenate([self._stand_ins(codes) for codes in pairs.T])
        swaps = [(other, in_turn(count + alone, seed)) for seed, other in enumerate(stand_ins)]
        weights = effects_of_swaps(score, table, swaps, players, pairs)
        least = np.hstack([quoting.least_shares(weights[:, :count]), np.full((len(table), alone), CLEAR)])
        if alone:
            least[:, sheet.topics["values"]] = NEVER
        return Clues(weights, word, least)

    def describe(self, training: Trajectories | None) -> Case:
        classes, sheet = np.arange(len(self.names)), self.sheet
        clues = [worded(movelet_marks(self.steps.readers[k], self.names)) for k in self.movelets]
        if not self.named:
            return Case(np.full(len(classes), -1), clues)
        tables = self._unmatched(self._stand_ins(classes)[0])
        scores = self.steps.score(tables)
        pairs = with_runner_up(classes, scores, lambda row: sheet.likeness(sheet.typical[row]))
        topics = self._topics(tables, pairs, None)
        weights = topics.weights.clip(min=0) * sheet.known[:, None]
        return Case(pairs[:, 1], [*clues, topics._replace(weights=weights)])

    def features(self, tracks: Trajectories) -> list[tuple[float, Any]]:
        tables = self.steps.measure(tracks)
        matrices = [*self.sheet.by_kind(self._table(tables)).values(), *(tables[k] for k in self.movelets)]
        return [(1.0, matrix) for matrix in matrices]


def _players(quoting: Quoting) -> tuple[Indices, int]:
    """The player of each cell, and how many players there are beyond the topics: the most telling counts."""
    sheet, counts = quoting.sheet, quoting.sheet.counted
    players, alone = np.tile(sheet.topic_of, (len(quoting.table), 1)), min(_COUNTS_WEIGHED, len(counts))
    chosen = counts[np.argsort(-np.abs(quoting.telling[:, counts]), axis=1, kind="stable")[:, :alone]]
    held, sides = (np.take_along_axis(a, chosen, axis=1) > 0 for a in (quoting.table, quoting.telling))
    # Never doing what the other class does is mostly the other face of doing what its own does.
    mirrors = held[:, :1] & ~held & (sides == sides[:, :1])
    np.put_along_axis(players, chosen, len(sheet.topics) + np.arange(alone) * ~mirrors, axis=1)
    return players, alone
