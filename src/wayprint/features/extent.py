"""Where a track lies as a whole."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import MeasuredFeatures, central_longitude, near_longitude
from wayprint.features.words import Measure
from wayprint.runtime.state import expect, stored
from wayprint.trajectories import Trajectories


@stored("features.ExtentFeatures")
class ExtentFeatures(MeasuredFeatures):
    """The first, last, mean, least and greatest value of each coordinate.

    Longitudes lie within 180° of the training tracks' centre, so that they do not jump at the date line.

    >>> ExtentFeatures().fit_transform([[(0, 1), (4, 5), (2, 3)]])
    array([[0., 2., 2., 0., 4., 1., 3., 3., 1., 5.]])
    """

    longitude_: float

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        self.longitude_ = central_longitude(tracks)

    def _transform(self, tracks: Trajectories) -> NDArray[np.float64]:
        x, y = tracks.coordinates
        starts, columns = tracks.offsets[:-1], []
        for values in (near_longitude(x, self.longitude_) if tracks.geographic else x, y):
            total, least, most = (f.reduceat(values, starts) for f in (np.add, np.minimum, np.maximum))
            columns += [values[starts], values[tracks.offsets[1:] - 1], total / tracks.lengths, least, most]
        return np.column_stack(columns)

    def _list_measures(self) -> list[Measure]:
        measures = []
        for axis, name, low, high in (("x", "lon", "west", "east"), ("y", "lat", "south", "north")):
            if not self.schema_.geographic:
                name, low, high = axis, "down", "up"
            phrases = {
                "start": "starts at {}",
                "end": "ends at {}",
                "mean": "is centred on {}",
                "min": f"reaches {low} to {{}}",
                "max": f"reaches {high} to {{}}",
            }
            measures += [Measure(f"{what}_{name}", phrase, axis) for what, phrase in phrases.items()]
        return measures

    def check_state(self) -> None:
        super().check_state()
        expect(abs(self.longitude_) <= 360, "longitude of extent features")
