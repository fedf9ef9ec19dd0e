"""Movelets as evidence: the stretches of a track that match them."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from wayprint.explanation.attribution import Indices, effects, in_turn
from wayprint.explanation.phrases import as_they_do, matching, the_rest
from wayprint.explanation.reasoning import CLEAR, NEVER, Clues
from wayprint.explanation.repeats import distinct
from wayprint.explanation.results import Evidence
from wayprint.learners.base import Floats
from wayprint.trajectories import Trajectories

# The players: stretches that match the predicted class, those that match the runner-up, a movelet of the
# runner-up that is missed, and all other matches.
_STRETCHES = (range(5), range(5, 7))
_MISSED, _OTHERS = 7, 8
_MARKS_TRIED = 16


def matched_movelets(
    reader: Any, tracks: Trajectories, score: Callable[[Any], Floats], pairs: Indices, names: list[str]
) -> Clues:
    """A stretch is taken away by unmatching all movelets of its class that overlap it."""
    located, pieces, merits = reader.locate(tracks).tocoo(), reader.pieces_, _merits(reader)
    rows, movelets, starts = located.row, located.col, located.data.astype(np.int64) - 1
    stops, players = starts + pieces.lengths[movelets], np.full(len(rows), _OTHERS)
    leaders = np.full((len(tracks), _OTHERS + 1), -1)
    for classes, stretches in zip(pairs.T, _STRETCHES, strict=True):
        left = np.flatnonzero(pieces.codes[movelets] == classes[rows])
        left = left[np.argsort(-merits[movelets[left]], kind="stable")]
        for player in stretches:
            found, first = np.unique(rows[left], return_index=True)
            leaders[found, player] = left[first]
            leader = leaders[rows[left], player]
            overlap = (starts[left] < stops[leader]) & (starts[leader] < stops[left])
            players[left[overlap]], left = player, left[~overlap]

    # A track that matches nothing of its class got it for what it lacks.
    missed = np.full(len(tracks), -1)
    for row in np.flatnonzero(leaders[:, 0] < 0):
        lacking = np.setdiff1d(np.flatnonzero(pieces.codes == pairs[row, 1]), movelets[rows == row])
        missed[row] = lacking[merits[lacking].argmax()] if len(lacking) else -1
    bare = np.flatnonzero(missed >= 0)

    design = in_turn(_OTHERS + 1)
    trials, entries = np.nonzero(np.hstack([design.kept[:, players], ~design.kept[:, [_MISSED] * len(bare)]]))
    cells = trials * len(tracks) + np.r_[rows, bare][entries], np.r_[movelets, missed[bare]][entries]
    shape = len(design.kept) * len(tracks), len(merits)
    table = csr_array((np.ones(len(trials), np.float32), tuple(np.array(cells, np.int32))), shape)
    weights = effects(design, score(table), pairs)
    # A match cannot be read out as speaking against its own class.
    sides = np.where(np.isin(np.arange(_OTHERS + 1), _STRETCHES[1]), -1, 1)
    citable = (weights * sides > 0) & (np.arange(_OTHERS + 1) != _OTHERS)
    titles = reader.get_feature_names_out()

    def word(row: int, player: int) -> Evidence:
        if player == _MISSED:
            one = _in_words(reader, missed[row], names, lambda what: f"nowhere matches: {what}", "which")
            return replace(one, features=(titles[missed[row]],))
        entry = leaders[row, player]
        points = int(starts[entry]), int(stops[entry])
        one = _in_words(reader, movelets[entry], names, lambda what: matching(*points, what))
        return replace(
            one, points=points, features=tuple(titles[movelets[(rows == row) & (players == player)]])
        )

    return Clues(weights, word, np.where(citable, CLEAR, NEVER))


def matching_none(reader: Any, n_rows: int) -> Any:
    return csr_array((n_rows, len(reader.pieces_.codes)), dtype=np.float32)


def movelet_marks(reader: Any, names: list[str]) -> list[list[Evidence]]:
    """Each class's best movelets."""
    merits, titles = _merits(reader), reader.get_feature_names_out()
    found: list[list[Evidence]] = [[] for _ in names]
    for movelet in np.argsort(-merits, kind="stable").tolist():
        if len(marks := found[reader.pieces_.codes[movelet]]) < _MARKS_TRIED and merits[movelet] > 0:
            one = _in_words(reader, movelet, names, lambda what: f"matches: {what}")
            marks.append(replace(one, weight=float(merits[movelet]), features=(titles[movelet],)))
    return [distinct(marks, reader.schema_.geographic) for marks in found]


def _merits(reader: Any) -> Floats:
    """How much more of its class than of the others a movelet matches. Of equals, the shorter is better."""
    pieces = reader.pieces_
    return pieces.own - pieces.others - 1e-6 * pieces.lengths


def _in_words(
    reader: Any, movelet: int, names: list[str], claim: Callable[[str], str], link: str = "as"
) -> Evidence:
    pieces, code, where = reader.pieces_, reader.pieces_.codes[movelet], reader.place(movelet)
    shares = as_they_do(
        (pieces.own[movelet], pieces.others[movelet]), (names[code], the_rest(names, code)), link
    )
    text = f"{claim(reader.describe(movelet))}, {shares}"
    if where is None:
        return Evidence(text, "movelet")
    return Evidence(text, "movelet", place=where[:2], radius=where[2] if np.isfinite(where[2]) else None)
