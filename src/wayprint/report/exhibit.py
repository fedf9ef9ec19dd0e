"""The tracks that a page shows, and what it says of each."""

from dataclasses import dataclass, field, replace

import numpy as np

from wayprint.explanation import Description, Evidence, Explanation, Explanations
from wayprint.runtime.errors import InputError, counted
from wayprint.trajectories import Trajectories, concatenate

MOST_CASES = 20_000


@dataclass(frozen=True)
class Case:
    """A track with one prediction, or with none if it was only trained on. Classes are given by position.

    ``similar`` holds positions of other tracks. ``times`` of the track's ``tests`` gave this prediction.
    """

    track: int
    label: int | None
    predicted: int | None = None
    confidence: float | None = None
    rival: int | None = None
    rival_confidence: float | None = None
    reasons: tuple[Evidence, ...] | None = None
    similar: tuple[int, ...] = ()
    times: int = 1
    tests: int = 1

    @property
    def wrong(self) -> bool:
        return None not in (self.label, self.predicted) and self.label != self.predicted

    def explained(self, why: Explanation, codes: dict[str, int], similar: list[int]) -> Case:
        """The case with its evidence."""
        rival, share = codes[why.runner_up], why.runner_up_confidence
        return replace(
            self, rival=rival, rival_confidence=share, reasons=why.evidence, similar=tuple(similar)
        )


@dataclass(frozen=True)
class Exhibit:
    """``cases`` begin with the surest mistakes. ``notes`` say what was left out."""

    tracks: Trajectories
    classes: list[str]
    cases: list[Case]
    notes: list[str] = field(default_factory=list)

    def compact(self) -> Exhibit:
        """Without the tracks that no case is about."""
        used = sorted({case.track for case in self.cases})
        if len(used) == len(self.tracks):
            return self
        new = {track: position for position, track in enumerate(used)}
        cases = [
            replace(case, track=new[case.track], similar=tuple(new[t] for t in case.similar if t in new))
            for case in self.cases
        ]
        return replace(self, tracks=self.tracks[np.array(used, np.int64)], cases=cases)


def choose(cases: list[Case]) -> tuple[list[Case], list[str]]:
    """As many predictions as a page can hold, the surest mistakes first, and a note if that is not all."""
    wrong = sorted((c for c in cases if c.wrong), key=lambda c: -(c.confidence or 0) * c.times / c.tests)
    rest = [case for case in cases if not case.wrong]
    if len(cases) <= MOST_CASES:
        return wrong + rest, []
    wrong = wrong[: max(MOST_CASES // 2, MOST_CASES - len(rest))]
    rest = spread(rest, MOST_CASES - len(wrong))
    mistakes = f"the surest {counted(len(wrong), 'mistake')} and " if wrong else ""
    note = f"Of {len(cases):,} predictions, the list shows {mistakes}an even sample of {len(rest):,}."
    return wrong + rest, [f"{note} The figures above it count them all."]


def as_shown(tracks: Trajectories) -> Trajectories:
    """The tracks with the numbers of pieces in their ids, and without aspects if they go on a map."""
    ids, pieces = tracks.ids, tracks.columns.get("piece")
    if pieces is not None:
        ids = np.array([f"{name}, piece {piece}" for name, piece in zip(ids, pieces, strict=True)], object)
    return tracks.replace(ids=ids, aspects=() if tracks.has_position else tracks.aspects)


def spread(cases: list[Case], most: int) -> list[Case]:
    """An even sample."""
    return cases if len(cases) <= most else [cases[k * len(cases) // most] for k in range(most)]


def of_explanations(explanations: Explanations) -> Exhibit:
    """The explained tracks, and after them the training tracks that are cited as similar."""
    tracks, training = as_shown(explanations.tracks), explanations.training
    cited = {} if training is None else {s.index: s.label for why in explanations for s in why.similar}
    unjoined = []
    if training is not None and cited:
        try:
            tracks = concatenate([tracks, as_shown(training[np.array(list(cited))]).replace(remarks=())])
        except InputError:
            cited = {}
            unjoined = ["Similar training tracks are left out, since their points cannot be shown."]
    labels = [*explanations.classes, *(why.label for why in explanations), *cited.values()]
    classes = [label for label in dict.fromkeys(labels) if label is not None]
    codes = {label: code for code, label in enumerate(classes)}
    positions = {index: len(explanations) + k for k, index in enumerate(cited)}

    def code(label: str | None) -> int | None:
        return None if label is None else codes[label]

    cases, notes = choose(
        [
            Case(track, code(why.label), codes[why.predicted], why.confidence).explained(
                why, codes, [positions[s.index] for s in why.similar if s.index in positions]
            )
            for track, why in enumerate(explanations)
        ]
    )
    wanted = {track for case in cases for track in case.similar}
    cases += [Case(positions[k], code(label)) for k, label in cited.items() if positions[k] in wanted]
    return Exhibit(tracks, classes, cases, notes + unjoined).compact()


def of_description(description: Description) -> Exhibit:
    """A case for each class. Its track is its places, so only the classes that have any are on the map."""
    classes = [marks.label for marks in description.marks]
    placed = [tuple(one for one in marks.evidence if one.place) for marks in description.marks]
    located = [code for code, reasons in enumerate(placed) if reasons]
    tracks = Trajectories.from_arrays(
        [np.array([one.place for one in placed[code]]) for code in located],
        ids=[classes[code] for code in located],
        geographic=description.geographic,
    )
    cases = [Case(track, None, code, reasons=placed[code]) for track, code in enumerate(located)]
    return Exhibit(tracks.replace(breaks=np.ones(tracks.n_points, bool)), classes, cases)
