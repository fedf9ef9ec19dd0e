"""A fitted model: sources of evidence, the experts that read them, and the weight of each expert."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from wayprint.auto.boosting import Boosting
from wayprint.auto.movelets import Movelets
from wayprint.auto.neighbors import Neighbors
from wayprint.auto.pooling import votes_as_scores
from wayprint.auto.ridge import KernelRidge
from wayprint.auto.tallies import Tally
from wayprint.features.traits import Trait, Visits, check_views
from wayprint.learners import Forest
from wayprint.learners.base import Floats
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.trajectories import Trajectories
from wayprint.trajectories.estimators import Schema, TrackFeatures
from wayprint.trajectories.profile import Profile

Blocks = list[NDArray[Any]]

FAMILIES = ("motion", "places", "shape", "patterns", "aspects", "neighbors", "movelets")


@stored("auto.Source")
@dataclass(frozen=True, eq=False)
class Source:
    """Gives a block of columns: named features, or a score for each class.

    Named features have a ``profile`` of each class, for explanations.
    """

    family: str
    reader: TrackFeatures | Tally | Neighbors | Movelets
    profile: Profile | None = None

    @property
    def named(self) -> bool:
        return isinstance(self.reader, TrackFeatures)

    def checked_width(self, schema: Schema, n_classes: int) -> int:
        """The number of columns, once the reader is known to suit the model."""
        expect(self.family in FAMILIES and self.named == (self.profile is not None), "source")
        if not isinstance(self.reader, TrackFeatures):
            self.reader.check(schema, n_classes)
            return n_classes
        own, width = self.reader.schema_, len(self.reader.get_feature_names_out())
        expect(
            all(getattr(own, n) == getattr(schema, n) for n in ("has_position", "geographic", "aspects")),
            "schema of a source",
        )
        cast(Profile, self.profile).check(width, n_classes)
        return width


@stored("auto.Expert")
@dataclass(frozen=True, eq=False)
class Expert:
    """Scores the classes from the blocks of some sources. Without a learner, its one block is the scores."""

    sources: tuple[int, ...]
    learner: Forest | KernelRidge | Boosting | None = None
    weight: float = 1.0

    def table(self, blocks: Blocks) -> NDArray[Any]:
        return (
            blocks[self.sources[0]]
            if len(self.sources) == 1
            else np.hstack([blocks[k] for k in self.sources])
        )

    def scores(self, blocks: Blocks) -> Floats:
        table = self.table(blocks)
        if isinstance(self.learner, Forest):
            return votes_as_scores(self.learner.predict_proba(table))
        return table if self.learner is None else self.learner.scores(table)


@stored("auto.Committee")
@dataclass(frozen=True, eq=False)
class Committee:
    """The logits of a track are ``bias`` plus the weighted scores of the experts.

    Tallies read ``traits`` at up to ``visits`` points of each track.
    """

    sources: list[Source]
    experts: list[Expert]
    bias: Floats
    traits: list[Trait]
    visits: int

    def visit(self, tracks: Trajectories) -> Visits:
        return Visits(tracks, self.traits, self.visits)

    def measure(self, tracks: Trajectories) -> Blocks:
        """The block of each source, with one row a track."""
        visits, blocks = self.visit(tracks), []
        for reader in (source.reader for source in self.sources):
            if isinstance(reader, TrackFeatures):
                blocks.append(read(reader, tracks))
            elif isinstance(reader, Tally):
                blocks.append(reader.scores(visits, len(self.bias)))
            else:
                blocks.append(reader.scores(tracks, len(self.bias)))
        return blocks

    def logits(self, blocks: Blocks, n_rows: int) -> Floats:
        """Logits whose mean over the classes is zero. The rows need not come from real tracks."""
        logits = np.tile(self.bias, (n_rows, 1))
        for expert in self.experts:
            logits += expert.weight * expert.scores(blocks)
        return logits - logits.mean(axis=1, keepdims=True)

    def check(self, schema: Schema, n_classes: int) -> None:
        expect_array(self.bias, "bias", np.float64, n_classes, within=(-1e6, 1e6))
        expect(1 <= self.visits <= 10_000, "number of visits")
        check_views([s.reader.view for s in self.sources if isinstance(s.reader, Tally)], self.traits, schema)
        widths = [source.checked_width(schema, n_classes) for source in self.sources]
        for expert in self.experts:
            expect(
                expert.sources and all(0 <= k < len(widths) for k in expert.sources), "sources of an expert"
            )
            expect(0 <= expert.weight < 1e12, "weight of an expert")
            width, learner = sum(widths[k] for k in expert.sources), expert.learner
            if isinstance(learner, Forest):
                expect((learner.n_features_in_, len(learner.classes_)) == (width, n_classes), "forest")
            elif learner is None:
                expect(width == n_classes, "sources of an expert")
            else:
                learner.check(width, n_classes)


def read(features: TrackFeatures, tracks: Trajectories) -> NDArray[Any]:
    """``transform`` without its checks and notices, which the classifier makes once for all features."""
    return getattr(features, "measure", features._transform)(tracks)
