"""What a track looks like: its outline and its direction along the way."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from wayprint.features.base import MeasuredFeatures, central_longitude, in_blocks, near_longitude
from wayprint.features.stations import along_path, outlines
from wayprint.features.words import Measure
from wayprint.runtime.errors import check_count
from wayprint.runtime.state import expect, stored
from wayprint.trajectories import Trajectories, geometry

MOST_POINTS = 10_000


@stored("features.ShapeFeatures")
class ShapeFeatures(MeasuredFeatures):
    """Each track's outline, resampled at equal distances, and its direction between those points.

    The direction is a unit vector, or zero where the track does not move. Speed plays no part.

    Parameters
    ----------
    points : int
        How many points the outline has, from 2 to 10,000.
    position : bool
        Whether the outline stays where it is. Its longitudes then lie within 180° of the training tracks'
        centre, so that they do not jump at the date line. Otherwise it is centred, with east as x.
    size : bool
        Whether a centred outline keeps its size, in metres on the globe. Otherwise it is scaled to a mean
        square distance of 1 from its centre.
    n_jobs : int, optional
        Threads; all cores by default.

    Examples
    --------
    >>> shape = ShapeFeatures(points=3, position=True).fit([[(0, 0), (1, 0), (4, 0), (4, 4)]])
    >>> shape.get_feature_names_out()[[0, 1, 6]].tolist()
    ['route_x_0', 'route_x_1', 'direction_x_0']
    >>> shape.transform([[(0, 0), (1, 0), (4, 0), (4, 4)]])
    array([[0., 4., 4., 0., 0., 4., 1., 0., 0., 1.]])
    """

    longitude_: float

    def __init__(
        self, points: int = 16, position: bool = False, size: bool = False, n_jobs: int | None = None
    ) -> None:
        self.points = points
        self.position = position
        self.size = size
        self.n_jobs = n_jobs

    def _fit(self, tracks: Trajectories, y: Any) -> None:
        check_count("points", self.points, least=2, most=MOST_POINTS)
        self.longitude_ = central_longitude(tracks)

    def _transform(self, tracks: Trajectories) -> NDArray[np.float64]:
        return np.vstack(in_blocks(self._outline, tracks, task="Tracing shapes", n_jobs=self.n_jobs))

    def _outline(self, tracks: Trajectories) -> NDArray[np.float64]:
        stations = along_path(tracks, int(self.points))
        outline = outlines(tracks, stations)
        headings, radius = directions(outline), _radius(outline)
        if self.position:
            x, y = geometry.from_space(tuple(stations.read(axis) for axis in tracks.axes))
            outline = np.stack([near_longitude(x, self.longitude_) if tracks.geographic else x, y], axis=1)
        elif not self.size:
            np.divide(outline, radius, out=outline, where=radius > 0)
        return np.hstack([np.hstack([part[:, 0], part[:, 1]]) for part in (outline, headings)])

    def _list_measures(self) -> list[Measure]:
        count, measures = int(self.points), []
        sides = ("east", "north") if self.schema_.geographic else ("along x", "along y")
        for axis, side in zip("xy", sides, strict=True):
            if self.position:
                name, phrase, dimension = "route", "is at {}", axis
            elif self.size:
                name, phrase, dimension = "offset", f"is {{}} {side} from its centre", "length"
            else:
                name, phrase, dimension = (
                    "outline",
                    f"is {{}} times its radius {side} from its centre",
                    "number",
                )
            measures += [
                Measure(f"{name}_{axis}_{k}", f"{phrase} {_when(k / (count - 1))}", dimension)
                for k in range(count)
            ]
        for axis, side in zip("xy", sides, strict=True):
            measures += [
                Measure(
                    f"direction_{axis}_{k}", f"heads {{}} {side} {_when((k + 0.5) / (count - 1))}", "share"
                )
                for k in range(count - 1)
            ]
        return measures

    def check_state(self) -> None:
        super().check_state()
        expect(type(self.points) is int and 2 <= self.points <= MOST_POINTS, "points of shape features")
        expect(abs(self.longitude_) <= 360, "longitude of shape features")


def directions(outline: NDArray[np.float64]) -> NDArray[np.float64]:
    """The unit vector from each station of (tracks, 2, stations) to the next, or zero if they coincide."""
    steps = np.diff(outline)
    lengths = np.hypot(steps[:, :1], steps[:, 1:])
    return np.divide(steps, lengths, out=np.zeros_like(steps), where=lengths > 1e-9 * _radius(outline))


def _radius(outline: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sqrt(np.square(outline).sum(axis=1).mean(axis=1))[:, None, None]


def _when(share: float) -> str:
    return {0.0: "at its start", 1.0: "at its end"}.get(share, f"after {share:.0%} of its way")
