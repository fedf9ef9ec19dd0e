"""The automatic classifier's other voices: the nearest training tracks by ends or by course, and movelets."""

from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from wayprint.explanation.attribution import Indices
from wayprint.explanation.movelets import best_match
from wayprint.explanation.phrases import percent
from wayprint.explanation.reasoning import Clues
from wayprint.explanation.results import Evidence
from wayprint.explanation.sheet import Sheet
from wayprint.features.words import spell_place
from wayprint.learners.base import Floats
from wayprint.trajectories import Trajectories


def voice_name(reader: Any) -> str:
    """Its name among the model's inputs."""
    return f"neighbors by {reader.likeness}" if hasattr(reader, "likeness") else "movelets"


class Voice:
    """Words for one reader's say on some tracks."""

    def __init__(self, reader: Any, tracks: Trajectories, names: list[str]) -> None:
        self.reader, self.tracks, self.names = reader, tracks, names
        self.by_ends = getattr(reader, "likeness", None) in ("ends", "trip")
        self._shares = cache(lambda: reader.shares(tracks, len(names)))
        self._located = cache(lambda: reader.model.features_.locate(tracks))

    def word(self, row: int, classes: Indices) -> Evidence:
        """What it says for the first class against the second."""
        claim = self.reader.title.format(self.names[classes[0]])
        if not hasattr(self.reader, "likeness"):
            found = best_match(self.reader.model.features_, self._located()[[row]], classes[0], self.names)
            return found or Evidence(claim, "movelet")
        shares = self._shares()[row][:, classes]
        part = int(np.argmax(shares[:, 0] - shares[:, 1]))
        own, other = (f"{percent(s)} for {self.names[c]}" for s, c in zip(shares[part], classes, strict=True))
        if not self.by_ends:
            return Evidence(f"{claim}; those most like it vote {own} and {other}", "neighbor")
        ends = self.tracks.offsets[row : row + 2] - (0, 1)
        places = [(float(x), float(y)) for x, y in np.transpose([v[ends] for v in self.tracks.coordinates])]
        start, end = (spell_place(*place, self.tracks.geographic) for place in places)
        if len(shares) == 1:
            claim, points = f"runs from {start} to {end}; the training tracks nearest to both", None
        else:
            claim = f"{('starts', 'ends')[part]} at {(start, end)[part]}; the nearest ends of training tracks"
            point = int(ends[part] - ends[0])
            points = (point, point + 1)
        return Evidence(f"{claim} vote {own} and {other}", "place", place=places[part], points=points)


def heard(voices: list[Voice], weights: Floats, topics: Floats, sheet: Sheet, pairs: Indices) -> Clues:
    """The voices as clues. The heaviest of those about the ends speaks for all, topics included."""
    inputs, absorbed = [[voice_name(voice.reader)] for voice in voices], []
    if ends := [k for k, voice in enumerate(voices) if voice.by_ends]:
        total, alike = weights[:, ends].sum(axis=1), [voice_name(voices[k].reader) for k in ends]
        speakers = np.array(ends)[(weights[:, ends] * total[:, None]).argmax(axis=1)]
        for topic in (sheet.topics[name] for name in ("start", "end") if name in sheet.topics):
            rows = (topics[:, topic] * total > 0) & (abs(total) > abs(topics[:, topic]) / 2)
            total[rows] += topics[rows, topic]
            topics[rows, topic] = 0
            absorbed.append((rows, sheet.names[sheet.members[topic]]))
        weights[:, ends] = 0
        weights[np.arange(len(pairs)), speakers] = total
        inputs = [alike if k in ends else own for k, own in enumerate(inputs)]

    def word(row: int, k: int) -> Evidence:
        more = [name for rows, names in absorbed if k in ends and rows[row] for name in names]
        one = voices[k].word(row, pairs[row, :: 1 if weights[row, k] > 0 else -1])
        return replace(one, features=(*inputs[k], *more))

    return Clues(weights, word)
