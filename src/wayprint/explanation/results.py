"""What explaining gives."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from wayprint.explanation import display
from wayprint.trajectories import Trajectories

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Evidence:
    """One reason, in plain words.

    Attributes
    ----------
    text : str
        What the track does, such as "stops 2.1 times a km; typical is 1.8 for bus and 0.4 for car".
    kind : {"place", "motion", "shape", "aspect", "movelet", "neighbor", "feature"}
    weight : float
        Its share of all the evidence, from -1 to 1. It speaks for the predicted class if it is positive, and
        for the runner-up if it is negative.
    place : (x, y) or None
        The place that it names: (lon, lat) on the globe.
    radius : float or None
        The distance from that place that it names, in metres on the globe.
    points : (start, stop) or None
        The track's points that it is about, as a slice. The text counts points from 1.
    features : tuple of str
        The names of the model's inputs that the weight was measured on.
    """

    text: str
    kind: str
    weight: float = 0.0
    place: tuple[float, float] | None = None
    radius: float | None = None
    points: tuple[int, int] | None = None
    features: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        """The fields, as JSON can hold them."""
        return {name: list(v) if isinstance(v, tuple) else v for name, v in vars(self).items()}

    def __repr__(self) -> str:
        return f"<Evidence {self.weight:+.0%}: {self.text!r}>"


@dataclass(frozen=True)
class Similar:
    """A training track, at ``index`` in ``Explanations.training``, that is like the explained one.

    For nearest neighbours the distance is the model's own. Otherwise it is measured on the model's features,
    and two training tracks are about 1 apart.
    """

    id: str
    label: str | None
    distance: float
    index: int


@dataclass(frozen=True, repr=False)
class Explanation(display.Shown):
    """Why a track was given its class, and not the runner-up.

    Attributes
    ----------
    id : str
    label : str or None
        The label that the track came with.
    predicted, runner_up : str
    confidence, runner_up_confidence : float
        The model's probabilities of those two.
    evidence : tuple of Evidence
        That for the predicted class, then that for the runner-up, each with the heaviest first.
    similar : tuple of Similar
    piece : int or None
        Which piece of the track it is, if the model cuts tracks.
    """

    id: str
    label: str | None
    predicted: str
    confidence: float
    runner_up: str
    runner_up_confidence: float
    evidence: tuple[Evidence, ...]
    similar: tuple[Similar, ...] = ()
    piece: int | None = None

    @property
    def supporting(self) -> tuple[Evidence, ...]:
        """The evidence for the predicted class."""
        return tuple(one for one in self.evidence if one.weight > 0)

    @property
    def opposing(self) -> tuple[Evidence, ...]:
        """The evidence for the runner-up."""
        return tuple(one for one in self.evidence if one.weight < 0)

    def to_dict(self) -> dict[str, Any]:
        """The fields, as JSON can hold them."""
        evidence, similar = [one.to_dict() for one in self.evidence], [{**vars(s)} for s in self.similar]
        return vars(self) | {"evidence": evidence, "similar": similar}

    def _sections(self) -> list[display.Section]:
        return [display.of_explanation(self)]


@dataclass(frozen=True, eq=False, repr=False)
class Explanations(display.Shown, Sequence[Explanation]):
    """An :class:`Explanation` for each of ``tracks``, in their order. ``print`` shows all of them.

    Attributes
    ----------
    tracks : Trajectories
    classes : list of str
    training : Trajectories or None
        Where the similar tracks are from.
    """

    items: tuple[Explanation, ...]
    tracks: Trajectories
    classes: list[str]
    training: Trajectories | None = None

    def __len__(self) -> int:
        return len(self.items)

    @overload
    def __getitem__(self, key: int) -> Explanation: ...

    @overload
    def __getitem__(self, key: slice) -> Explanations: ...

    def __getitem__(self, key: int | slice) -> Explanation | Explanations:
        if isinstance(key, slice):
            return Explanations(self.items[key], self.tracks[key], self.classes, self.training)
        return self.items[key]

    def to_dict(self) -> dict[str, Any]:
        """What ``wayprint explain --json`` prints."""
        return {"explanations": [one.to_dict() for one in self.items]}

    def to_columns(self) -> dict[str, Any]:
        """The columns of ``to_frame``, as arrays."""
        pieces = ["piece"] if "piece" in self.tracks.columns else []
        return _columns(self.items, ["id", *pieces, "label", "predicted", "confidence", "runner_up"])

    def to_frame(self) -> "pd.DataFrame":  # noqa: UP037 (`inspect.signature` would look for pd)
        """One row a piece of evidence. A track without any has one blank row."""
        return _frame(self.to_columns())

    def _sections(self) -> list[display.Section]:
        return [display.of_explanation(one) for one in self.items]

    def _preview(self) -> list[display.Section]:
        return display.cut_short(self[: display.PREVIEWED]._sections(), len(self), "track")


@dataclass(frozen=True, repr=False)
class Marks(display.Shown):
    """What sets a class apart. ``rival`` is the class that it is most like, if the evidence names one."""

    label: str
    rival: str | None
    evidence: tuple[Evidence, ...]

    def to_dict(self) -> dict[str, Any]:
        """The fields, as JSON can hold them."""
        return vars(self) | {"evidence": [one.to_dict() for one in self.evidence]}

    def _sections(self) -> list[display.Section]:
        return [display.of_marks(self)]


@dataclass(frozen=True, repr=False)
class Description(display.Shown):
    """The :class:`Marks` of each class. ``geographic`` says whether their places lie on the globe."""

    marks: tuple[Marks, ...]
    geographic: bool

    def to_dict(self) -> dict[str, Any]:
        """What ``wayprint explain --json`` prints."""
        return {"classes": [one.to_dict() for one in self.marks]}

    def to_columns(self) -> dict[str, Any]:
        """The columns of ``to_frame``, as arrays."""
        return _columns(self.marks, ["label", "rival"])

    def to_frame(self) -> "pd.DataFrame":  # noqa: UP037 (`inspect.signature` would look for pd)
        """One row a mark. A class without any has one blank row."""
        return _frame(self.to_columns())

    def _sections(self) -> list[display.Section]:
        return [display.of_marks(one) for one in self.marks]

    def _preview(self) -> list[display.Section]:
        return display.cut_short(self._sections(), len(self.marks), "class", "classes")


def _columns(owners: Sequence[Any], names: list[str]) -> dict[str, Any]:
    rows = [(owner, one) for owner in owners for one in owner.evidence or [Evidence("", "", np.nan)]]
    types = {"confidence": np.float64, "piece": np.int64}
    columns = {n: np.array([getattr(owner, n) for owner, _ in rows], types.get(n, object)) for n in names}
    columns["weight"] = np.array([one.weight for _, one in rows], np.float64)
    for name in ("kind", "text"):
        columns[name] = np.array([getattr(one, name) or None for _, one in rows], object)
    nowhere = (None, None)
    where = [(*(one.place or nowhere), one.radius, *(one.points or nowhere)) for _, one in rows]
    spots = np.array(where, np.float64).reshape(-1, 5).T
    return columns | dict(zip(("x", "y", "radius", "start", "stop"), spots, strict=True))


def _frame(columns: dict[str, Any]) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(columns)
