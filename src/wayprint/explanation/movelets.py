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

# The players: stretches that match the predicted class, those that match the runner-up, the movelets of the
# runner-up that are missed, and all other matches.
_STRETCHES = (range(5), range(5, 7))
_MISSED, _OTHERS = 7, 8
# In a long track, matches that lie within this share of its points say the same.
_NEARBY = 0.03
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
            gaps = np.maximum(starts[left] - stops[leader], starts[leader] - stops[left])
            overlap = gaps < np.floor(_NEARBY * tracks.lengths[rows[left]])
            players[left[overlap]], left = player, left[~overlap]

    best = np.append(merits[movelets], 0.0)[leaders[:, 0]]
    missed = [
        _missed(reader, merits, rival, movelets[rows == row], best[row])
        for row, rival in enumerate(pairs[:, 1])
    ]
    bare = np.repeat(np.arange(len(tracks)), list(map(len, missed)))

    design = in_turn(_OTHERS + 1)
    trials, entries = np.nonzero(np.hstack([design.kept[:, players], ~design.kept[:, [_MISSED] * len(bare)]]))
    cells = trials * len(tracks) + np.r_[rows, bare][entries], np.concatenate([movelets, *missed])[entries]
    shape = len(design.kept) * len(tracks), len(merits)
    table = csr_array((np.ones(len(trials), np.float32), tuple(np.array(cells, np.int32))), shape)
    weights = effects(design, score(table), pairs)
    # A match cannot be read out as speaking against its own class.
    sides = np.where(np.isin(np.arange(_OTHERS + 1), _STRETCHES[1]), -1, 1)
    citable = (weights * sides > 0) & (np.arange(_OTHERS + 1) != _OTHERS)
    titles = reader.get_feature_names_out()

    def word(row: int, player: int) -> Evidence:
        if player == _MISSED:
            one = _in_words(reader, missed[row][0], names, lambda what: f"nowhere matches: {what}", "which")
            return replace(one, features=tuple(titles[missed[row]]))
        entry = leaders[row, player]
        group = titles[movelets[(rows == row) & (players == player)]]
        return replace(_match(reader, movelets[entry], int(starts[entry]), names), features=tuple(group))

    return Clues(weights, word, np.where(citable, CLEAR, NEVER))


def _missed(reader: Any, merits: Floats, rival: int, matched: Indices, best: float) -> Indices:
    """The movelets that most of the rival matches and a track does not, best first.

    They are the reason only if the track's ``best`` match of its own class is much weaker.
    """
    if best > 0.5:
        return matched[:0]
    usual = np.setdiff1d(
        np.flatnonzero((reader.pieces_.codes == rival) & (merits > max(2 * best, 0.3))), matched
    )
    return usual[np.argsort(-merits[usual], kind="stable")]


def best_match(reader: Any, located: Any, code: int, names: list[str]) -> Evidence | None:
    """The best movelet of a class in one track's row of ``locate``."""
    own = np.flatnonzero(reader.pieces_.codes[located.indices] == code)
    if not len(own):
        return None
    entry = own[_merits(reader)[located.indices[own]].argmax()]
    return _match(reader, located.indices[entry], int(located.data[entry]) - 1, names)


def _match(reader: Any, movelet: int, start: int, names: list[str]) -> Evidence:
    points = start, start + int(reader.pieces_.lengths[movelet])
    return replace(_in_words(reader, movelet, names, lambda what: matching(*points, what)), points=points)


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
