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
_LEAST_RATIO = 1.2
_SAMPLED_A_CLASS = 10


class NeighborReasoner(Reasoner):
    """A model that keeps sketches in place of positions gives its votes, but no places."""

    training: Trajectories

    def __init__(self, model: NeighborsClassifier) -> None:
        self.model, self.training, self.geographic = model, model.tracks_, model.schema_.geographic
        self.names, self.voters = class_names(model.classes_), min(model.n_neighbors, len(model.tracks_))
        self._outsiders: dict[int, NeighborsClassifier] = {}

    def costs(self, tracks: Trajectories) -> Any:
        return 500_000 + tracks.lengths * self.training.n_points / 20

    def weigh(self, tracks: Trajectories, probabilities: Floats, similar: int) -> Case:
        distances, positions = self._search(tracks, similar)
        pairs, rows = with_runner_up(probabilities.argmax(axis=1), probabilities), []
        for row, near in enumerate(self._with_rivals(tracks, pairs, positions)):
            votes = (self.model.codes_[near[: self.voters], None] == pairs[row]).sum(axis=0).tolist()
            sides = zip(
                (1, -1), pairs[row], votes, self._partings(tracks, row, pairs[row], near), strict=True
            )
            rows.append([_led_by(self._vote(n, code), one, sign * n) for sign, code, n, one in sides if n])
        return Case(pairs[:, 1], [worded(rows)], (distances[:, :similar], positions[:, :similar]))

    def _vote(self, count: int, code: int) -> str:
        if self.voters == 1:
            return f"its nearest training track is {self.names[code]}"
        some, verb = "all" if count == self.voters else f"{count} of", "is" if count == 1 else "are"
        return f"{some} its {self.voters} nearest training tracks {verb} {self.names[code]}"

    def _search(self, tracks: Trajectories, least: int) -> tuple[Floats, Indices]:
        count = max(self.voters + _MORE_NEIGHBORS, least)
        return self.model.kneighbors(tracks, min(count, len(self.training)))

    def _with_rivals(self, tracks: Trajectories, pairs: Indices, positions: Indices) -> list[Indices]:
        """Each row's neighbours, now with some of another class. A voteless rival becomes the nearest."""
        codes, near = self.model.codes_, list(positions)
        alone = (codes[positions] == pairs[:, :1]).all(axis=1)
        for code in np.unique(pairs[alone, 0]).tolist():
            rows = np.flatnonzero(alone & (pairs[:, 0] == code))
            for row, found in zip(rows, self._beyond(tracks[rows], code), strict=True):
                near[row] = np.r_[near[row], found]
        for pair, found in zip(pairs, near, strict=True):
            if pair[1] not in codes[found[: self.voters]]:
                pair[1] = codes[found][codes[found] != pair[0]][0]
        return near

    def _beyond(self, tracks: Trajectories, code: int) -> Indices:
        """Neighbours that include each track's nearest outside a class."""
        others = np.flatnonzero(self.model.codes_ != code)
        if not self.training.has_position:
            return self.model.kneighbors(tracks, len(self.training) - len(others) + 1, return_distance=False)
        if code not in self._outsiders:
            model = NeighborsClassifier(self.model.metric, 1, **self.model.parameters_, n_jobs=1)
            # The search needs no labels, but fitting needs two. A lone outsider is doubled for that.
            rows = np.resize(others, max(len(others), 2))
            self._outsiders[code] = model.fit(self.training[rows], np.arange(len(rows)) % 2)
        count = min(_TRACKS_COMPARED, len(others))
        return others[self._outsiders[code].kneighbors(tracks, count, return_distance=False) % len(others)]

    def _partings(self, tracks: Trajectories, row: int, pair: Indices, near: Indices) -> list[Evidence]:
        """For each of two classes, where a track is most clearly nearer to its tracks than to the other's."""
        found = [Evidence("", "neighbor")] * 2
        sides = [near[self.model.codes_[near] == code][:_TRACKS_COMPARED] for code in pair]
        if not self.training.has_position or not len(sides[0]):
            return found
        length = int(tracks.lengths[row])
        points = np.linspace(0, length - 1, min(length, _POINTS_COMPARED)).round().astype(np.int64)
        places = np.column_stack([values[tracks.offsets[row] + points] for values in tracks.coordinates])
        each = feature_map(self.training[np.concatenate(sides)], places, n_jobs=1)
        gaps = [part.mean(axis=0) for part in np.split(each, [len(sides[0])])]
        for side, (own, other) in enumerate((gaps, gaps[::-1])):
            peak = int((other - own).argmax())
            if other[peak] > _LEAST_RATIO * own[peak]:
                start, stop = run_around(other - own >= (other - own)[peak] / 2, peak)
                stretch, (x, y) = (int(points[start]), int(points[stop - 1]) + 1), places[peak].tolist()
                close, far = (spell(gap[peak], "length", self.geographic) for gap in (own, other))
                text = (
                    f"around {spell_place(x, y, self.geographic)} ({numbered(*stretch)}) it runs "
                    f"{close} from the nearest tracks of {self.names[pair[side]]} "
                    f"and {far} from those of {self.names[pair[1 - side]]}"
                )
                found[side] = Evidence(text, "neighbor", place=(x, y), points=stretch)
        return found

    def describe(self, training: Trajectories | None) -> Case:
        """A class is shown by the track that is most often a neighbour of its fellows."""
        codes, classes = self.model.codes_, np.arange(len(self.names))
        members, sample = [np.flatnonzero(codes == code) for code in classes], np.arange(len(codes))
        if placed := self.training.has_position:
            sample = np.concatenate([own[:: 1 + len(own) // _SAMPLED_A_CLASS] for own in members])
        voters = self.model.kneighbors(self.training[sample] if placed else None, return_distance=False)
        counts = np.bincount(voters[codes[voters] == codes[sample, None]], minlength=len(codes))
        examples = self.training[[own[counts[own].argmax()] if len(own) else 0 for own in members]]
        pairs = np.column_stack([classes, np.full(len(classes), -1)])
        found = [Evidence("", "neighbor")] * len(classes)
        if placed:
            near = self._with_rivals(examples, pairs, self._search(examples, 0)[1])
            found = [self._partings(examples, code, pairs[code], near[code])[0] for code in classes.tolist()]
        rows = [
            [replace(_led_by(f"the training track {name} stands for it", one, 1), points=None)]
            for name, one in zip(examples.ids, found, strict=True)
        ]
        return Case(pairs[:, 1], [worded(rows)])


def _led_by(claim: str, parting: Evidence, weight: float) -> Evidence:
    return replace(parting, text=f"{claim}; {parting.text}" if parting.text else claim, weight=weight)
