"""Classifying tracks by their nearness to landmarks."""

from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.motion import physical_features
from wayprint.landmarks.features import LandmarkFeatures
from wayprint.landmarks.maps import KINDS
from wayprint.landmarks.mistakes import CRITERIA, MistakeSearch
from wayprint.landmarks.placing import MOST_LANDMARKS, class_separation
from wayprint.learners import check_fitted, probabilities, resolve_estimator
from wayprint.learners.base import Floats, generator
from wayprint.learners.named import for_positions
from wayprint.runtime.blocks import run_blocks
from wayprint.runtime.errors import (
    InputError,
    check_choice,
    check_count,
    check_number,
    check_switch,
    notify,
)
from wayprint.runtime.state import expect, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.container import some_of
from wayprint.trajectories.estimators import TrackClassifier
from wayprint.trajectories.profile import Profile

MOTION = ("mean_step", "mean_speed", "mean_acceleration", "mean_jerk")
MOST_VOTERS = MOST_RESTARTS = 10_000


@stored("landmarks.LandmarkClassifier")
class LandmarkClassifier(TrackClassifier):
    """The classifiers of *Classifying Spatial Trajectories*: landmark features, and an estimator on them.

    Parameters
    ----------
    estimator : str or scikit-learn classifier
        A name that :func:`wayprint.make_estimator` knows, or any classifier.
    landmarks : int or (n, 2) array
        How many each voter has, or the places themselves.
    kind : {"distance", "exp", "signed"}, optional
        The feature map; see :class:`LandmarkFeatures`. By default ``"distance"``, but ``"exp"`` for
        mistake-driven landmarks.
    selection : {"random", "mistakes"}
        ``"mistakes"`` adds one landmark at a time, near the training track that is classified worst so far.
    restarts : int
        How many mistake-driven sets a voter tries. It keeps the one with the fewest training errors.
    voters : int
        How many independent sets of landmarks, each with its own estimator, vote. The paper has 11.
    motion : bool
        Whether to append each track's mean step, speed, acceleration and jerk.
    scale : float, optional
        The scale of the feature map, and the noise with which mistake-driven landmarks are placed. For those
        it defaults to the distance between the classes' centres; otherwise see :class:`LandmarkFeatures`.
    placement : {"wide", "extents", "tracks"}
        Where random landmarks fall; see :class:`LandmarkFeatures`.
    criterion : {"margin", "entropy"}
        The worst track has the least lead of its class's score over the best other, or the most even
        probabilities.
    out_of_bag : bool
        Whether the ``"forest"`` judges a training track by the trees that did not see it. Otherwise, as in
        the paper, it makes hardly any mistakes to learn from, and restarts change nothing.
    revisit : bool
        Whether a track can get a second landmark before all others have one, as in the paper.
    voting : {"hard", "soft"}
        ``"hard"`` gives each voter one vote, and shares out one more by the voters' mean probabilities, which
        settles ties. ``"soft"`` is that mean alone.
    random_state : int, optional
    n_jobs : int, optional
        Threads; all cores by default. Results do not depend on it.

    Attributes
    ----------
    features_ : list of LandmarkFeatures
    estimators_ : list of classifiers
    profiles_ : list of Profile
        One of each a voter. The estimators know the classes by their positions in ``classes_``. A
        profile holds the class averages of an estimator's input, for explanations.

    Examples
    --------
    >>> north, south = [[(0, y), (9, y)] for y in (5, 6, 7)], [[(0, y), (9, y)] for y in (-5, -6, -7)]
    >>> model = LandmarkClassifier(random_state=0).fit(north + south, ["north"] * 3 + ["south"] * 3)
    >>> model.predict([[(0, 6), (4, 5), (9, 6)]]).tolist()
    ['north']
    """

    features_: list[LandmarkFeatures]
    estimators_: list[Any]
    profiles_: list[Profile]

    def __init__(
        self,
        estimator: Any = "forest",
        landmarks: Any = 20,
        kind: str | None = None,
        selection: str = "random",
        restarts: int = 3,
        voters: int = 1,
        motion: bool = False,
        *,
        scale: float | None = None,
        placement: str = "wide",
        criterion: str = "margin",
        out_of_bag: bool = True,
        revisit: bool = False,
        voting: str = "hard",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.landmarks = landmarks
        self.kind = kind
        self.selection = selection
        self.restarts = restarts
        self.voters = voters
        self.motion = motion
        self.scale = scale
        self.placement = placement
        self.criterion = criterion
        self.out_of_bag = out_of_bag
        self.revisit = revisit
        self.voting = voting
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, codes: NDArray[np.int64]) -> None:
        check_choice("voting", self.voting, ("hard", "soft"))
        for name in ("motion", "out_of_bag", "revisit"):
            check_switch(name, getattr(self, name))
        voters = check_count("voters", self.voters, most=MOST_VOTERS)
        seeds = generator(self.random_state).integers(2**63, size=voters)
        estimator = for_positions(self.estimator, self.classes_)
        search = self._plan_search(tracks, codes, estimator)
        settings = {"landmarks": self.landmarks, "placement": self.placement, "n_jobs": self.n_jobs}
        if search is None:
            settings |= {"kind": "distance" if self.kind is None else self.kind, "scale": self.scale}
        else:
            settings |= {"kind": search.kind, "scale": search.scale}
        shared: dict[str, Any] = {"tracks": tracks, "codes": codes, "motion": self._motion(tracks)}
        shared |= {"settings": settings, "search": search, "estimator": estimator}
        if len(seeds) == 1:  # a lone voter shows its own progress
            fitted = [_fit_voter(seeds[0], **shared)]
        else:
            fitted = list(
                run_blocks(_fit_voter, seeds.tolist(), task="Training voters", n_jobs=self.n_jobs, **shared)
            )
        self.features_, self.estimators_, self.profiles_ = map(list, zip(*fitted, strict=True))

    def _plan_search(
        self, tracks: Trajectories, codes: NDArray[np.int64], estimator: Any
    ) -> MistakeSearch | None:
        restarts = check_count("restarts", self.restarts, most=MOST_RESTARTS)
        criterion = check_choice("criterion", self.criterion, CRITERIA)
        if check_choice("selection", self.selection, ("random", "mistakes")) == "random":
            return None
        if not isinstance(self.landmarks, Number | str):
            raise InputError("selection='mistakes' places the landmarks itself. Give landmarks as a count.")
        scale = class_separation(tracks, codes) if self.scale is None else check_number("scale", self.scale)
        return MistakeSearch(
            estimator=estimator,
            count=check_count("landmarks", self.landmarks, most=MOST_LANDMARKS),
            restarts=restarts,
            kind=check_choice("kind", "exp" if self.kind is None else self.kind, KINDS),
            scale=scale,
            criterion=criterion,
            out_of_bag=self.out_of_bag,
            revisit=self.revisit,
            n_jobs=self.n_jobs,
        )

    def _motion(self, tracks: Trajectories) -> Floats:
        if not self.motion:
            return np.empty((len(tracks), 0))
        missing = ~tracks.timed
        if self.schema_.timed and tracks.times is None:
            tracks = tracks.replace(times=np.full(tracks.n_points, np.nan))
        columns = physical_features(tracks, self.n_jobs)
        if missing.any():
            notify("no_times", f"No times in {some_of(tracks, missing)}, so only their mean step is known.")
        return columns

    def voter_inputs(self, X: Any) -> list[Floats]:
        """What each voter's estimator is given: its landmarks' columns, then those of ``MOTION``."""
        tracks = self._conform(X)
        motion = self._motion(tracks)
        return [np.hstack([features.transform(tracks), motion]) for features in self.features_]

    def _predict_proba(self, tracks: Trajectories) -> Floats:
        return self.vote(self.voter_inputs(tracks))

    def vote(self, inputs: list[Floats]) -> Floats:
        """The probabilities for rows such as ``voter_inputs`` gives."""
        mean, votes = np.zeros((2, len(inputs[0]), len(self.classes_)))
        voters = len(self.estimators_)
        for estimator, X in zip(self.estimators_, inputs, strict=True):
            shares = probabilities(estimator, X)
            mean += shares / voters
            votes[np.arange(len(X)), shares.argmax(axis=1)] += 1
        return mean if voters == 1 or self.voting == "soft" else (votes + mean) / (voters + 1)

    @property
    def holds_training_points(self) -> bool:
        """Whether the model keeps places close to training points, or the rows of training tracks."""
        near = self.selection == "mistakes" or self.placement == "tracks"
        return near or any(getattr(e, "holds_training_points", False) for e in self.estimators_)

    def check_state(self) -> None:
        super().check_state()
        expect(0 < len(self.features_) == len(self.estimators_) == len(self.profiles_), "voters")
        for features, estimator, profile in zip(
            self.features_, self.estimators_, self.profiles_, strict=True
        ):
            expect(features.schema_.geographic == self.schema_.geographic, "voters")
            width = len(features.landmarks_) + (len(MOTION) if self.motion else 0)
            check_fitted(estimator, width, len(self.classes_))
            profile.check(width, len(self.classes_))


def _fit_voter(
    seed: int,
    tracks: Trajectories,
    codes: NDArray[np.int64],
    motion: Floats,
    settings: dict[str, Any],
    search: MistakeSearch | None,
    estimator: Any,
) -> tuple[LandmarkFeatures, Any, Profile]:
    random = np.random.default_rng(seed)
    landmark_seed, estimator_seed = random.integers(2**31, size=2).tolist()
    model = resolve_estimator(estimator, estimator_seed, settings["n_jobs"])
    if search is not None:
        settings = settings | {"landmarks": search.run(tracks, codes, motion, random)}
    features = LandmarkFeatures(random_state=landmark_seed, **settings).fit(tracks)
    X = np.hstack([features.transform(tracks), motion])
    profile = Profile.of(X, codes, int(codes.max()) + 1, shares=True)
    model.fit(X, codes)
    return features, model, profile
