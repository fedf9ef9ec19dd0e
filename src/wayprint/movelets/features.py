"""Movelets as features."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from wayprint.learners.base import generator
from wayprint.movelets import matching, words
from wayprint.movelets.arena import Problem
from wayprint.movelets.pieces import Pieces
from wayprint.movelets.plan import Plan
from wayprint.movelets.points import encode_tracks
from wayprint.movelets.search import discover
from wayprint.movelets.work import choose_plan
from wayprint.runtime.errors import InputError, check_choice, check_count, check_number
from wayprint.runtime.state import expect, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import TrackFeatures, encode_labels

if TYPE_CHECKING:
    import pandas as pd

_TRACKS_TO_WIDEN_ON = 2000


@stored("movelets.MoveletFeatures")
class MoveletFeatures(TrackFeatures):
    """MasterMovelets: one yes-or-no feature for each piece of a training track that marks its class.

    A movelet is a few consecutive points in some of their aspects, with a distance threshold for each.
    ``transform`` gives a sparse matrix with a 1 where a track holds something that near.

    Parameters
    ----------
    min_length, max_length : int
        The fewest and the most points of a movelet.
    search : {"auto", "exact", "bounded"}
        ``"exact"`` finds what the method defines, and is refused if that is over the budget. ``"bounded"``
        scores a sample of the candidates on a sample of the tracks, to stay within the budget. ``"auto"``
        is exact if that fits the budget, and otherwise is bounded and says so.
    max_aspects : int, optional
        The most aspects that one movelet compares. Position counts as one.
    budget : float, optional
        The work allowed, in units of about a second on one fast core. It is counted, not timed. By default
        ``"exact"`` has 1,800. ``"auto"`` has a tenth for each track, from 20 to 300, and a bounded search a
        quarter of that.
    reach : float
        After the search, a movelet's threshold of position is multiplied by this if that raises its quality.
        The method sets it at the nearest track of another class, which is too close where classes overlap.
    checkpoint : path, optional
        A folder in which finished parts of the search are kept, so that an interrupted one resumes. It serves
        one set of tracks and settings, and refuses any other.
    random_state : int, optional
        Seeds the samples of a bounded search. By default they are those of the seed 0.
    n_jobs : int, optional
        Threads; all cores by default. Results do not depend on it.

    Attributes
    ----------
    movelets_ : pandas.DataFrame
        One row a feature: source track, class, quality, and each aspect's values and threshold in words.
    pieces_ : Pieces
        The same as arrays.
    classes_ : array
    exact_ : bool
        Whether the search was the exact one.

    Examples
    --------
    >>> tracks = [[(0, 0), (5, 5)], [(1, 0), (9, 9)], [(20, 0), (5, 5)], [(21, 0), (9, 9)]]
    >>> features = MoveletFeatures(max_length=1).fit(tracks, ["west", "west", "east", "east"])
    >>> features.describe(0)
    'within 7.1 units of x = 0, y = 0'
    >>> features.transform(tracks).toarray()[:, 0].tolist()
    [1, 1, 0, 0]
    """

    learns_from_labels = True
    holds_training_points = True

    classes_: NDArray[Any]
    pieces_: Pieces
    exact_: bool

    def __init__(
        self,
        min_length: int = 1,
        max_length: int = 10,
        search: str = "auto",
        *,
        max_aspects: int | None = None,
        budget: float | None = None,
        reach: float = 1.0,
        checkpoint: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.min_length = min_length
        self.max_length = max_length
        self.search = search
        self.max_aspects = max_aspects
        self.budget = budget
        self.reach = reach
        self.checkpoint = checkpoint
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        shortest = check_count("min_length", self.min_length)
        longest = check_count("max_length", self.max_length, shortest)
        search = check_choice("search", self.search, ("auto", "exact", "bounded"))
        budget = None if self.budget is None else check_number("budget", self.budget)
        reach = check_number("reach", self.reach)
        seed = int(generator(0 if self.random_state is None else self.random_state).integers(2**31))
        if not (aspects := tracks.has_position + len(tracks.aspects)):
            raise InputError("Movelets need positions or aspects, and the tracks have neither. Add --aspect.")
        if self.max_aspects is not None:
            aspects = min(aspects, check_count("max_aspects", self.max_aspects))
        tracks, self.classes_, codes = encode_labels(tracks, y)
        lengths = tuple(range(shortest, max(shortest, min(longest, int(tracks.lengths.max()))) + 1))
        points = encode_tracks(tracks, tracks.has_position, tracks.aspects)
        problem = Problem(points, tracks.offsets, codes, lengths[-1])
        plan = choose_plan(problem, Plan(lengths, aspects), search, budget, seed)
        found = discover(problem, plan, self.checkpoint, self.n_jobs)
        self.pieces_, self.exact_ = Pieces.cut(tracks, codes, found), plan.exact
        if reach != 1 and tracks.has_position:
            self._widen(tracks, codes, reach)

    def _widen(self, tracks: Trajectories, codes: NDArray[np.int64], reach: float) -> None:
        """Multiply each threshold of position by the reach, where that gives a higher quality."""
        order, step = np.argsort(codes, kind="stable"), 1 + len(codes) // _TRACKS_TO_WIDEN_ON
        rows = order[(np.arange(len(codes)) - np.searchsorted(codes[order], codes[order])) % step == 0]
        sample, narrow = tracks[rows], self.pieces_.thresholds
        wide, options = narrow * np.r_[reach, np.ones(narrow.shape[1] - 1)], []
        for thresholds in (narrow, wide):
            self.pieces_ = replace(self.pieces_, thresholds=thresholds)
            options.append(self.pieces_.recounted(self._transform(sample), codes[rows]))
        better = options[1].quality > options[0].quality
        scores = {
            name: np.where(better, getattr(options[1], name), getattr(options[0], name))
            for name in ("quality", "own", "others")
        }
        self.pieces_ = replace(self.pieces_, thresholds=np.where(better[:, None], wide, narrow), **scores)

    def _transform(self, tracks: Trajectories) -> sparse.csr_array:
        found = self.locate(tracks)
        found.data = np.ones(found.nnz, np.uint8)
        return found

    def _names(self) -> list[str]:
        return [f"movelet_{number}" for number in range(len(self.pieces_))]

    def _values(self, tracks: Trajectories) -> NDArray[np.float64]:
        return encode_tracks(tracks, self.pieces_.has_position, self.pieces_.aspects).values

    def locate(self, X: Any) -> sparse.csr_array:
        """Like ``transform``, but each entry is the number of the match's first point, counted from 1."""
        tracks = self._conform(X)
        return matching.locate(self.pieces_.patterns, self._values(tracks), tracks.offsets, self.n_jobs)

    def align(self, X: Any, movelet: int) -> tuple[NDArray[np.int32], NDArray[np.bool_]]:
        """Where a movelet fits each track best, from 0 or -1 if it is too short, and whether it matches."""
        tracks = self._conform(X)
        movelet = range(len(self.pieces_))[movelet]
        return matching.align(self.pieces_.patterns, movelet, self._values(tracks), tracks.offsets)

    def describe(self, movelet: int) -> str:
        """A movelet in plain words."""
        return words.describe(self.pieces_, range(len(self.pieces_))[movelet])

    def place(self, movelet: int) -> tuple[float, float, float] | None:
        """The ``(x, y)`` of a movelet's first point and its threshold, if it compares position."""
        points = self.pieces_.coordinates(range(len(self.pieces_))[movelet])
        if points is None:
            return None
        return float(points[0, 0]), float(points[0, 1]), float(self.pieces_.thresholds[movelet, 0])

    @property
    def movelets_(self) -> pd.DataFrame:
        return words.table(self.pieces_, self.classes_)

    def check_state(self) -> None:
        super().check_state()
        expect(self.classes_.ndim == 1 and (self.pieces_.codes < len(self.classes_)).all(), "classes")
        expect(self.pieces_.geographic == self.schema_.geographic, "movelets")
        expect(self.pieces_.has_position == self.schema_.has_position, "movelets")
