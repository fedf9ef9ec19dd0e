"""Classifying a track by the labels of the nearest training tracks."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.distances.matrix import matrix
from wayprint.distances.measure import Indices, Measure
from wayprint.distances.sketches import Sketched
from wayprint.distances.table import METRICS, make_measure
from wayprint.neighbors.scales import completed, to_learn
from wayprint.neighbors.search import SHARE_SEARCHED, Index, nearest_in
from wayprint.runtime.errors import InputError, check_count, counted, notify
from wayprint.runtime.memory import fits
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import TrackClassifier

_PARAMETERS = sorted({parameter.name for metric in METRICS.values() for parameter in metric.parameters})
_LARGEST = 1e150  # its square is finite


@stored("neighbors.NeighborsClassifier")
class NeighborsClassifier(TrackClassifier):
    """A vote among the nearest training tracks.

    Of tracks at equal distance, the earlier in training is the nearer. Of classes with equal votes, the one
    with the nearest track wins: its probability is raised by the last bit.

    Parameters
    ----------
    metric : str or callable
        A name in ``wayprint.distances.METRICS``, or a function of two (n, 2) arrays of coordinates.
    n_neighbors : int
    cost, radius, eps, gamma, debias, gap, landmarks, kind, scale : optional
        The metric's parameters. Scales and places that are left out come from the training tracks, and
        ``landmarks`` may be a number to draw (20 by default). Soft-DTW is debiased unless told otherwise.
    random_state : int, optional
        Seeds the landmarks.
    n_jobs : int, optional
        Threads; all cores by default.

    Attributes
    ----------
    parameters_ : dict
        The metric's parameters as they are used, ready to pass to :func:`wayprint.distance`.
    tracks_ : Trajectories
        The labelled training tracks, with nothing but their ids, labels and positions. The three metrics
        that go through landmarks keep no positions.
    sketches_ : (n, landmarks, values) float64 or None
        What those three compare in their place.
    codes_ : (n,) int64
        The place of each one's label in ``classes_``.

    Examples
    --------
    >>> tracks = [[(0, 0), (9, 0)], [(0, 1), (9, 1)], [(0, 0), (0, 9)]]
    >>> model = NeighborsClassifier("frechet", n_neighbors=1).fit(tracks, ["east", "east", "north"])
    >>> model.predict([[(1, 0), (1, 4), (0, 8)]]).tolist()
    ['north']
    """

    parameters_: dict[str, Any]
    tracks_: Trajectories
    sketches_: NDArray[np.float64] | None
    codes_: NDArray[np.int64]

    holds_training_points = True  # even a sketch tells roughly where its track ran

    def __init__(
        self,
        metric: str | Callable[..., float] = "dtw",
        n_neighbors: int = 5,
        *,
        cost: str | None = None,
        radius: float | None = None,
        eps: float | None = None,
        gamma: float | None = None,
        debias: bool | None = None,
        gap: Any = None,
        landmarks: Any = None,
        kind: str | None = None,
        scale: float | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.metric = metric
        self.n_neighbors = n_neighbors
        self.cost = cost
        self.radius = radius
        self.eps = eps
        self.gamma = gamma
        self.debias = debias
        self.gap = gap
        self.landmarks = landmarks
        self.kind = kind
        self.scale = scale
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _given(self) -> dict[str, Any]:
        given = {name: value for name in _PARAMETERS if (value := getattr(self, name)) is not None}
        return {"debias": True} | given if self.metric == "soft_dtw" else given

    def _measure(self) -> Measure:
        return make_measure(self.metric, self.parameters_, self.schema_.geographic)

    def _fit(self, tracks: Trajectories, codes: NDArray[np.int64]) -> None:
        if check_count("n_neighbors", self.n_neighbors) > len(tracks):
            notify(
                "few_neighbors",
                f"n_neighbors is {self.n_neighbors}, and training has only {counted(len(tracks), 'track')}, "
                "so all of them vote on every track. Use a smaller n_neighbors.",
            )
        x, y = tracks.coordinates
        values = completed(self.metric, self._given(), tracks, self.random_state, self.n_jobs)
        measure = make_measure(self.metric, values, tracks.geographic)
        self.parameters_ = {name: np.array(v, float) if np.ndim(v) else v for name, v in values.items()}
        self.codes_ = codes
        labels = np.array([str(label) for label in self.classes_], dtype=object)[codes]
        names: dict[str, Any] = {"ids": tracks.ids, "labels": labels, "groups": np.full(len(tracks), None)}
        if isinstance(measure, Sketched):
            self.sketches_ = measure.sketch(tracks, self.n_jobs)
            self.tracks_ = Trajectories(np.arange(len(tracks) + 1), **names)
        else:
            self.sketches_ = None
            self.tracks_ = Trajectories(tracks.offsets, x=x, y=y, geographic=tracks.geographic, **names)
        self._index: Index | None = None

    def kneighbors(self, X: Any = None, n_neighbors: int | None = None, return_distance: bool = True) -> Any:
        """The nearest training tracks to each track, nearest first.

        Parameters
        ----------
        X : Trajectories or list of (n, 2) arrays, optional
            Without it, each training track's neighbours among the others.
        n_neighbors : int, optional
            In place of the model's own number.
        return_distance : bool

        Returns
        -------
        distances : (tracks, n_neighbors) float64
            Left out unless ``return_distance``.
        positions : (tracks, n_neighbors) int64
            In ``tracks_``.
        """
        tracks = self._conform(getattr(self, "tracks_", None) if X is None else X)
        most = len(self.tracks_) - (X is None)
        k = check_count("n_neighbors", self.n_neighbors if n_neighbors is None else n_neighbors)
        if n_neighbors is not None and k > most:
            raise InputError(
                f"n_neighbors is {k}, and there are only {counted(most, 'track')} to choose from."
            )
        k = min(k, most)
        if len(tracks) == 0:
            distances, positions = np.empty((0, k)), np.empty((0, k), np.int64)
        elif X is None:
            distances, positions = (index := self._indexed()).nearest(index, k + 1, self.n_jobs)
            others = np.argsort(positions == np.arange(len(tracks))[:, None], axis=1, kind="stable")[:, :k]
            distances = np.take_along_axis(distances, others, axis=1)
            positions = np.take_along_axis(positions, others, axis=1)
        else:
            index = self._indexed()
            distances, positions = index.nearest(index.queries(tracks, self.n_jobs), k, self.n_jobs)
        return (distances, positions) if return_distance else positions

    def _indexed(self) -> Index:
        """The index is built on first use and never saved, since kernels would have to trust all of it."""
        if index := getattr(self, "_index", None):
            return index
        measure = self._measure()
        if isinstance(measure, Sketched) and self.sketches_ is not None:
            self._index = Index(measure, measure.prepare_sketches(self.sketches_))
        else:
            self._index = Index.of(measure, self.tracks_, self.n_jobs)
        return self._index

    def _predict_proba(self, tracks: Trajectories) -> NDArray[np.float64]:
        return _vote(self.codes_[self.kneighbors(tracks, return_distance=False)], len(self.classes_))

    def proba_over_splits(
        self, tracks: Trajectories, codes: NDArray[np.int64], splits: Sequence[tuple[Indices, Indices]]
    ) -> list[NDArray[np.float64]] | None:
        """What fitting on each (train, test) split would predict, with each pair measured once.

        ``None`` where the metric would learn from each split, or where searching each split is cheaper.
        """
        k, given = check_count("n_neighbors", self.n_neighbors), self._given()
        if to_learn(self.metric, given) or any(len(train) < k for train, _ in splits):
            return None
        measure = make_measure(self.metric, given, tracks.geographic)
        share = SHARE_SEARCHED if measure.bound else 1
        searched = share * sum(len(train) * len(test) for train, test in splits)
        if searched < len(tracks) ** 2 / (1 + measure.symmetric) or not fits(16 * len(tracks) ** 2):
            return None
        distances = matrix(measure, measure.prepare(tracks, self.n_jobs), None, self.n_jobs)
        return [
            _vote(codes[train][nearest_in(distances[np.ix_(test, train)], k)[1]], int(codes.max()) + 1)
            for train, test in splits
        ]

    def check_state(self) -> None:
        super().check_state()
        tracks, geographic = self.tracks_, self.schema_.geographic
        expect(isinstance(tracks, Trajectories) and len(tracks) and self.schema_.has_position, "tracks")
        expect_array(self.codes_, "labels", np.int64, len(tracks), within=(0, len(self.classes_)))
        check_count("n_neighbors", self.n_neighbors)
        if isinstance(self._measure(), Sketched):
            values = 2 + geographic if self.metric == "nearest_point" else 1
            shape = len(tracks), len(self.parameters_["landmarks"]), values
            expect_array(self.sketches_, "sketches", np.float64, *shape, within=(-_LARGEST, _LARGEST))
        else:
            expect(tracks.has_position and tracks.geographic == geographic, "tracks")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_index"}


def _vote(voters: NDArray[np.int64], classes: int) -> NDArray[np.float64]:
    """Each class's share of the votes in each row, whose voters stand nearest first."""
    rows = np.arange(len(voters))
    votes = np.zeros((len(voters), classes))
    np.add.at(votes, (rows[:, None], voters), 1)
    shares = votes / voters.shape[1]
    tied = rows[(votes == votes.max(axis=1, keepdims=True)).sum(axis=1) > 1]
    winners = voters[tied, votes[tied[:, None], voters[tied]].argmax(axis=1)]
    shares[tied, winners] = np.nextafter(shares[tied, winners], 1)
    return shares
