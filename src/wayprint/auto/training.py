"""From labelled tracks to a committee."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wayprint import features
from wayprint.auto import shares
from wayprint.auto.boosting import Boosting
from wayprint.auto.census import Census, Question
from wayprint.auto.committee import Blocks, Committee, Expert, Source, read
from wayprint.auto.effort import Effort
from wayprint.auto.movelets import Movelets
from wayprint.auto.neighbors import Neighbors
from wayprint.auto.pooling import Pool, votes_as_scores
from wayprint.auto.ridge import KernelRidge
from wayprint.auto.tallies import Tally
from wayprint.auto.trial import Trial, favouring_small_classes
from wayprint.auto.views import families_of, find_views
from wayprint.features.base import numeric_aspects
from wayprint.features.ranges import aspect_traits, movement_traits
from wayprint.features.traits import Trait, Visits
from wayprint.learners import Forest
from wayprint.runtime.blocks import run_blocks
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import Schema
from wayprint.trajectories.profile import Profile

_SMALL_SET = 500
_TRACKS_VISITED_IN_FULL, _FEWEST_VISITS, _MOST_VISITS_IN_ALL = 2000, 32, 1_600_000
_MOST_CLASSES_TO_BOOST, _MOST_VOTE_COLUMNS = 30, 120
# Tallies of places come in many near copies, which together would outvote the one expert on ends.
_SEATS = {"ends": 5, "trip": 1}


class Candidate(NamedTuple):
    """An expert, its scores for the tested tracks, and its seats in the pool."""

    expert: Expert
    scores: NDArray[np.floating]
    seats: int = 1


class Training:
    """Builds the sources that apply, lets each expert prove itself on held-out tracks, and pools them.

    ``blocks`` holds each source's columns for the training tracks. Those of votes are held out, and are
    empty unless boosting reads them.
    """

    def __init__(
        self, tracks: Trajectories, codes: NDArray[np.int64], effort: Effort, seed: int, n_jobs: int | None
    ) -> None:
        self.tracks, self.effort, self.seed, self.n_jobs = tracks, effort, seed, n_jobs
        self.schema, small = Schema.of(tracks), len(tracks) < _SMALL_SET
        self.trial = trial = Trial.of(tracks, codes, effort.folds[0 if small else 1], effort.scores, seed)
        self.boosts = (
            effort.rounds > 0 and trial.validated and not small and trial.n_classes <= _MOST_CLASSES_TO_BOOST
        )
        self.sources: list[Source] = []
        self.blocks: Blocks = []
        self.candidates: list[Candidate] = []

    def run(self) -> tuple[Committee, dict[str, float]]:
        """The committee, and each family's share in its decisions."""
        for family, reader in self._features():
            self.blocks.append(read(reader.fit(self.tracks), self.tracks))
            self.sources.append(Source(family, reader))
        for stage in (
            self._forest,
            self._kernels,
            self._neighbors,
            self._tallies,
            self._movelets,
            self._boosting,
        ):
            self.candidates += stage()

        scores, seats = [c.scores for c in self.candidates], np.array([c.seats for c in self.candidates])
        pool = Pool.fit(scores, self.trial, seats=seats)
        useful = np.flatnonzero(pool.useful)
        pool = Pool.fit([scores[k] for k in useful], self.trial, pool.weights[useful], seats[useful])
        weights = zip(useful, (pool.weights * pool.factors).tolist(), strict=True)
        experts = [replace(self.candidates[k].expert, weight=weight) for k, weight in weights]
        sample = self._shuffled[: shares.MOST_TRACKS]
        blocks = [block[sample] if block.size else block for block in self.blocks]
        whole = Committee(self.sources, experts, pool.bias, self._traits, self._most_visits)
        families = shares.family_shares(whole, pool.credits, blocks, self.trial.codes[sample])
        return self._committee([expert for expert in experts if expert.weight > 0], pool.bias), families

    def _committee(self, experts: list[Expert], bias: NDArray[np.float64]) -> Committee:
        """Of the sources and categories, it keeps only those that its experts read."""
        used, sources = sorted({k for expert in experts for k in expert.sources}), []
        for k in used:
            source, codes = self.sources[k], self.trial.codes
            if source.named:
                profile = Profile.of(self.blocks[k], codes, len(bias), shares=source.family == "aspects")
                source = replace(source, profile=profile)
            sources.append(source)
        experts = [replace(expert, sources=tuple(map(used.index, expert.sources))) for expert in experts]
        needed = {k for source in sources if isinstance(source.reader, Tally) for k, _ in source.reader.view}
        traits = [t if k in needed else replace(t, categories=()) for k, t in enumerate(self._traits)]
        return Committee(sources, experts, bias, traits, self._most_visits)

    @cached_property
    def _shuffled(self) -> NDArray[np.int64]:
        return np.random.default_rng(self.seed).permutation(len(self.tracks))

    @cached_property
    def _most_visits(self) -> int:
        """The more tracks there are, the fewer points of each are read."""
        count, most = len(self.tracks), self.effort.visits
        fewest = min(_FEWEST_VISITS, _MOST_VISITS_IN_ALL // count)
        return int(np.clip(most * _TRACKS_VISITED_IN_FULL / count, fewest, most))

    @cached_property
    def _traits(self) -> list[Trait]:
        return movement_traits(self.tracks, self.schema.timed, self._most_visits) + aspect_traits(self.tracks)

    def _features(self) -> Iterator[tuple[str, Any]]:
        n_jobs = self.n_jobs
        if self.schema.has_position:
            for stride in self.effort.strides:
                if stride == 1 or np.median(self.tracks.lengths) > 2 * stride:
                    yield "motion", features.MotionFeatures(stride, n_jobs)
            yield "places", features.ExtentFeatures()
            yield "places", features.ShapeFeatures(8, position=True, n_jobs=n_jobs)
            yield "shape", features.ShapeFeatures(20, n_jobs=n_jobs)
        if ("patterns",) in self._kinds and (self.schema.has_position or numeric_aspects(self.schema)):
            yield "patterns", features.PatternFeatures(self.seed, n_jobs)
        if self.schema.aspects:
            yield "aspects", features.AspectFeatures(max_features=100, n_jobs=n_jobs)

    @property
    def _kinds(self) -> tuple[tuple[str, ...], ...]:
        """The families that each kernel compares. A kernel needs some centres of every class."""
        return self.effort.kernels if self.effort.centres >= 2 * self.trial.n_classes else ()

    def _named(self, *families: str) -> tuple[int, ...]:
        return tuple(k for k, source in enumerate(self.sources) if source.named and source.family in families)

    def _voter(self, family: str, reader: Any, scores: Any, block: Any = (), seats: int = 1) -> Candidate:
        self.sources.append(Source(family, reader))
        self.blocks.append(np.asarray(block, np.float32))
        return Candidate(Expert((len(self.sources) - 1,)), scores, seats)

    def _forest(self) -> Iterator[Candidate]:
        expert, trial = Expert(self._named("motion", "places", "shape", "aspects")), self.trial
        count = len(trial.codes)
        forest = Forest(
            max(50, round(self.effort.trees * np.clip(math.sqrt(250 / count), 0.125, 1))),
            splitter="random",
            max_features=self.effort.tried,
            min_samples_leaf=max(1, round(math.sqrt(count / 1000))),
            max_samples=min(1.0, 20_000 / count),
            oob_score=True,
            random_state=self.seed,
            n_jobs=self.n_jobs,
        )
        table = expert.table(self.blocks)
        forest.fit(table, trial.codes, groups=trial.units if trial.validated else None)
        votes = (
            forest.oob_decision_function_[trial.tested] if trial.validated else forest.predict_proba(table)
        )
        yield Candidate(replace(expert, learner=forest), votes_as_scores(votes))

    def _kernels(self) -> Iterator[Candidate]:
        centres = round(self.effort.centres * min(1, (10_000 / len(self.tracks)) ** 0.4))
        for sources in dict.fromkeys(self._named(*families) for families in self._kinds):
            if sources:
                blocks = [self.blocks[k] for k in sources]
                ridge, scores = KernelRidge.fit(blocks, self.trial, centres, self.seed, self.n_jobs)
                yield Candidate(Expert(sources, ridge), scores)

    def _neighbors(self) -> Iterator[Candidate]:
        trial, tracks = self.trial, self.tracks
        if not (self.schema.has_position and trial.validated):
            return
        # Warping is slow, so courses are compared only where shape alone is not far behind the best.
        errors = {
            e.sources: np.mean(scores.argmax(axis=1) != trial.truth) for e, scores, _ in self.candidates
        }
        if errors.get(self._named("shape"), np.inf) < min(2 * min(errors.values()) + 0.1, 0.5):
            kept = favouring_small_classes(trial.codes, 2 * self.effort.centres, self.seed)
            yield self._voter(
                "neighbors", *Neighbors.fit("course", tracks, trial, kept, trial.tested, self.n_jobs)
            )
        asked = np.arange(len(tracks)) if self.boosts else trial.tested
        for likeness, seats in _SEATS.items():
            voters, scores = Neighbors.fit(likeness, tracks, trial, self._shuffled, asked, self.n_jobs)
            tested, block = (scores[trial.tested], scores) if self.boosts else (scores, ())
            yield self._voter("neighbors", voters, tested, block, seats)

    def _tallies(self) -> Iterator[Candidate]:
        visits = Visits(self.tracks, self._traits, self._most_visits)
        found = find_views(visits, self.trial, self.effort.search, self.n_jobs)
        stacked = _MOST_VOTE_COLUMNS // self.trial.n_classes if self.boosts else 0
        blocks = [(question, k < stacked) for k, question in enumerate(found)]
        counted = run_blocks(
            _count, blocks, task="Counting", n_jobs=self.n_jobs, visits=visits, trial=self.trial
        )
        for (tally, block), scores in zip(counted, found.values(), strict=True):
            yield self._voter(families_of(tally.view, visits.traits)[0], tally, scores, block)

    def _movelets(self) -> Iterator[Candidate]:
        budget = self.effort.movelets * self.trial.validated
        if budget and (found := Movelets.fit(self.tracks, self.trial, budget, self.seed, self.n_jobs)):
            yield self._voter("movelets", *found)

    def _boosting(self) -> Iterator[Candidate]:
        """Boosted trees also read the votes, and so learn when to trust a place over a speed."""
        if self.boosts:
            readable = (
                k for k, s in enumerate(self.sources) if s.family != "patterns" and self.blocks[k].size
            )
            expert = Expert(tuple(readable))
            table = expert.table(self.blocks)
            boosting, scores = Boosting.fit(table, self.trial, self.effort.rounds, self.seed, self.n_jobs)
            yield Candidate(replace(expert, learner=boosting), scores)


def _count(block: tuple[Question, bool], visits: Visits, trial: Trial) -> tuple[Tally, Any]:
    """A tally and, if boosting is to read it, each track's scores while it was held out."""
    question, stacked = block
    census = Census(visits, question, trial)
    return census.tally(), census.held_out_scores(np.arange(len(trial.codes))) if stacked else ()
