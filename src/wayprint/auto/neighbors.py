"""Votes of the nearest training tracks, by where they start and end or by the course that they take."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.pooling import Scores, centred
from wayprint.auto.trial import Rows, Trial
from wayprint.features.shape import directions
from wayprint.features.stations import along_path, outlines
from wayprint.learners.base import Floats
from wayprint.runtime.blocks import run_blocks
from wayprint.runtime.offsets import positions_in, run_offsets
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import Schema
from wayprint.trajectories.geometry import LARGEST_COORDINATE

VOTERS, STEPS = 16, 24
# Each likeness in words, and the power of distance by which a vote fades.
_LIKENESSES = {
    "ends": ("starts or ends where {} tracks do", 2),
    "trip": ("runs between the same two places as {} tracks", 4),
    "course": ("takes the same turns as {} tracks", 8),
}


@stored("auto.Neighbors")
@dataclass(frozen=True, eq=False)
class Neighbors:
    """``points[track]`` is a training track's two ends or, for a course, its direction along the way.

    By ``"ends"`` each end of a track is matched alone, and by ``"trip"`` both together, in either order.
    Courses are matched by dynamic time warping. Within ``scale``, all voters count about the same.
    """

    likeness: str
    points: Floats
    codes: NDArray[np.int64]
    scale: float

    @classmethod
    def fit(
        cls, likeness: str, tracks: Trajectories, trial: Trial, kept: Rows, asked: Rows, n_jobs: int | None
    ) -> tuple[Neighbors, Scores]:
        """The voters are the ``kept`` tracks. The ``asked`` are scored by the voters of other folds."""
        points, splits = _points(likeness, tracks), trial.splits_of(asked)
        model = cls(likeness, points[kept], trial.codes[kept], 1.0)
        blocks = [(np.isin(kept, train), test) for train, test in splits]
        found = run_blocks(
            _search, blocks, task="Finding neighbours", n_jobs=n_jobs, model=model, points=points
        )
        distances, classes = map(np.concatenate, zip(*found, strict=True))
        gaps = distances[..., 0][(distances[..., 0] > 0) & (distances[..., 0] < np.inf)]
        model = replace(model, scale=float(np.quantile(gaps, 0.1)) if len(gaps) else 1.0)
        order = np.argsort(np.argsort(trial.fold[asked], kind="stable"))
        return model, _as_scores(model._vote(distances[order], classes[order], trial.n_classes))

    @property
    def title(self) -> str:
        """What a vote for a class says of a track, with ``{}`` for the class."""
        return _LIKENESSES[self.likeness][0]

    def shares(self, tracks: Trajectories, n_classes: int) -> Floats:
        """(tracks, parts, classes): each class's share of the vote. By ends there are two parts, else one."""
        return self._vote(*self.nearest(_points(self.likeness, tracks)), n_classes)

    def scores(self, tracks: Trajectories, n_classes: int) -> Scores:
        return _as_scores(self.shares(tracks, n_classes))

    def nearest(self, points: Floats) -> tuple[Floats, NDArray[np.int64]]:
        """The distances and classes of the voters of each part, nearest first; absent ones at infinity."""
        if self.likeness == "course":
            from wayprint.distances import pairwise_distances

            table = pairwise_distances(list(points), self._courses, "dtw", cost="euclidean", n_jobs=1)
            table = np.pad(table, ((0, 0), (0, VOTERS)), constant_values=np.inf)[:, None]
            positions = np.argsort(table, kind="stable")[..., :VOTERS]
            return np.take_along_axis(table, positions, axis=2), self.codes.take(positions, mode="clip")
        tree, codes = self._tree
        distances, positions = tree.query(points.reshape(len(points), -1, tree.m), VOTERS)
        return distances, codes.take(positions, mode="clip")

    @cached_property
    def _courses(self) -> Trajectories:
        return Trajectories.from_arrays(list(self.points))

    @cached_property
    def _tree(self) -> tuple[Any, NDArray[np.int64]]:
        from scipy.spatial import KDTree

        both = self.points if self.likeness == "ends" else np.hstack([self.points, self.points[:, ::-1]])
        places = both.reshape(2 * len(self.points), -1)
        # A tree cannot divide equal places, so a depot that every track leaves would make each search slow.
        order = np.lexsort(places.T)
        starts = run_offsets(np.cumsum(np.diff(places[order], axis=0, prepend=np.nan).any(axis=1)))
        kept = order[positions_in(starts) < VOTERS]
        return KDTree(places[kept]), self.codes[kept // 2]

    def _vote(self, distances: Floats, classes: NDArray[np.int64], n_classes: int) -> Floats:
        reach = np.hypot(distances, self.scale)
        weights = np.divide(reach[..., :1], reach, out=np.zeros_like(reach), where=reach < np.inf)
        weights **= _LIKENESSES[self.likeness][1]
        weights /= np.maximum(weights.sum(axis=2, keepdims=True), 1)
        count = weights.size // VOTERS
        cells = classes.reshape(count, VOTERS) + np.arange(count)[:, None] * n_classes
        votes: Any = np.bincount(cells.ravel(), weights.ravel(), count * n_classes)
        return votes.reshape(*reach.shape[:2], n_classes)

    def check(self, schema: Schema, n_classes: int) -> None:
        expect(self.likeness in _LIKENESSES and schema.has_position and 0 < self.scale < np.inf, "neighbours")
        shape = (STEPS, 2) if self.likeness == "course" else (2, 2 + schema.geographic)
        limits = (-2 * LARGEST_COORDINATE, 2 * LARGEST_COORDINATE)
        expect_array(self.points, "neighbours", np.float64, None, *shape, within=limits)
        expect_array(self.codes, "neighbours", np.int64, len(self.points) or 1, within=(0, n_classes))
        expect(len(self.points), "neighbours")


def _points(likeness: str, tracks: Trajectories) -> Floats:
    if likeness == "course":
        return np.ascontiguousarray(
            directions(outlines(tracks, along_path(tracks, STEPS + 1))).swapaxes(1, 2)
        )
    ends = np.column_stack([tracks.offsets[:-1], tracks.offsets[1:] - 1])
    return np.stack([axis[ends] for axis in tracks.axes], axis=2)


def _search(block: tuple[NDArray[np.bool_], Rows], model: Neighbors, points: Floats) -> tuple[Any, Any]:
    voting, asked = block
    return replace(model, points=model.points[voting], codes=model.codes[voting]).nearest(points[asked])


def _as_scores(shares: Floats) -> Scores:
    """The floor is a part of an even share, so that one stray end does not rule a class out."""
    return centred(np.log(shares + 0.003 + 0.15 / shares.shape[2]).sum(axis=1))
