"""Where a track runs, as its nearness to fixed places."""

import math
from functools import cached_property
from numbers import Number
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.words import rounded, spell, spell_place
from wayprint.landmarks.maps import KINDS, default_scale, lay_out, measure
from wayprint.landmarks.placing import PLACEMENTS, random_landmarks
from wayprint.runtime.errors import check_choice, check_number
from wayprint.runtime.state import expect, expect_array, stored
from wayprint.trajectories import Trajectories, geometry
from wayprint.trajectories.arrays import as_points
from wayprint.trajectories.estimators import TrackFeatures


@stored("landmarks.LandmarkFeatures")
class LandmarkFeatures(TrackFeatures):
    """One column a landmark, from the distance d between it and the line through a track's points.

    These are the maps of Pourmahmood-Aghababa and Phillips, *Classifying Spatial Trajectories*.

    Parameters
    ----------
    landmarks : int or (n, 2) array
        How many to draw at random, or the places themselves: (lon, lat) on the globe.
    kind : {"distance", "exp", "signed"}
        ``"distance"`` is d itself (v_Q), in metres on the globe. ``"exp"`` is exp(−d²/scale²).
        ``"signed"`` is ±(d/scale)·exp(−d²/scale²), positive where the landmark is on the track's left; past
        the ends of a track it fades to 0 straight ahead and behind.
    scale : float, optional
        The paper's η or ς. By default, the median distance from the training tracks to the landmarks.
    placement : {"wide", "extents", "tracks"}
        Where random landmarks fall. ``"wide"`` is the paper's rule: normally around the training tracks'
        centre, with four times the deviation of their points. ``"extents"`` is its authors' code, which takes
        the deviation of the tracks' own deviations. ``"tracks"`` puts each near a point of a training track.
    random_state : int, optional
    n_jobs : int, optional
        Threads; all cores by default.

    Attributes
    ----------
    landmarks_ : (n, 2) float64
    scale_ : float or None
        ``None`` for the kind ``"distance"``.

    Examples
    --------
    >>> LandmarkFeatures([(1, 3), (7, -4)]).fit_transform([[(0, 0), (4, 0)]])
    array([[3., 5.]])
    """

    landmarks_: NDArray[np.float64]
    scale_: float | None

    def __init__(
        self,
        landmarks: Any = 20,
        kind: str = "distance",
        scale: float | None = None,
        *,
        placement: str = "wide",
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.landmarks = landmarks
        self.kind = kind
        self.scale = scale
        self.placement = placement
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        tracks.coordinates  # noqa: B018 (refuses tracks without positions)
        self.__dict__.pop("_layout", None)
        check_choice("kind", self.kind, KINDS)
        check_choice("placement", self.placement, PLACEMENTS)
        scale = None if self.scale is None else check_number("scale", self.scale)
        if isinstance(self.landmarks, Number | str):
            count: Any = self.landmarks
            self.landmarks_ = random_landmarks(tracks, count, self.random_state, self.placement)
        else:
            self.landmarks_ = as_points(self.landmarks, "landmarks", geographic=tracks.geographic).copy()
        if self.kind == "distance":
            self.scale_ = None
        else:
            self.scale_ = scale or default_scale(tracks, self.landmarks_, self.n_jobs)

    @cached_property
    def _layout(self) -> Any:
        return lay_out(self.landmarks_, self.schema_.geographic)

    def _transform(self, tracks: Trajectories) -> NDArray[np.float64]:
        return measure(tracks, self._layout, self.kind, self.scale_, self.n_jobs)

    def transform(self, X: Any) -> NDArray[np.float64]:
        """One row a track, and one column a landmark."""
        # Nothing here calls BLAS, and holding it to one thread takes as long as measuring 5,000 points.
        return self._transform(self._conform(X))

    def _names(self) -> list[str]:
        return [f"landmark_{column}_{self.kind}" for column in range(len(self.landmarks_))]

    def spell(self, column: int, value: float) -> str:
        """A value of a column as a distance, such as "40 m", or for the signed map as a side."""
        if self.kind == "signed":
            return f"{rounded(abs(value))} to the {'left' if value > 0 else 'right'}" if value else "0"
        if self.scale_ is None or math.isnan(value):
            return spell(value, "length", self.schema_.geographic)
        distance = self.scale_ * math.sqrt(abs(math.log(max(value, math.ulp(0)))))
        return ("" if value > 0 else "over ") + spell(distance, "length", self.schema_.geographic)

    def describe(self, column: int, value: float) -> str:
        """What a value of a column says of a track, such as "passes within 40 m of 37.0620 W, 10.9390 S"."""
        x, y = self.landmarks_[column]
        place = spell_place(x, y, self.schema_.geographic)
        if self.kind == "signed":
            side = "on its left" if value > 0 else "on its right" if value < 0 else "on neither side"
            return f"has {place} {side}"
        if self.kind == "exp" and value <= 0:
            return f"stays {self.spell(column, value)} from {place}"
        return f"passes within {self.spell(column, value)} of {place}"

    @property
    def holds_training_points(self) -> bool:
        """Whether the landmarks lie close to training points."""
        return self.placement == "tracks"

    def check_state(self) -> None:
        super().check_state()
        expect_array(self.landmarks_, "landmarks", np.float64, None, 2)
        x, y = self.landmarks_.T
        expect(len(x) and geometry.valid(x, y, self.schema_.geographic).all(), "landmarks")
        expect(self.kind in KINDS and (self.scale_ is None) == (self.kind == "distance"), "kind of landmarks")
        expect(self.scale_ is None or 0 < self.scale_ < math.inf, "scale of landmarks")
