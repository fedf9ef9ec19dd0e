"""A topic in words: its most telling column, beside what is typical of the two classes."""

import math
from functools import cached_property
from typing import Any

import numpy as np

from wayprint.explanation.attribution import Indices
from wayprint.explanation.columns import NOUNS, OBSCURE, Column
from wayprint.explanation.landmarks import as_distance, best_edge, place_of
from wayprint.explanation.phrases import as_they_do, in_space, typically
from wayprint.explanation.reasoning import CLEAR, NEVER, VAGUE
from wayprint.explanation.results import Evidence
from wayprint.explanation.sheet import CLEAR_DIRECTION, Sheet
from wayprint.explanation.tokens import counted_in
from wayprint.features.stations import along_path
from wayprint.features.words import rounded, spell, spell_place
from wayprint.learners.base import Floats
from wayprint.trajectories import Trajectories

_COMPASS = ("east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east")
_VERBS = {None: "is centred on", 0.0: "starts at", 1.0: "ends at"}
_ON_PAPER = ("right", "up-right", "up", "up-left", "left", "down-left", "down", "down-right")
_LEAST_CLARITY, _LEAST_TELLING = 0.12, 0.01
_APPEAL_OF_ABSENCE, _APPEAL_OF_A_HINT = 0.4, 0.2
# Random filters have nothing to show a reader.
_LEAST_FOR_PATTERNS = 0.4
_MOST_LANDMARKS_TRIED, _LEAST_MARGIN = 8, 0.05
_LONGEST_REPEATED_UNIT = 7


