"""From labelled tracks to a committee."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint import features
from wayprint.auto.boosting import Boosting
from wayprint.auto.committee import Blocks, Committee, Expert, Source, read, votes_as_scores
from wayprint.auto.effort import Effort
from wayprint.auto.pooling import Pool
from wayprint.auto.ridge import KernelRidge
from wayprint.auto.tallies import Census, Tally
from wayprint.auto.trial import Trial
from wayprint.auto.views import family_of, find_views
from wayprint.features.base import numeric_aspects
from wayprint.features.ranges import aspect_traits, movement_traits
from wayprint.features.traits import Visits
from wayprint.learners import Forest
from wayprint.runtime.blocks import run_blocks
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import Schema
from wayprint.trajectories.profile import Profile

# Each kernel compares tracks by these families together.
KERNELS = (("motion",), ("places",), ("shape",), ("patterns",), ("aspects",), ("motion", "places", "aspects"))
_SMALL_SET = 1000
_VISITS_A_TRACK_AT_FULL = 5000
_FEWEST_TO_BOOST, _MOST_CLASSES_TO_BOOST, _MOST_TALLY_COLUMNS = 500, 30, 120

# An expert, and its scores for the tested tracks.
Candidate = tuple[Expert, NDArray[np.floating]]


class Training:
    """Builds the sources that apply, lets each expert prove itself on held-out tracks, and pools them."""

    def __init__(
        self, tracks: Trajectories, codes: NDArray[np.int64], effort: Effort, seed: int, n_jobs: int | None
    ) -> None:
        self.tracks, self.effort, self.seed, self.n_jobs = tracks, effort, seed, n_jobs
        self.schema = Schema.of(tracks)
        self.trial = Trial.of(tracks, codes, effort.folds * (2 if len(tracks) < _SMALL_SET else 1), seed)
        self.sources: list[Source] = []
        self.blocks: Blocks = []

    def run(self) -> Committee:
        for family, reader in self._features():
            self.blocks.append(read(reader.fit(self.tracks), self.tracks))
            self.sources.append(Source(family, reader.set_params(**_single_threaded(reader))))
        candidates = [*self._forest(), *self._kernels()]
        most = int(
            np.clip(self.effort.visits * _VISITS_A_TRACK_AT_FULL / len(self.tracks), 16, self.effort.visits)
        )
        traits = movement_traits(self.tracks, self.schema.timed, most) + aspect_traits(self.tracks)
        visits = Visits(self.tracks, traits, most)
        candidates += self._tallies(visits)
        candidates += self._boosting()

        self.pool = pool = Pool.fit([scores for _, scores in candidates], self.trial)
        self.candidates = candidates
        weights = pool.weights * pool.factors
        experts = [replace(candidates[k][0], weight=float(weights[k])) for k in np.flatnonzero(pool.useful)]
        used = sorted({k for expert in experts for k in expert.sources})
        experts = [replace(expert, sources=tuple(map(used.index, expert.sources))) for expert in experts]
        sources = [self._described(k) for k in used]
        # A trait may hold categories, which the model should not carry around unless it reads them.
        needed = {k for s in sources if isinstance(s.reader, Tally) for k, _ in s.reader.view}
        traits = [trait if k in needed else replace(trait, categories=()) for k, trait in enumerate(traits)]
        return Committee(sources, experts, pool.bias, traits, most)

    def _described(self, k: int) -> Source:
        source, trial = self.sources[k], self.trial
        return (
            replace(source, profile=Profile.of(self.blocks[k], trial.codes, trial.n_classes))
            if source.named
            else source
        )

    def _features(self) -> Iterator[tuple[str, Any]]:
        n_jobs = self.n_jobs
        if self.schema.has_position:
            for stride in self.effort.strides:
                if stride == 1 or np.median(self.tracks.lengths) > 2 * stride:
                    yield "motion", features.MotionFeatures(stride, n_jobs)
            yield "places", features.ExtentFeatures()
            yield "places", features.ShapeFeatures(8, position=True, n_jobs=n_jobs)
            yield "shape", features.ShapeFeatures(20, n_jobs=n_jobs)
        if self.effort.centres and (self.schema.has_position or numeric_aspects(self.schema)):
            yield "patterns", features.PatternFeatures(self.seed, n_jobs)
        if self.schema.aspects:
            yield "aspects", features.AspectFeatures(max_features=100, n_jobs=n_jobs)

    def _numbers(self, *families: str) -> tuple[int, ...]:
        """The sources of named features in these families."""
        return tuple(
            k for k, s in enumerate(self.sources) if s.family in families and not isinstance(s.reader, Tally)
        )

    def _forest(self) -> Iterator[Candidate]:
        expert, trial = Expert(self._numbers("motion", "places", "shape", "aspects")), self.trial
        if not expert.sources:
            return
        count = len(trial.codes)
        forest = Forest(
            round(self.effort.trees * np.clip(math.sqrt(500 / count), 0.25, 1))
            if self.effort.centres
            else self.effort.trees,
            splitter="random",
            max_features=0.15 if self.effort.centres else "sqrt",
            min_samples_leaf=max(1, round(math.sqrt(count / 1000))),
            max_samples=min(1.0, 20_000 / count),
            oob_score=True,
            random_state=self.seed,
            n_jobs=self.n_jobs,
        )
        table = expert.table(self.blocks)
        # Trees leave out whole units. With few of them, a tree would miss too much of the data to be fair.
        forest.fit(table, trial.codes, groups=trial.units if trial.validated else None)
        votes = (
            forest.oob_decision_function_[trial.tested] if trial.validated else forest.predict_proba(table)
        )
        yield replace(expert, learner=forest.set_params(n_jobs=1)), votes_as_scores(votes)

    def _kernels(self) -> Iterator[Candidate]:
        if not self.effort.centres:
            return
        centres = round(self.effort.centres * min(1, (10_000 / len(self.tracks)) ** 0.4))
        for sources in dict.fromkeys(self._numbers(*families) for families in KERNELS):
            if sources:
                table, widths = Expert(sources).table(self.blocks), [self.blocks[k].shape[1] for k in sources]
                ridge, scores = KernelRidge.fit(table, widths, self.trial, centres, self.seed, self.n_jobs)
                yield Expert(sources, ridge), scores

    def _tallies(self, visits: Visits) -> Iterator[Candidate]:
        found = find_views(visits, self.trial, self.effort.search, self.n_jobs)
        stacked = _MOST_TALLY_COLUMNS // self.trial.n_classes if self._boosts else 0
        blocks = [(view, k < stacked) for k, view in enumerate(found)]
        counted = run_blocks(
            _count, blocks, task="Counting", n_jobs=self.n_jobs, visits=visits, trial=self.trial
        )
        for (tally, block), scores in zip(counted, found.values(), strict=True):
            self.sources.append(Source(family_of(tally.view, visits.traits), tally))
            self.blocks.append(block)
            yield Expert((len(self.sources) - 1,)), scores

    @property
    def _boosts(self) -> bool:
        suits = len(self.tracks) >= _FEWEST_TO_BOOST and self.trial.n_classes <= _MOST_CLASSES_TO_BOOST
        return suits and self.effort.rounds > 0 and self.trial.validated

    def _boosting(self) -> Iterator[Candidate]:
        """Boosted trees also read the tallies, and so learn when to trust a place over a speed."""
        expert = Expert(
            tuple(k for k, s in enumerate(self.sources) if s.family != "patterns" and self.blocks[k].size)
        )
        if self._boosts and expert.sources:
            table = expert.table(self.blocks)
            boosting, scores = Boosting.fit(table, self.trial, self.effort.rounds, self.seed, self.n_jobs)
            yield replace(expert, learner=boosting), scores


def _count(block: tuple[Any, bool], visits: Visits, trial: Trial) -> tuple[Tally, NDArray[Any]]:
    """A view's tally and, if another expert is to learn from it, each track's scores while it was held out."""
    view, stacked = block
    census = Census(visits, view, trial)
    return census.tally(), census.held_out_scores(trial.folds) if stacked else np.empty(0)


def _single_threaded(estimator: Any) -> dict[str, int]:
    """At prediction the classifier spreads the tracks over threads, so its parts need none."""
    return {"n_jobs": 1} if "n_jobs" in estimator.get_params() else {}
