"""The evidence of nearest neighbours: their votes, and where the track keeps to one class's tracks."""

from dataclasses import replace
from typing import Any

import numpy as np

from wayprint.explanation.attribution import Indices
from wayprint.explanation.phrases import class_names, numbered, run_around
from wayprint.explanation.reasoning import Case, Reasoner, with_runner_up, worded
from wayprint.explanation.results import Evidence
from wayprint.features.words import spell, spell_place
from wayprint.landmarks import feature_map
from wayprint.learners.base import Floats
from wayprint.neighbors import NeighborsClassifier
from wayprint.trajectories import Trajectories

# How far beyond the voters to look for a runner-up, before searching the other classes alone.
_MORE_NEIGHBORS = 10
_TRACKS_COMPARED, _POINTS_COMPARED = 3, 64
_SAMPLED_A_CLASS = 10


class NeighborReasoner(Reasoner):
    training: Trajectories

    def __init__(self, model: NeighborsClassifier) -> None:
        self.model, self.training, self.geographic = model, model.tracks_, model.schema_.geographic
        self.names, self.voters = class_names(model.classes_), min(model.n_neighbors, len(model.tracks_))
        self._outsiders: dict[int, NeighborsClassifier] = {}

    def costs(self, tracks: Trajectories) -> Any:
        return 500_000 + tracks.lengths * self.training.n_points / 20

    def _search(self, tracks: Trajectories, least: int) -> tuple[Floats, Indices]:
        return self.model.kneighbors(
            tracks, min(max(self.voters + _MORE_NEIGHBORS, least), len(self.training))
        )

    def _nearest_outsiders(self, tracks: Trajectories, code: int) -> Indices:
        """Each track's nearest training tracks outside a class."""
        others = np.flatnonzero(self.model.codes_ != code)
        if code not in self._outsiders:
            model = NeighborsClassifier(self.model.metric, 1, **self.model.parameters_, n_jobs=1)
            # The search needs no labels, but fitting needs two. A lone outsider is doubled for that.
            rows = np.resize(others, max(len(others), 2))
            self._outsiders[code] = model.fit(self.training[rows], np.arange(len(rows)) % 2)
        count = min(_TRACKS_COMPARED, len(others))
        return others[self._outsiders[code].kneighbors(tracks, count, return_distance=False) % len(others)]

    def _sides(self, tracks: Trajectories, pairs: Indices, positions: Indices) -> list[list[Indices]]:
        """The nearest tracks of each row's two classes. A rival without votes becomes the nearest class."""
        codes, near = self.model.codes_, list(positions)
        alone = (codes[positions] == pairs[:, :1]).all(axis=1)
        for code in np.unique(pairs[alone, 0]).tolist():
            rows = np.flatnonzero(alone & (pairs[:, 0] == code))
            for row, found in zip(rows, self._nearest_outsiders(tracks[rows], code), strict=True):
                near[row] = np.r_[near[row], found]
        for pair, found in zip(pairs, near, strict=True):
            if pair[1] not in codes[found[: self.voters]]:
                pair[1] = codes[found][codes[found] != pair[0]][0]
        return [
            [f[codes[f] == code][:_TRACKS_COMPARED] for code in pair]
            for pair, f in zip(pairs, near, strict=True)
        ]

    def weigh(self, tracks: Trajectories, probabilities: Floats, similar: int) -> Case:
        distances, positions = self._search(tracks, similar)
        pairs, rows = with_runner_up(probabilities.argmax(axis=1), probabilities), []
        for row, sides in enumerate(self._sides(tracks, pairs, positions)):
            votes, gaps, found = (
                self.model.codes_[positions[row, : self.voters]],
                self._gaps(tracks, row, sides),
                [],
            )
            for sign in (1, -1):
                code, other = pairs[row, ::sign]
                if count := int((votes == code).sum()):
                    one = self._parting(tracks, row, gaps[0], gaps[1][::sign], code, other)
                    text = "; ".join(filter(None, [self._vote(count, code), one.text]))
                    found.append(replace(one, text=text, weight=sign * count))
            rows.append(found)
        return Case(pairs[:, 1], [worded(rows)], (distances[:, :similar], positions[:, :similar]))

    def _vote(self, count: int, code: int) -> str:
        if self.voters == 1:
            return f"its nearest training track is {self.names[code]}"
        some = "all" if count == self.voters else f"{count} of"
        verb = "is" if count == 1 else "are"
        return f"{some} its {self.voters} nearest training tracks {verb} {self.names[code]}"

    def _gaps(self, tracks: Trajectories, row: int, sides: list[Indices]) -> tuple[Indices, Floats]:
        """Evenly spread points of a track, and their mean distances from the tracks of each side."""
        length = int(tracks.lengths[row])
        points = np.linspace(0, length - 1, min(length, _POINTS_COMPARED)).round().astype(np.int64)
        places = np.column_stack([values[tracks.offsets[row] + points] for values in tracks.coordinates])
        gaps = feature_map(self.training[np.concatenate(sides)], places, n_jobs=1)
        return points, np.array([part.mean(axis=0) for part in np.split(gaps, [len(sides[0])])])

    def _parting(
        self, tracks: Trajectories, row: int, points: Indices, gaps: Floats, code: int, other: int
    ) -> Evidence:
        """Where a track is most clearly nearer to the first side than to the second, if anywhere."""
        margins = gaps[1] - gaps[0]
        peak = int(margins.argmax())
        if gaps[1, peak] <= 1.2 * gaps[0, peak]:
            return Evidence("", "neighbor")
        start, stop = run_around(margins >= margins[peak] / 2, peak)
        stretch = int(points[start]), int(points[stop - 1]) + 1
        x, y = (float(values[tracks.offsets[row] + points[peak]]) for values in tracks.coordinates)
        near, far = (spell(gap, "length", self.geographic) for gap in gaps[:, peak])
        text = (
            f"around {spell_place(x, y, self.geographic)} ({numbered(*stretch)}) it runs {near} from the nearest "
            f"tracks of {self.names[code]} and {far} from those of {self.names[other]}"
        )
        return Evidence(text, "neighbor", place=(x, y), points=stretch)

    def describe(self, training: Trajectories | None) -> Case:
        """A class is shown by the track that is most often a neighbour of its fellows."""
        codes, classes = self.model.codes_, np.arange(len(self.names))
        members = [np.flatnonzero(codes == code) for code in classes]
        sample = np.concatenate([own[:: -(-len(own) // _SAMPLED_A_CLASS) or 1] for own in members])
        voters = self.model.kneighbors(self.training[sample], return_distance=False)
        counts = np.bincount(voters[codes[voters] == codes[sample, None]], minlength=len(codes))
        examples = self.training[[own[counts[own].argmax()] if len(own) else 0 for own in members]]
        pairs, rows = np.column_stack([classes, np.full(len(classes), -1)]), []
        for code, sides in enumerate(self._sides(examples, pairs, self._search(examples, 0)[1])):
            one = Evidence("", "neighbor")
            if len(sides[0]):
                one = self._parting(examples, code, *self._gaps(examples, code, sides), *pairs[code])
            text = "; ".join(filter(None, [f"the training track {examples.ids[code]} is typical", one.text]))
            rows.append([replace(one, text=text, weight=1.0, points=None)])
        return Case(pairs[:, 1], [worded(rows)])