class Quoting:
    """Words for the rows of a table. Without ``tracks``, the rows are those typical of their first class."""

    def __init__(
        self, sheet: Sheet, table: Floats, pairs: Indices, names: list[str], tracks: Trajectories | None
    ) -> None:
        self.sheet, self.table, self.pairs, self.names, self.tracks = sheet, table, pairs, names, tracks
        self._spelled: dict[tuple[int, int], str] = {}
        leaning = sheet.leaning(table, pairs)
        self.plain = leaning * (sheet.distinct(pairs) & (sheet.appeal > OBSCURE))
        self.telling = (self.plain + _APPEAL_OF_A_HINT * leaning) * sheet.appeal
        self.telling[:, sheet.counted] *= np.where(table[:, sheet.counted] > 0, 1, _APPEAL_OF_ABSENCE)

    def clarity(self, weights: Floats) -> Floats:
        """From 0 to 1: how plainly some readable column of each topic speaks for the side of its weight."""
        plain = self.plain * np.sign(weights)[:, self.sheet.topic_of]
        return np.array([plain[:, own].max(axis=1) for own in self.sheet.members]).T.reshape(weights.shape)

    def least_shares(self, weights: Floats) -> Floats:
        """How heavy each topic must be to be cited. What no single measure shows has to be very heavy."""
        exempt = [self.sheet.columns[own[0]].style == "landmark" for own in self.sheet.members]
        clear = (self.clarity(weights) >= _LEAST_CLARITY) | np.array(exempt, bool)
        vague = [_LEAST_FOR_PATTERNS if topic == "patterns" else VAGUE for topic in self.sheet.topics]
        return np.where(clear, CLEAR, vague if self.tracks else NEVER)

    def quote(self, row: int, columns: Indices, supports: bool) -> Evidence:
        """What these columns say for a row's first class, or else for its second."""
        classes = self.pairs[row].tolist()[:: 1 if supports else -1]
        telling = self.telling[row, columns] * (1 if supports else -1)
        at = int(columns[np.where(self.sheet.appeal[columns] > 0, telling, -np.inf).argmax()])
        column = self.sheet.columns[at]
        vague = telling.max() < _LEAST_TELLING or (column.kind == "shape" and not self.plain[row, at])
        if column.style == "landmark":
            said = self._landmark(row, columns[np.argsort(-telling)[:_MOST_LANDMARKS_TRIED]], classes)
        elif vague and len(columns) > 1 and self.sheet.known[classes].all():
            own, other = (self.names[code] for code in classes)
            noun = NOUNS.get(column.topic, column.topic.removeprefix("aspect "))
            said = {"text": f"is more like {own} than {other} in its {noun}, though by no single measure"}
        else:
            styles = {"point": self._point, "direction": self._direction, "count": self._count}
            known = [code for code in classes if self.sheet.known[code]]
            said = styles.get(column.style, self._measure)(row, at, known)
        return Evidence(kind=column.kind, features=tuple(self.sheet.names[columns]), **said)

    def _compared(self, claim: str, typical: dict[int, str], noun: str = "typical is") -> str:
        """A claim, and the typical values of the classes that have one."""
        if self.tracks is None:
            others = [f", against {value} for {self.names[code]}" for code, value in typical.items()][1:]
            return typically(claim) + "".join(others)
        values = " and ".join(f"{value} for {self.names[code]}" for code, value in typical.items())
        return f"{claim}; {noun} {values}" if values else claim

    def _measure(self, row: int, at: int, classes: list[int]) -> dict[str, Any]:
        column, value = self.sheet.columns[at], float(self.table[row, at])
        unit = _spelled(column, value).partition(" ")[2]
        repeated = f" {unit}" if len(unit) > _LONGEST_REPEATED_UNIT else ""
        typical = {c: self._typical(c, at).removesuffix(repeated) for c in classes}
        if hasattr(column.reader, "describe"):
            return {"text": self._compared(column.reader.describe(column.number, value), typical)}
        return {"text": self._compared(f"has {column.name} {_spelled(column, value)}", typical)}

    def _typical(self, code: int, at: int) -> str:
        if (code, at) not in self._spelled:
            self._spelled[code, at] = _spelled(self.sheet.columns[at], self.sheet.typical[code, at])
        return self._spelled[code, at]

    def _count(self, row: int, at: int, classes: list[int]) -> dict[str, Any]:
        column, held = self.sheet.columns[at], self.table[row, at] > 0
        claim, points = f"{'has' if held else 'never has'} {column.name}", None
        if held and self.tracks:
            claim, points = counted_in(self.tracks[row], column.reader, column.number)
        edges, lacking = self.sheet.shares(at, classes)
        if classes and len(edges) and edges[0] == 0:
            shares = 1 - lacking[:, 0] if held else lacking[:, 0]
            claim += f", {as_they_do(shares, (self.names[code] for code in classes))}"
        elif len(classes) == 2:
            more, less = (self.names[c] for c in sorted(classes, key=lambda c: -self.sheet.typical[c, at]))
            claim += f", which is more frequent for {more} than for {less}"
        return {"text": claim, "points": points}

    def _point(self, row: int, at: int, classes: list[int]) -> dict[str, Any]:
        column, geographic = self.sheet.columns[at], self.sheet.geographic
        both = [at, at + column.partner]
        places = np.nan_to_num([self.table[row, both], *self.sheet.typical[classes][:, both]])
        spots, (x, y) = in_space(places, geographic), places[0].tolist()
        gaps = [spell(gap, "length", geographic) for gap in np.linalg.norm(spots[1:] - spots[0], axis=1)]
        verb = _VERBS.get(column.way, "is at")
        claim = f"{verb} {spell_place(x, y, geographic)}{_when(column.way)}"
        if self.tracks:
            typical = {code: f"{gap} away" for code, gap in zip(classes, gaps, strict=True)}
            text = self._compared(claim, typical, "the typical spot is")
        else:
            text = typically(claim) + "".join(f", {gaps[1]} from {self.names[code]}" for code in classes[1:])
        return {
            "text": text,
            "place": ((x + 180) % 360 - 180 if geographic else x, y),
            "points": self._points(row, column.way, 0.0),
        }

    def _direction(self, row: int, at: int, classes: list[int]) -> dict[str, Any]:
        column = self.sheet.columns[at]

        def heading(values: Floats) -> str:
            x, y = values[at], values[at + column.partner]
            if not math.hypot(x, y) >= CLEAR_DIRECTION:
                return "no set direction"
            words = _COMPASS if self.sheet.geographic else _ON_PAPER
            return words[round(math.atan2(y, x) * 4 / math.pi) % 8]

        typical = {code: heading(self.sheet.typical[code]) for code in classes}
        claim = f"heads {heading(self.table[row])}{_when(column.way)}".replace("heads no ", "has no ")
        return {
            "text": self._compared(claim, typical),
            "points": self._points(row, column.way, 0.5 / (column.reader.points - 1)),
        }

    def _landmark(self, row: int, columns: Indices, classes: list[int]) -> dict[str, Any]:
        known, tried = [code for code in classes if self.sheet.known[code]], []
        for at in columns.tolist():
            edges, shares = self.sheet.shares(at, classes)
            if len(edges) and len(known) == 2 and self.sheet.columns[at].reader.kind != "signed":
                values = [self.table[row, at]] if self.tracks else [-np.inf, np.inf]
                tried += [(*best_edge(value, edges, shares), at) for value in values]
        if not any(margin >= _LEAST_MARGIN for margin, *_ in tried):
            return self._measure(row, columns[0], known) | self._passing(row, columns[0])
        _, edge, shares, below, at = max(tried, key=lambda one: one[0])
        column, geographic = self.sheet.columns[at], self.sheet.geographic
        radius = float(as_distance(column.reader, edge))
        within = below == (column.reader.kind == "distance")
        claim = ("passes within {} of {}" if within else "stays over {} from {}").format(
            _finely(radius, geographic), spell_place(*place_of(column), geographic)
        )
        text = f"{claim}, {as_they_do(shares, (self.names[code] for code in classes))}"
        return {"text": text, "radius": radius} | self._passing(row, at)

    def _passing(self, row: int, at: int) -> dict[str, Any]:
        """A landmark, and the track's point that is nearest to it."""
        place = place_of(self.sheet.columns[at])
        if self.tracks is None:
            return {"place": place}
        own = slice(*self.tracks.offsets[row : row + 2])
        spot = in_space(np.array([place]), self.sheet.geographic)
        squares = [np.square(axis[own] - k) for axis, k in zip(self.tracks.axes, spot[0], strict=True)]
        nearest = int(np.argmin(sum(squares)))
        return {"place": place, "points": (nearest, nearest + 1)}

    def _points(self, row: int, way: float | None, margin: float) -> tuple[int, int] | None:
        """The points that lie around a share of the way."""
        if self.tracks is None or way is None:
            return None
        length = int(self.tracks.lengths[row])
        if way in (0, 1):
            return (length - 1, length) if way else (0, 1)
        first, last = self._stations[row, [round(100 * (way - margin)), round(100 * (way + margin))]].tolist()
        return first, min(last + 2, length)

    @cached_property
    def _stations(self) -> Indices:
        """The last point before each percent of each track's way."""
        tracks: Any = self.tracks
        return along_path(tracks, 101).before - tracks.offsets[:-1, None]


def _spelled(column: Column, value: float) -> str:
    if hasattr(column.reader, "spell"):
        return column.reader.spell(column.number, value)
    return "unknown" if math.isnan(value) else rounded(value)


def _finely(length: float, geographic: bool) -> str:
    """Three digits, since a remote landmark tells classes apart by a small part of its distance."""
    if geographic and 1000 <= length < 100_000:
        return f"{length / 1000:.3g} km"
    return (
        f"{length:.3g} units"
        if not geographic and 1e-4 <= length < 100
        else spell(length, "length", geographic)
    )


def _when(way: float | None) -> str:
    return "" if way in (None, 0, 1) else f" after {way:.0%} of its way"
