"""Where a track starts and ends."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import MeasuredFeatures
from wayprint.features.words import Measure
from wayprint.runtime.state import stored
from wayprint.trajectories import Trajectories


@stored("features.EndpointFeatures")
class EndpointFeatures(MeasuredFeatures):
    """The coordinates of each track's first and last point, as given: degrees on the globe.

    >>> EndpointFeatures().fit_transform([[(0, 1), (5, 5), (2, 3)]])
    array([[0., 1., 2., 3.]])
    """

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        tracks.coordinates  # noqa: B018 (refuses tracks without positions)

    def _transform(self, tracks: Trajectories) -> NDArray[np.float64]:
        ends = (tracks.offsets[:-1], tracks.offsets[1:] - 1)
        return np.column_stack([values[points] for points in ends for values in tracks.coordinates])

    def _list_measures(self) -> list[Measure]:
        axes = {"lon": "x", "lat": "y"} if self.schema_.geographic else {"x": "x", "y": "y"}
        return [Measure(f"{end}_{a}", f"{end}s at {{}}", axes[a]) for end in ("start", "end") for a in axes]
