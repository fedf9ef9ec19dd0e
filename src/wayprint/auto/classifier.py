"""The classifier that chooses its own features and learners."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.area import Area
from wayprint.auto.committee import Committee
from wayprint.auto.effort import EFFORTS, SPARE, Effort
from wayprint.auto.training import Training
from wayprint.auto.trial import favouring_small_classes
from wayprint.features.words import spell
from wayprint.learners.base import Floats, generator, softmax
from wayprint.runtime.blocks import run_blocks, spans
from wayprint.runtime.errors import InputError, check_choice, notify
from wayprint.runtime.state import expect, stored
from wayprint.trajectories import Aspect, Trajectories
from wayprint.trajectories.container import some_of
from wayprint.trajectories.estimators import TrackClassifier

# Rough nanoseconds of prediction.
_POINT_COST, _TRACK_COST, _CLASS_COST = 400, 100_000, 300
_TELLING_FAMILIES = ("places", "aspects", "neighbors", "movelets")


@stored("auto.AutoClassifier")
class AutoClassifier(TrackClassifier):
    """Classify tracks by whatever tells their classes apart: motion, places, shape, aspects and more.

    It builds the families of features that the data allows, and trains several experts on them. Each is
    scored on training tracks that it has not seen, with groups and identical tracks held out together.
    Those scores decide the experts' weights, and calibrate the probabilities.

    Parameters
    ----------
    effort : {"quick", "normal", "thorough"}
        How much work to do. It counts work, not seconds, so results do not depend on the machine's speed.
        Only ``"thorough"`` searches for movelets.
    random_state : int, optional
    n_jobs : int, optional
        Threads; all cores by default. Results do not depend on it.

    Attributes
    ----------
    families_ : dict
        Each family's share in the model's decisions, largest first: ``motion``, ``places``, ``shape``,
        ``patterns``, ``aspects``, ``neighbors`` and ``movelets``. The shares add up to 1, unless the model
        found nothing to go by.
    committee_ : Committee
        The sources of evidence, and the experts that read them.
    spare_ : Committee or None
        A small one for tracks without times, if the model learned from times.

    Examples
    --------
    >>> trips = wp.datasets.make_city(n_tracks=120)
    >>> model = AutoClassifier(effort="quick", random_state=0).fit(trips[:100])
    >>> model.predict_proba(trips[100:]).shape, next(iter(model.families_))
    ((20, 4), 'motion')
    """

    committee_: Committee
    spare_: Committee | None
    area_: Area | None
    families_: dict[str, float]

    def __init__(self, effort: str = "normal", random_state: Any = None, n_jobs: int | None = None) -> None:
        self.effort = effort
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, codes: NDArray[np.int64]) -> None:
        effort = EFFORTS[check_choice("effort", self.effort, EFFORTS)]
        if not tracks.has_position and not tracks.aspects:
            raise InputError(
                "The tracks have neither positions nor aspects, so there is nothing to learn from. Name the "
                "coordinates with --lon and --lat or --x and --y, or another column with --aspect."
            )
        if len(tracks) > effort.most_tracks:
            notify(
                "sampled",
                f"Learning from {effort.most_tracks:,} of the {len(tracks):,} tracks, the limit of the "
                f"effort {self.effort!r}. The sample is random and favours small classes.",
            )
        seed = int(generator(self.random_state).integers(2**31))
        self.committee_, self.families_ = self._train(tracks, codes, effort, seed)
        self.spare_ = None
        if self.schema_.timed and self.effort != "quick":
            self.spare_ = self._train(tracks.replace(times=None), codes, SPARE, seed)[0]
        self.area_ = Area.of(tracks) if tracks.has_position else None

    def _train(
        self, tracks: Trajectories, codes: NDArray[np.int64], effort: Effort, seed: int
    ) -> tuple[Committee, dict[str, float]]:
        if len(tracks) > effort.most_tracks:
            chosen = favouring_small_classes(codes, max(effort.most_tracks, 2 * len(self.classes_)), seed)
            tracks, codes = tracks[chosen], codes[chosen]
        return Training(tracks, codes, effort, seed, self.n_jobs).run()

    def _predict_proba(self, tracks: Trajectories) -> Floats:
        tracks = self.completed(tracks)
        costs = tracks.lengths * _POINT_COST + _TRACK_COST + _CLASS_COST * len(self.classes_)
        shared = {"tracks": tracks, "model": self}
        parts = run_blocks(_predict_span, spans(costs), task="Predicting", n_jobs=self.n_jobs, **shared)
        probabilities, far = map(np.concatenate, zip(*parts, strict=True))
        if self.schema_.timed and (missing := ~tracks.timed).any():
            judged = "by a smaller model that needs none" if self.spare_ else "with speeds and stops missing"
            notify(
                "no_times",
                f"No times in {some_of(tracks, missing)}. Those are judged {judged}, less reliably.",
            )
        if self.area_ and far.any():
            notify(
                "outside_training_area",
                f"Over {spell(self.area_.width, 'length', tracks.geographic)} from the training area: "
                f"{some_of(tracks, far)}. What the model knows of places does not hold there. Check the "
                "units and the order of the coordinates.",
            )
        return probabilities

    def completed(self, tracks: Trajectories) -> Trajectories:
        """The tracks with every aspect that the model reads. One that they lack is missing throughout."""
        if self.schema_.has_position:
            tracks.coordinates  # noqa: B018 (refuses tracks without positions)
        else:
            tracks = tracks.replace(x=None, y=None)
        given, aspects = {aspect.name: aspect for aspect in tracks.aspects}, []
        for name, kind in self.schema_.aspects.items():
            if name not in given:
                notify(
                    "missing_aspect",
                    f"The tracks lack the aspect {name!r}, which the model learned from, so its "
                    "predictions are less reliable. Read them with like=model.",
                )
                given[name] = Aspect(name, kind, np.full(tracks.n_points, np.nan))
            if given[name].kind != kind:
                raise InputError(
                    f"The model learned the aspect {name!r} as {kind}, but these tracks have it as "
                    f"{given[name].kind}. Read them with like=model."
                )
            aspects.append(given[name])
        return tracks.replace(aspects=tuple(aspects))

    def committee_for(self, timed: bool) -> Committee:
        """The committee that judges a track with, or without, times."""
        return self.committee_ if timed or self.spare_ is None else self.spare_

    @property
    def holds_training_points(self) -> bool:
        """Whether places or aspect values of single training tracks could be worked out from the model."""
        sources = self.committee_.sources + self.committee_for(timed=False).sources
        return any(source.family in _TELLING_FAMILIES for source in sources)

    def check_state(self) -> None:
        super().check_state()
        for committee in (self.committee_, self.committee_for(timed=False)):
            committee.check(self.schema_, len(self.classes_))
        expect((self.area_ is not None) == self.schema_.has_position, "training area")
        expect(isinstance(self.families_, dict), "families")


def _predict_span(span: tuple[int, int], tracks: Trajectories, model: AutoClassifier) -> tuple[Floats, Any]:
    tracks = tracks[slice(*span)]
    logits, timed = np.empty((len(tracks), len(model.classes_))), tracks.timed
    for kind in np.unique(timed):
        committee = model.committee_for(kind)
        part = tracks if (timed == kind).all() else tracks[timed == kind]
        logits[timed == kind] = committee.logits(committee.measure(part), len(part))
    return softmax(logits), model.area_.lacks(tracks) if model.area_ else np.zeros(len(tracks), bool)
