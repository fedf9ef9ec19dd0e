"""A model's named features side by side, with what is typical of each class."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.explanation.attribution import Indices
from wayprint.explanation.columns import Column
from wayprint.explanation.landmarks import gathered
from wayprint.learners.base import Floats
from wayprint.trajectories.profile import Profile

_LARGEST = 1e37
# In units of a column's spread. Directions have to differ by more, or the compass would not show it.
_LEAST_DIFFERENCE, _LEAST_TURN = 0.5, 0.75
# The directions of a class's tracks cancel out below this length.
CLEAR_DIRECTION = 0.3


class Sheet:
    """Columns, their topics, and the classes' profiles. A table is a row of these columns for each track."""

    def __init__(
        self, columns: list[Column], profiles: list[Profile], n_classes: int, geographic: bool
    ) -> None:
        self.geographic, self.known = geographic, profiles[0].known if profiles else np.ones(n_classes, bool)
        self.typical = np.hstack([np.empty((n_classes, 0)), *(profile.typical for profile in profiles)])
        self._spread = np.hstack([np.empty(0), *(profile.spread for profile in profiles)])
        self._profiles = profiles
        self._homes = [(profile, k) for profile in profiles for k in range(len(profile.spread))]
        self.columns = gathered(columns, self.typical, geographic)
        self.topics = {topic: k for k, topic in enumerate(dict.fromkeys(c.topic for c in self.columns))}
        self.topic_of = np.array([self.topics[column.topic] for column in self.columns], np.int64)
        self.members = [np.flatnonzero(self.topic_of == topic) for topic in range(len(self.topics))]
        self.names = np.array([column.name for column in columns], dtype=object)
        self.appeal = np.array([column.appeal for column in columns])
        self.counted = np.flatnonzero([column.style == "count" for column in columns])
        self._xs = np.flatnonzero([column.partner for column in columns])
        self._ys = self._xs + np.array([columns[k].partner for k in self._xs], np.int64)
        self._scales = self._spread.copy()
        self._scales[self._xs] = np.hypot(self._spread[self._xs], self._spread[self._ys])
        self._least = np.array(
            [_LEAST_TURN if c.style == "direction" else _LEAST_DIFFERENCE for c in columns]
        )
        self._directions = np.array([columns[k].style == "direction" for k in self._xs], bool)
        self._on_globe = np.array([geographic and columns[k].style == "point" for k in self._xs], bool)

    def variations(self, code: int, changed: Floats) -> Floats:
        """Copies of a class's typical row, with these shares of the values drawn from its histograms."""
        random, drawn = np.random.default_rng(0), []
        for profile in self._profiles:
            levels = random.uniform(5, 95, (len(changed), 1, len(profile.spread)))
            edges = np.vstack(
                [profile.edges, profile.edges[-1:] if len(profile.edges) else profile.typical[code]]
            )
            drawn.append(np.take_along_axis(edges, (profile.percents[code] < levels).sum(axis=1), axis=0))
        chosen = random.random((len(changed), len(self.columns))) < changed[:, None]
        return np.where(chosen, np.hstack(drawn), self.typical[code])

    def shares(self, column: int, classes: Any) -> tuple[Floats, Floats]:
        """A column's edges, and the share of each of these classes that is at or below each."""
        profile, k = self._homes[column]
        return profile.edges[:, k].astype(np.float64), profile.percents[classes, :, k] / 100

    def leaning(self, table: Floats, pairs: Indices) -> Floats:
        """From -1 to 1: how much nearer each value is to the first class's typical one than the second's."""
        own, rival = (self._gaps(table, self.typical[classes]) for classes in pairs.T)
        with np.errstate(invalid="ignore", divide="ignore"):
            leaning = (rival - own) / (self._scales + own + rival)
        return np.where(np.isfinite(leaning), leaning, 0.0)

    def distinct(self, pairs: Indices) -> NDArray[np.bool_]:
        """Where the two classes' typical values differ by enough for a reader to go by."""
        own, rival = (self.typical[classes] for classes in pairs.T)
        distinct = self._gaps(own, rival) > self._least * self._scales
        xs, ys = self._xs[self._directions], self._ys[self._directions]
        here, there = (rows[:, xs] + 1j * rows[:, ys] for rows in (own, rival))
        unclear = np.minimum(abs(here), abs(there)) < CLEAR_DIRECTION
        distinct[:, xs] &= unclear | (abs(np.angle(here * there.conj())) > np.pi / 4)
        return distinct

    def _gaps(self, table: Floats, typical: Floats) -> Floats:
        gaps = np.abs(table.clip(-_LARGEST, _LARGEST) - typical)
        across = gaps[:, self._xs]
        shortest = np.minimum(across % 360, -across % 360) * np.cos(np.radians(typical[:, self._ys]))
        gaps[:, self._xs] = np.hypot(np.where(self._on_globe, shortest, across), gaps[:, self._ys])
        return gaps

    def likeness(self, row: Floats) -> Floats:
        """Greater for the classes whose typical values are nearer to a row."""
        gaps = np.abs(row.clip(-_LARGEST, _LARGEST) - self.typical)
        return -np.nansum(gaps / (gaps + self._spread + 1e-300), axis=1)

    def by_kind(self, table: Floats) -> dict[str, Floats]:
        """The columns of each kind of evidence, in units of their spread and with outliers drawn in."""
        centres = np.nan_to_num(self.typical).mean(axis=0)
        scales = self._spread + np.nan_to_num(self.typical).std(axis=0)
        scores = np.arcsinh(
            (table.clip(-_LARGEST, _LARGEST) - centres) / np.where(scales > 0, scales, np.inf)
        )
        kinds = np.array([column.kind for column in self.columns])
        return {kind: np.nan_to_num(scores[:, kinds == kind]).clip(-5, 5) for kind in sorted(set(kinds))}
